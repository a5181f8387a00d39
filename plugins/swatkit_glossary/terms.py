"""A glossary's terms, parted from the notes that translators write beside them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from swatkit import Gender, InputError, part_of_speech
from swatkit.text import normalise

LONGEST_CELL = 1000  # characters
NOTE = re.compile(r"\([^()]*\)|\[[^][]*\]|\{[^{}]*\}|, *[mfn]\.?(?= *(?:[,;|]|$))")
SEPARATOR = re.compile(r"[;|]|, | / ")  # between translations in one cell
GENDER = re.compile(r"\b(m|f|n)(?:asc|em|eut)?\b")
PLURAL = re.compile(r"\bpl\.? ([^,;)\]}]+)")
ARTICLES = {
    "es": {"el": "m", "la": "f"},
    "fr": {"le": "m", "la": "f"},
    "it": {"il": "m", "lo": "m", "la": "f"},
    "de": {"der": "m", "die": "f", "das": "n"},
    "nl": {"de": "c", "het": "n"},
    "pt": {"o": "m"},
}


class Term(NamedTuple):
    """One translation of one English term. One that `is_deprecated` must not be used."""

    source: str
    target: str
    language: str
    region: str | None = None
    pos: str | None = None
    gender: Gender | None = None
    plural: str | None = None
    is_deprecated: bool = False


def terms_in(source: str, target: str, like: Term) -> Iterator[Term]:
    """Yield the terms in a source cell and a target cell. The other fields are as in `like`."""
    source, target = (" ".join(normalise(cell[:LONGEST_CELL]).split()) for cell in (source, target))
    pos = like.pos or next(filter(None, map(known_part_of_speech, NOTE.findall(source))), None)
    source = " ".join(NOTE.sub(" ", source).split())
    if verb := re.fullmatch(r"to ([a-z]+(?: (?:up|down|in|out|on|off))?)", source):
        source, pos = verb[1], pos or "v"
    for written in _split(target) if source else ():
        notes, words = " ".join(NOTE.findall(written)), NOTE.sub(" ", written).split()
        noted, plural = GENDER.search(notes), PLURAL.search(notes)
        gender = noted and noted[1]
        articles = ARTICLES.get(like.language, {})
        if len(words) == 2 and words[0] in articles and " " not in source:
            gender = articles[words.pop(0)]
        if words:
            yield like._replace(
                source=source,
                target=" ".join(words),
                pos=pos,
                gender=gender or None,  # type: ignore[arg-type]
                plural=plural and plural[1].strip(),
            )


def _split(cell: str) -> Iterator[str]:
    """A separator within a note separates nothing."""
    masked, start = NOTE.sub(lambda note: "_" * len(note[0]), cell), 0
    for separator in SEPARATOR.finditer(masked):
        yield cell[start : separator.start()]
        start = separator.end()
    yield cell[start:]


def known_part_of_speech(name: str) -> str | None:
    """Return n, v, a or r for a note such as "(n.)", and None for any other."""
    try:
        return part_of_speech(name.strip("()[]{}, "))
    except InputError:
        return None
