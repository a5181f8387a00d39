"""The layout of a pack: a SQLite file, followed by the CRC-32 of that file.

An entry's key says what its words translate:

    coach.noun.bus      one of the dictionary's meanings
    coach.n             a headword, in whatever meaning. "coach." has any part of speech, and
                        "coach.-" none of the four.
    coach.n#102924116   a headword in one of WordNet's senses
    #102924116          any headword in that sense
"""

import struct
import zlib
from os.path import commonprefix
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from swatkit import Gender

FORMAT = 2
APPLICATION = int.from_bytes(b"swLx")
SUFFIX = ".lexicon"
CLOSED = "-"
SCHEMA = f"""
PRAGMA application_id = {APPLICATION};
CREATE TABLE about (json);
-- One row: a line for each Term, with tabs between its fields.
CREATE TABLE terms (lines);
-- links: a LINK for each word, best first.
CREATE TABLE entries (key PRIMARY KEY, links) WITHOUT ROWID;
-- english: the headwords that a word translates, best first, a line each.
CREATE TABLE backwards (word PRIMARY KEY, english) WITHOUT ROWID;
"""
LINK = struct.Struct("<IB")  # a line of `terms`, and a packed weight
CHECKSUM = struct.Struct("<I")
Role = Literal["language", "dictionary", "memory", "thesaurus"]


class About(msgspec.Struct, frozen=True):
    """What a pack is. A "language" is trusted as it stands; a "dictionary" is a second opinion."""

    language: str
    other_language: str
    role: Role
    regions: dict[str, list[str]] = {}  # each region that it knows, with the labels that fit there
    sources: dict[str, str] = {}  # the files that it was compiled from, with their digests
    size: int = 0  # pairs of words
    digest: str = ""


class Term(NamedTuple):
    """A word of the other language, with what is known of it. `frequency` is on the Zipf scale."""

    text: str
    gender: Gender | None = None
    labels: tuple[str, ...] = ()
    plural: str | None = None
    frequency: float | None = None

    def to_line(self) -> str:
        """Return its line of `terms`. A plural is stored as what differs from the singular."""
        plural = ""
        if self.plural:
            kept = len(commonprefix([self.text, self.plural]))  # noqa: RUF071 (words, not paths)
            plural = f"{len(self.text) - kept} {self.plural[kept:]}"
        frequency = "" if self.frequency is None else f"{self.frequency:.1f}"
        return "\t".join([self.text, self.gender or "", " ".join(self.labels), plural, frequency])

    @classmethod
    def from_line(cls, line: str) -> "Term":
        """Undo `to_line`."""
        text, gender, labels, plural, frequency = line.split("\t")
        if plural:
            dropped, _, ending = plural.partition(" ")
            plural = text[: len(text) - int(dropped)] + ending
        zipf = float(frequency) if frequency else None
        return cls(text, gender or None, tuple(labels.split()), plural or None, zipf)  # type: ignore[arg-type]


class Link(NamedTuple):
    """What the compiler takes: a term under a key. The weights of repeated links add up.

    `english` is the headword to give when the term is looked up backwards, if any.
    """

    key: str
    term: Term
    weight: float = 1.0
    english: str | None = None


def headword_key(word: str, pos: str, synset: int = 0) -> str:
    """Return the key of a headword, or of one of its senses."""
    return f"{word}.{pos}#{synset}" if synset else f"{word}.{pos}"


def checksum(path: Path, size: int) -> int:
    """Return the CRC-32 of a file's first `size` bytes."""
    total = 0
    with path.open("rb") as file:
        while chunk := file.read(min(2**20, size - file.tell())):
            total = zlib.crc32(chunk, total)
    return total
