"""What the lexicon knows of English: forms, headwords and synsets."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from swatkit_lexicon.files import REMEMBERED, Files
from swatkit_lexicon.storage import unpacked

# For the forms that the table leaves out as too rare.
ENDINGS = {
    "n": (("ies", "y"), ("es", ""), ("s", "")),
    "v": (
        ("ies", "y"),
        ("es", ""),
        ("s", ""),
        ("ied", "y"),
        ("ed", ""),
        ("d", ""),
        ("ing", ""),
        ("ing", "e"),
    ),
}


class Form(NamedTuple):
    """A headword that a form can belong to. `pos` is "" for a word of no open class."""

    lemma: str
    pos: str
    weight: float


class PhraseEntry(NamedTuple):
    lemma: str
    pos: str
    odds: float
    transparent: int


class English(Files):
    def __init__(self) -> None:
        super().__init__()
        self.forms = lru_cache(REMEMBERED * 4)(self._forms)
        self.lemmas = lru_cache(REMEMBERED * 8)(self._lemmas)
        self.senses = lru_cache(REMEMBERED)(self._senses)

    def _forms(self, form: str) -> list[Form]:
        rows = self.query("en", "SELECT lemma, pos, weight FROM forms WHERE form = ?", form)
        if rows:
            return [Form(lemma or form, pos, weight) for lemma, pos, weight in rows]
        if found := self.headwords([form, form.title()]):
            return found
        return [
            guess
            for pos, endings in ENDINGS.items()
            for guess in self.headwords(
                [form[: -len(a)] + b for a, b in endings if form.endswith(a)]
            )
            if guess.pos == pos and len(guess.lemma) > 3
        ]

    def _lemmas(self, form: str, pos: str) -> list[str]:
        return [found.lemma.lower() for found in self.forms(form) if found.pos == pos]

    def headwords(self, lemmas: Collection[str]) -> list[Form]:
        return [Form(lemma, pos, 1) for lemma, pos, *_ in self.phrases(lemmas)]

    def phrases(self, lemmas: Collection[str]) -> list[PhraseEntry]:
        marks = ",".join("?" * len(lemmas))
        statement = f"SELECT lemma, pos, odds, transparent FROM headwords WHERE lemma IN ({marks})"
        rows = self.query("en", statement, *lemmas)
        return [PhraseEntry(w, pos, (odds or 10) / 10, bits or 0) for w, pos, odds, bits in rows]

    def _senses(self, lemma: str, pos: str | None) -> dict[int, float]:
        """A headword's synsets in WordNet's order, each with its prior."""
        statement = "SELECT senses, priors FROM headwords WHERE lemma = ? AND pos = ?"
        for senses, priors in self.query("en", statement, lemma, pos):
            numbers = np.frombuffer(senses, "<u4").tolist()
            shares = unpacked(priors) if priors else np.ones(len(numbers))
            return dict(zip(numbers, (shares / shares.sum()).tolist(), strict=True))
        return {}

    def synsets(self, numbers: Sequence[int]) -> dict[int, tuple[list[str], list[str]]]:
        """Each synset's own lemmas, and those of its broader and similar synsets."""
        marks = ",".join("?" * len(numbers))
        rows = self.query("en", f"SELECT * FROM synsets WHERE id IN ({marks})", *numbers)
        return {number: (_split(own), _split(related)) for number, own, related in rows}


def _split(joined: str) -> list[str]:
    return joined.split("|") if joined else []
