"""What a reader is given, and what it gives back."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from swatkit import ConfigError
from swatkit.files import Skipped, read_lines
from swatkit.text import LANGUAGE_NAMES

CODES = {
    "eng": "en", "spa": "es", "fra": "fr", "fre": "fr", "ita": "it", "deu": "de", "ger": "de",
    "nld": "nl", "dut": "nl", "por": "pt",
    **{name: code for code, name in LANGUAGE_NAMES.items()},
}  # fmt: skip
PARTS_OF_SPEECH = {
    **dict.fromkeys("n noun nom m f mf mp fp p prop propm name".split(), "n"),
    **dict.fromkeys("v verb verbe vt vi vr vp vtr vit vir vrr vtir".split(), "v"),
    **dict.fromkeys(("a", "adj", "adjectif"), "a"),
    **dict.fromkeys(("r", "adv", "adverbe"), "r"),
}


class Sense(NamedTuple):
    """One line of a dictionary or thesaurus: a word, and its equivalents in one sense."""

    word: str
    pos: str
    others: list[str]
    gloss: str = ""  # in English
    is_reversed: bool = False  # the word is foreign, and the others are English


class Member(NamedTuple):
    """A word of a wordnet, in one of WordNet 3.0's synsets."""

    synset: int
    lemma: str


class Segment(NamedTuple):
    """A sentence and its translation."""

    english: str
    translation: str


class Pair(NamedTuple):
    """A word and its translation, from a plain list."""

    english: str
    translation: str


Item = Sense | Member | Segment | Pair


class Source(NamedTuple):
    """An open file: its languages, and what it holds."""

    pair: tuple[str, str]  # English and another language or, for a thesaurus, one language twice
    items: Iterable[Item]


@dataclass
class Request:
    """The files of one source, and what the user has said of them."""

    paths: list[Path]
    skipped: Skipped
    encoding: str | None = None
    language: str | None = None  # of the headwords, if the user has said
    to: str | None = None
    region: str | None = None

    @property
    def path(self) -> Path:
        """The first file."""
        return self.paths[0]

    def lines(self, path: Path | None = None) -> Iterator[tuple[int, str]]:
        """Each line that is not blank, with its number."""
        numbered = enumerate(read_lines(path or self.path, self.encoding or "utf-8"), 1)
        return ((number, line.strip()) for number, line in numbered if not line.isspace())

    def skip(self, reason: str, line: int | None) -> None:
        """Count a line as left out."""
        self.skipped.add(reason, self.path, line)

    def direction(self, source: str | None = None, target: str | None = None) -> tuple[str, bool]:
        """The language beside English, and whether it is the headwords'. The file may say both."""
        source = self.language or code_of(source) or "en"
        if source != "en":
            if (target and code_of(target) != "en") and not self.to:
                raise ConfigError(f"{self.path}: one of its two languages must be English")
            return source, True
        stated = code_of(target)
        if self.to and stated and len(stated) == 2 and stated != self.to:
            raise ConfigError(f"{self.path} is for {stated}, not {self.to}")
        if not (to := self.to or stated) or len(to) > 3:
            raise ConfigError(f"{self.path} does not give its language's code: add --to")
        return to, False


def code_of(name: str | None) -> str | None:
    """Return "es" for "spa" or "Spanish"."""
    return CODES.get(name.lower(), name.lower()) if name else None
