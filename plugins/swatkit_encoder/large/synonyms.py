"""English substitutes from a masked language model. Fusion translates them, as SWAT-E does."""

from collections.abc import Sequence

from msgspec.structs import replace

from swatkit import Analysis, Limits, Passage
from swatkit_encoder.large.models import PATIENCE, ROBERTA

KEPT = 30


class Synonyms:
    """What RoBERTa would write in "word (or ...)", and in a repeat of the sentence."""

    needs = ("readings",)
    limits = Limits(batch_size=8, timeout=PATIENCE)
    version = ROBERTA.revision[:8]

    def __init__(self, offline: bool) -> None:
        self._model = ROBERTA.load(offline, predicts_words=True)

    def analyse_batch(self, analyses: Sequence[Analysis]) -> list[Analysis]:
        """The analyses, with synonyms for each one that has a reading."""
        return [
            replace(each, synonyms=self._synonyms(each.passage.narrowed(30)))
            if each.readings
            else each
            for each in analyses
        ]

    def _synonyms(self, passage: Passage) -> dict[str, float]:
        # A user's own "<mask>" is text, not a blank to fill.
        parts = passage.before, passage.word, passage.after
        before, word, after = (part.replace("<", " ") for part in parts)
        blanks = (
            (f"{before}{word} (or ", f"){after}"),
            (f"{before}{word}{after}</s></s>{before}", after),
        )
        found: dict[str, float] = {}
        for blank in blanks:
            weights = {
                token.strip().lower(): probability**0.7
                for token, probability in self._model.fill_mask(*blank, 2 * KEPT).items()
                if token.strip().isalpha() and (token[0] == " " or not before)  # a whole word
            }
            weights.pop(word.lower(), None)
            total = sum(weights.values()) * len(blanks)
            for synonym, weight in weights.items():
                found[synonym] = found.get(synonym, 0) + weight / total
        return dict(sorted(found.items(), key=lambda item: -item[1])[:KEPT])
