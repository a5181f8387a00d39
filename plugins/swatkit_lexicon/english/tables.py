"""Look English words up: their headwords, and each headword's meanings."""

from array import array
from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from swatkit import ConfigError
from swatkit_lexicon.english.layout import FORMAT, MEANINGS, WORDNET
from swatkit_lexicon.english.phrases import Phrase
from swatkit_lexicon.storage import REMEMBERED, UNPACKED, Closing, Database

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
# What is left of a reading that WordNet has, where the dictionary has others for the same form.
UNWRITTEN = 0.002
_decode_meanings = msgspec.json.Decoder(
    list[tuple[str, float, str, tuple[int, ...], tuple[str, ...]]]
).decode
_decode_phrases = msgspec.json.Decoder(list[Phrase]).decode


class Headword(NamedTuple):
    """A lemma that a form can belong to, and how often. `pos` is "" outside the four classes."""

    lemma: str
    pos: str
    weight: float = 1.0


class Meaning(NamedTuple):
    """One use of a headword. For a word that only WordNet has, it is a sense, with no `id`."""

    id: str
    share: float  # among the headword's meanings, which add up to 1
    cue: str
    senses: tuple[int, ...]
    labels: tuple[str, ...] = ()


class English(Closing):
    """The two English tables, each opened on first use. Lookups are remembered."""

    def __init__(self) -> None:
        super().__init__()
        self.forms = lru_cache(REMEMBERED * 4)(self._forms)
        self.meanings = lru_cache(REMEMBERED)(self._meanings)
        self.senses = lru_cache(REMEMBERED)(self._senses)
        self.phrases_from = lru_cache(REMEMBERED * 4)(self._phrases_from)

    @cached_property
    def written(self) -> Database:
        """The table that is compiled from swatkit's own dictionary."""
        return self._opened(MEANINGS)

    @cached_property
    def wordnet(self) -> Database:
        """The table that is compiled from WordNet."""
        return self._opened(WORDNET)

    def _opened(self, path: Path) -> Database:
        database = self.files.enter_context(closing(Database(path)))
        if database.query("PRAGMA user_version") != [(FORMAT,)]:
            raise ConfigError(f"{path} is not of format {FORMAT}: install swatkit again")
        return database

    def _forms(self, form: str) -> list[Headword]:
        """The headwords that a lower-case form can belong to."""
        written = _headwords_in(self.written, form)
        others = self.wordnet_forms(form)
        if not written:
            return others
        known = {(each.lemma.lower(), each.pos) for each in written}
        scale = (
            UNWRITTEN
            * sum(each.weight for each in written)
            / sum(each.weight for each in others or written)
        )
        return written + [
            each._replace(weight=each.weight * scale)
            for each in others
            if each.lemma.islower() and each[:2] not in known
        ]

    def wordnet_forms(self, form: str) -> list[Headword]:
        """Return WordNet's headwords for a lower-case form."""
        if found := _headwords_in(self.wordnet, form) or self._among(
            self.wordnet, [form, form.title()]
        ):
            return found
        return [
            guess
            for pos, endings in ENDINGS.items()
            for guess in self._among(
                self.wordnet, [form[: -len(a)] + b for a, b in endings if form.endswith(a)]
            )
            if guess.pos == pos and len(guess.lemma) > 3
        ]

    def headwords(self, lemmas: list[str]) -> list[Headword]:
        """Return those of the lemmas that are headwords, once for each part of speech."""
        return list(
            dict.fromkeys(self._among(self.written, lemmas) + self._among(self.wordnet, lemmas))
        )

    def _among(self, database: Database, lemmas: list[str]) -> list[Headword]:
        rows = database.among("SELECT lemma, pos FROM headwords WHERE lemma IN", lemmas)
        return [Headword(*row) for row in rows]

    def _meanings(self, lemma: str, pos: str | None) -> list[Meaning]:
        """The dictionary's meanings of a headword, or else WordNet's senses."""
        statement = "SELECT meanings FROM headwords WHERE lemma = ? AND pos = ?"
        for (listed,) in self.written.query(statement, lemma, pos or ""):
            return [Meaning(f"{lemma}.{name}", *rest) for name, *rest in _decode_meanings(listed)]  # type: ignore[arg-type]
        return [
            Meaning("", share, "", (sense,)) for sense, share in self.senses(lemma, pos).items()
        ]

    def _senses(self, lemma: str, pos: str | None) -> dict[int, float]:
        """A headword's synsets in WordNet's order, each with its prior."""
        statement = "SELECT senses, priors FROM headwords WHERE lemma = ? AND pos = ?"
        for senses, priors in self.wordnet.query(statement, lemma, pos):
            shares = [UNPACKED[step] for step in priors]
            return {
                sense: share / sum(shares)
                for sense, share in zip(array("I", senses), shares, strict=True)
            }
        return {}

    def _phrases_from(self, word: str) -> dict[str, list[Phrase]]:
        """The phrases that can start with a word, under each word that can end them."""
        found: dict[str, list[Phrase]] = {}
        for (patterns,) in self.written.query("SELECT patterns FROM phrases WHERE first = ?", word):
            for phrase in _decode_phrases(patterns):
                for last in phrase.last_words():
                    found.setdefault(last, []).append(phrase)
        return found

    def every_synset(self) -> dict[int, list[Headword]]:
        """Return each synset's headwords."""
        found: dict[int, list[Headword]] = {}
        for lemma, pos, senses in self.wordnet.query("SELECT lemma, pos, senses FROM headwords"):
            for synset in array("I", senses):
                found.setdefault(synset, []).append(Headword(lemma, pos))
        return found

    def synsets(self, numbers: list[int]) -> dict[int, tuple[list[str], list[str]]]:
        """Return each synset's own lemmas, and those of its broader and similar synsets."""
        rows = self.wordnet.among("SELECT * FROM synsets WHERE id IN", numbers)
        return {number: (_split(own), _split(related)) for number, own, related in rows}


def shares_by_senses(meanings: Sequence[Meaning], senses: Mapping[int, float]) -> list[float]:
    """Return each meaning's probability, given those of WordNet's senses."""
    claims = {s: sum(m.share for m in meanings if s in m.senses) for s in senses}
    return [sum(senses[s] * m.share / claims[s] for s in m.senses if s in senses) for m in meanings]


def _headwords_in(database: Database, form: str) -> list[Headword]:
    rows = database.query("SELECT lemma, pos, weight FROM forms WHERE form = ?", form)
    return [Headword(lemma or form, pos, weight) for lemma, pos, weight in rows]


def _split(joined: str) -> list[str]:
    return joined.split("|") if joined else []
