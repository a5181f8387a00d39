"""English substitutes from a masked language model. Fusion translates them, as SWAT-E does."""

from collections.abc import Sequence

from msgspec.structs import replace

from swatkit import Analysis, Limits, Passage
from swatkit_large.models import ROBERTA

KEPT = 20


class Synonyms:
    """What RoBERTa would write in "word (or ...)"."""

    limits = Limits(batch_size=8)
    version = ROBERTA.revision[:8]

    def __init__(self, offline: bool) -> None:
        self._model = ROBERTA.load(offline, predicts_words=True)

    def analyse_batch(self, analyses: Sequence[Analysis]) -> list[Analysis]:
        return [
            replace(each, synonyms=self._synonyms(each.passage.narrowed(30)))
            if each.readings
            else each
            for each in analyses
        ]

    def _synonyms(self, passage: Passage) -> dict[str, float]:
        # A user's own "<mask>" is text, not a blank to fill.
        before, after = (
            part.replace("<", " ") for part in (passage.before + passage.word, passage.after)
        )
        guesses = self._model.fill_mask(f"{before} (or ", f"){after}", 3 * KEPT)
        found: dict[str, float] = {}
        for token, probability in guesses.items():
            word = token.strip().lower()
            if (
                token[:1] == " "
                and word.isalpha()
                and word != passage.word.lower()
                and len(found) < KEPT
            ):
                found[word] = found.get(word, 0) + probability**0.7
        return {word: weight / sum(found.values()) for word, weight in found.items()}
