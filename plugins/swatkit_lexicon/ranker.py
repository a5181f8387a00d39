"""Rank by meaning: P(meaning | sentence) times P(translation | meaning)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import numpy.typing as npt

from swatkit import Choice, Entry, Limits, Reading, Scores
from swatkit_lexicon.english.tables import Meaning, shares_by_senses
from swatkit_lexicon.storage import REMEMBERED
from swatkit_lexicon.translations import Translated, Translations, overall

Numbers = npt.NDArray[np.float64]
STILL_OPEN = 0.1  # a meaning that keeps this much of its usual share is not ruled out
FLOOR = 0.002  # the share that any candidate is taken to have
COMMON = 3.5  # the Zipf frequency that parts rare words from common ones


@dataclass(frozen=True)
class Table:
    """A row for each of a headword's meanings; a column for each word, and a last for any other."""

    translated: list[Translated]
    lemmas: tuple[str, ...]
    shares: Numbers
    usual: Numbers  # each word's share whatever the sentence
    fixed: dict[str, Numbers]  # the signals that no sentence changes
    hints: list[tuple[str, ...]]  # each meaning's cue, or else its other English words


class Ranker(Translations):
    """How well each candidate translates the meaning that the sentence has."""

    limits = Limits(batch_size=512, inline=True)
    signals = {
        "meaning": "how well it translates the meaning here",
        "confidence": "whether it is the clear choice for the meaning here",
        "context": "how far this sentence speaks for it, against the word's other sentences",
        "rarity": "how rare a word it is",
        "frequency": "how common a word it is",
    }

    def __init__(self, installed: bool = True, packs: Sequence[Path] = ()) -> None:
        super().__init__(packs, installed)
        self._table = lru_cache(REMEMBERED)(self._make_table)

    def rank_batch(self, choices: Sequence[Choice]) -> list[Scores]:
        """Return the signals for each choice's candidates."""
        return [self._rank(choice) for choice in choices]

    def _rank(self, choice: Choice) -> Scores:
        reading = choice.reading
        table = self._table(reading.lemma, reading.pos, choice.to, choice.region)
        if table is None:
            return Scores(choice.candidates, {})
        places: list[int] | slice = slice(len(table.lemmas))
        if choice.candidates != table.lemmas:
            known = {lemma: at for at, lemma in enumerate(table.lemmas)}
            places = [known.get(lemma, -1) for lemma in choice.candidates]
        likely = _probabilities([each.meaning for each in table.translated], reading)
        joint = likely[:, None] * table.shares[:, places]
        shares, usual = joint.sum(0), table.usual[places]
        support = np.where(usual > 0, shares / (usual + 1e-12), 1)
        columns = {name: values[places] for name, values in table.fixed.items()}
        columns["meaning"] = np.log(shares + FLOOR)
        columns["confidence"] = np.sqrt(shares)
        columns["context"] = np.log(support + 0.1)
        homes = np.where(shares > 0, joint.argmax(0), -1).tolist()
        english = [table.hints[home] if home >= 0 else () for home in homes]
        entries = _Entries(table, choice.candidates, homes)
        allowed = np.minimum(support / STILL_OPEN, 1)
        return Scores(choice.candidates, columns, english, entries, allowed)

    def _make_table(self, lemma: str, pos: str | None, to: str, region: str | None) -> Table | None:
        if not (translated := self.translate(lemma, pos, to, region)):
            return None
        entries = overall(translated)
        lemmas = tuple(entry.lemma for entry in entries)
        shares = np.array([[*(each.shares.get(x, 0) for x in lemmas), 0] for each in translated])
        priors = np.array([each.meaning.share for each in translated])
        zipf = np.array(
            [*(COMMON if e.frequency is None else e.frequency for e in entries), COMMON]
        )
        fixed = {"rarity": np.minimum(zipf - COMMON, 0), "frequency": np.maximum(zipf - COMMON, 0)}
        hints = [self._hint(lemma, each.meaning) for each in translated]
        return Table(translated, lemmas, shares, priors @ shares / priors.sum(), fixed, hints)

    def _hint(self, lemma: str, meaning: Meaning) -> tuple[str, ...]:
        if meaning.cue:
            return (meaning.cue,)
        synsets = self.synsets(list(meaning.senses)).values()
        return tuple(word for own, related in synsets for word in own + related if word != lemma)[
            :2
        ]


@dataclass
class _Entries(Sequence[Entry | None]):
    """Each candidate's entry, made when it is asked for: only the first few ever are."""

    table: Table
    candidates: Sequence[str]
    homes: list[int]

    def __len__(self) -> int:
        return len(self.candidates)

    def __getitem__(self, at: int) -> Entry | None:  # type: ignore[override]
        home = self.homes[at]
        return self.table.translated[home].entry(self.candidates[at], 1) if home >= 0 else None


def _probabilities(meanings: Sequence[Meaning], reading: Reading) -> Numbers:
    """By the analysers' meanings, or else by their senses, or else by the dictionary's shares."""
    found = np.array([reading.meanings.get(each.id, 0) for each in meanings], float)
    if not found.any():
        found = np.array(shares_by_senses(meanings, reading.senses), float)
    if not found.any():
        found = np.array([each.share for each in meanings])
    return np.asarray(found / found.sum())
