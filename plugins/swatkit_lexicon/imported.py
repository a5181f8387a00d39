"""The file that `swatkit lexicon import` and `swatkit data install` write: one language pair."""

import hashlib
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple

from swatkit import ConfigError, InputError, SwatkitError, data_folder
from swatkit.files import replacing

FORMAT = 1
APPLICATION = int.from_bytes(b"swLx")
CLOSED = "-"
SUFFIX = ".lexicon"
SCHEMA = f"""
PRAGMA application_id = {APPLICATION};
PRAGMA user_version = {FORMAT};
PRAGMA journal_mode = OFF;
PRAGMA cache_size = -200000;
CREATE TABLE about (language, other_language, is_memory, size, digest);
CREATE TABLE links (
    word, pos, kind, other, synset, weight, PRIMARY KEY (word, pos, kind, other, synset)
) WITHOUT ROWID;
"""
ADD = (
    "INSERT INTO links VALUES (?, ?, ?, ?, ?, ?) "
    "ON CONFLICT DO UPDATE SET weight = weight + excluded.weight"
)


class Kind(IntEnum):
    LISTED = 0  # by a dictionary out of English, or by a thesaurus
    REVERSED = 1  # by a dictionary into English
    ALIGNED = 2  # in parallel text
    WORDNET = 3


class Link(NamedTuple):
    """A translation of an English word or, within one language, a synonym."""

    word: str
    pos: str  # empty if it is not known, and CLOSED if it is none of the four
    kind: Kind
    other: str
    synset: int = 0  # 0 for the word as a whole; a link for a sense comes as well as that one
    weight: float = 1.0


class About(NamedTuple):
    language: str
    other_language: str
    is_memory: bool  # learnt from the user's own translations
    size: int  # pairs of words
    digest: str


def write_lexicon(
    path: Path, links: Iterable[Link], pair: tuple[str, str], is_memory: bool
) -> About:
    with replacing(path) as scratch, closing(sqlite3.connect(scratch)) as database:
        try:
            database.executescript(SCHEMA)
            database.executemany(ADD, links)
            database.execute("CREATE INDEX backwards ON links (other) WHERE synset = 0")
            digest, size = hashlib.sha256(repr(pair).encode()), 0
            for row in database.execute("SELECT * FROM links"):
                digest.update(repr((*row[:-1], round(row[-1], 1))).encode())
                size += not row[4]
            if not size:
                raise InputError(f"found no pairs of {pair[0]} and {pair[1]} words")
            about = About(*pair, is_memory, size, digest.hexdigest()[:8])
            database.execute("INSERT INTO about VALUES (?, ?, ?, ?, ?)", about)
            database.commit()
        except sqlite3.Error as error:
            raise SwatkitError(f"{path} could not be written: {error}") from None
    return about


def connected(path: Path) -> sqlite3.Connection:
    """Read-only. A file is only ever replaced whole, so it needs no locks."""
    uri = f"{path.absolute().as_uri()}?mode=ro&immutable=1"
    return sqlite3.connect(uri, uri=True, check_same_thread=False)


class Lexicon:
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise ConfigError(f"{path}: no such file")
        self.path, self._database = path, connected(path)
        try:
            if self._query("PRAGMA application_id") != [(APPLICATION,)]:
                raise ConfigError(
                    f"{path} is not a lexicon: make one with `swatkit lexicon import`"
                )
            if (version := self._query("PRAGMA user_version")[0][0]) > FORMAT:
                raise ConfigError(f"{path} has format {version}: it needs a newer swatkit")
            self.about = About(*self._query("SELECT * FROM about")[0])
        except ConfigError:
            self.close()
            raise
        self.pair = self.about[:2]
        self.role = "memory" if self.about.is_memory else "dictionary"
        if self.about.language == self.about.other_language:
            self.role = "thesaurus"

    def close(self) -> None:
        self._database.close()

    def links(self, word: str, pos: str | None) -> list[Link]:
        statement = "SELECT * FROM links WHERE word = ?1 AND (?2 IS NULL OR pos IN (?2, ''))"
        return list(map(Link._make, self._query(statement, word, pos)))

    def backwards(self, other: str) -> list[tuple[str, float]]:
        return self._query("SELECT word, weight FROM links WHERE other = ? AND synset = 0", other)

    def _query(self, statement: str, *values: object) -> list[Any]:
        try:
            return self._database.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise ConfigError(f"{self.path} is damaged, or is not a lexicon: {error}") from None


def installed_paths() -> list[Path]:
    return sorted(data_folder().glob(f"*{SUFFIX}"))
