"""dictionary/ as the compilers need it: every headword, with its meanings' ids and synsets."""

import hashlib
from array import array
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from swatkit_lexicon.english.tables import English
from training.dictionary import notation
from training.dictionary.notation import LITERAL, Headword, Meaning
from training.paths import DICTIONARY

CLASSES = {"noun": "n", "name": "n", "verb": "v", "aux": "v", "adj": "a", "adv": "r"}


class Use(NamedTuple):
    """A meaning, with its id, its class (n, v, a, r or "") and the synsets that it links to."""

    id: str
    pos: str
    senses: tuple[int, ...]
    headword: Headword
    meaning: Meaning


@cache
def headwords() -> list[Headword]:
    """Return every headword. Exits at the first line that cannot be read."""
    found: dict[str, Headword] = {}
    for path in notation.files(DICTIONARY):
        own, faults = notation.read(path)
        if faults:
            raise SystemExit("\n".join(faults))
        for headword in own:
            found.setdefault(headword.lemma, headword)
    return list(found.values())


@cache
def uses() -> list[Use]:
    """Return every meaning, the literal ones too."""
    with English() as english:
        return [use for headword in headwords() for use in _uses(headword, english)]


def _uses(headword: Headword, english: English) -> Iterator[Use]:
    lemma = headword.lemma
    spellings = list({lemma, lemma.lower(), lemma.title(), lemma.upper(), *headword.spellings})
    numbered = {
        (pos, number): synset
        for pos, senses, numbers in english.wordnet.among(
            "SELECT pos, senses, numbers FROM headwords WHERE lemma IN",
            sorted(spellings, key=lambda x: x.lower() == lemma.lower()),
        )
        for number, synset in zip(numbers, array("I", senses), strict=True)
    }
    for meaning in headword.meanings:
        pos = CLASSES.get(meaning.pos, "")
        senses = tuple(numbered[pos, n] for n in meaning.senses if (pos, n) in numbered)
        name = LITERAL if meaning.pos == LITERAL else f"{meaning.pos}.{meaning.id}"
        yield Use(f"{lemma}.{name}", pos, senses, headword, meaning)


def digests() -> dict[str, str]:
    """Return a digest of each of the dictionary's files, by its path within the folder."""
    return {
        path.relative_to(DICTIONARY).as_posix(): digest(path) for path in notation.files(DICTIONARY)
    }


def digest(path: Path) -> str:
    """Return a digest of a file's text, whatever its line endings."""
    return hashlib.sha256(path.read_text("utf-8-sig").encode()).hexdigest()[:12]
