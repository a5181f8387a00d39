"""Rank by sense: P(sense | sentence) times P(translation | sense), beside the standing evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import numpy.typing as npt

from swatkit import Choice, Scores
from swatkit_lexicon.bilingual import Bilingual
from swatkit_lexicon.files import REMEMBERED
from swatkit_lexicon.storage import SIGNALS

Matrix = npt.NDArray[np.float32]
FLOOR = 0.002
STANDING = (*SIGNALS, "prior", "direct", "frequency", "commonplace")


@dataclass(frozen=True)
class Table:
    """A column for each of a headword's translations, and a last one for any other word."""

    lemmas: tuple[str, ...]
    standing: Matrix
    senses: list[int]
    by_sense: Matrix
    unsensed: Matrix  # what to go by when no sense is known
    labels: list[tuple[str, ...]]  # each sense's other English words


class Ranker(Bilingual):
    """Senses, priors, frequency and back-translations from the shipped lexicon."""

    def __init__(self, installed: bool = True) -> None:
        super().__init__(installed)
        self._table = lru_cache(REMEMBERED // 2)(self._make_table)

    def rank_batch(self, choices: Sequence[Choice]) -> list[Scores]:
        return [self._rank(choice) for choice in choices]

    def _rank(self, choice: Choice) -> Scores:
        reading = choice.reading
        table = self._table(reading.lemma, reading.pos, choice.to)
        if table is None:
            return Scores(choice.candidates, {})
        places: list[int] | slice = slice(len(table.lemmas))
        if choice.candidates != table.lemmas:
            known = {lemma: at for at, lemma in enumerate(table.lemmas)}
            places = [known.get(lemma, -1) for lemma in choice.candidates]
        senses = np.array([reading.senses.get(sense, 0) for sense in table.senses])
        english = None
        if senses.any():
            by_sense = table.by_sense[:, places]
            joint = senses[:, None] * by_sense
            shares = joint.sum(0)
            at_home = shares / (by_sense.max(0) + 1e-9)
            sources = zip(joint.argmax(0).tolist(), shares.tolist(), strict=True)
            english = [table.labels[sense] if share else () for sense, share in sources]
        else:
            shares = table.unsensed[places]
            at_home = shares > 0
        columns = dict(zip(STANDING, table.standing[:, places], strict=True))
        columns["sense"] = np.log(shares + FLOOR)
        columns["sure"] = np.sqrt(shares)
        columns["at_home"] = np.log(at_home + 0.05)
        return Scores(choice.candidates, columns, english)

    def _make_table(self, lemma: str, pos: str | None, to: str) -> Table | None:
        record = self.record(lemma, pos, to)
        if record is None:
            return None
        zipf = record.zipf
        standing = np.zeros((len(STANDING), len(zipf) + 1), np.float32)
        standing[:, :-1] = [
            *record.signals,
            np.log1p(record.weights / FLOOR),
            record.is_direct,
            np.minimum(zipf - 3.5, 0),
            np.maximum(zipf - 3.5, 0),
        ]
        senses = list(self.senses(lemma, pos))
        by_sense = np.zeros((len(senses), len(zipf) + 1), np.float32)
        by_sense[:, :-1] = record.by_sense
        # Where the sentence rules out every sense, as for the modal "can", WikDict's order holds.
        unsensed = standing[STANDING.index("listed")] ** 4
        unsensed[:-1] += record.weights
        synsets = self.synsets(senses)
        labels = [
            tuple(word for word in own + related if word != lemma)[:2] or (lemma,)
            for own, related in (synsets.get(sense, ([], [])) for sense in senses)
        ]
        return Table(
            record.lemmas,
            standing,
            senses,
            by_sense,
            unsensed / unsensed.sum(),
            labels,
        )
