"""Open packs, wherever they come from, and look words up in them."""

from collections.abc import Iterable
from contextlib import ExitStack, closing
from functools import cached_property
from pathlib import Path

import msgspec

from swatkit import ConfigError, data_folder
from swatkit_lexicon.packs.layout import (
    APPLICATION,
    CHECKSUM,
    CLOSED,
    FORMAT,
    LINK,
    SUFFIX,
    About,
    Role,
    Term,
    checksum,
    headword_key,
)
from swatkit_lexicon.storage import DATA, UNPACKED, Database

Weighted = list[tuple[Term, float]]


class Pack:
    """An open pack. Raises ConfigError, naming the file, if it is damaged, foreign or too new."""

    def __init__(self, path: Path) -> None:
        self.path, self.is_shipped = path, path.parent == DATA
        with ExitStack() as self._files:
            self._database = self._files.enter_context(closing(Database(path)))
            if self._database.query("PRAGMA application_id") != [(APPLICATION,)]:
                raise ConfigError(
                    f"{path} is not a lexicon: make one with `swatkit lexicon import`"
                )
            ((version,),) = self._database.query("PRAGMA user_version")
            if version > FORMAT:
                raise ConfigError(f"{path} has format {version}: it needs a newer swatkit")
            if version < FORMAT:
                from swatkit_lexicon.packs.migration import migrated

                path = migrated(self._database, self._files)
                self._database = self._files.enter_context(closing(Database(path)))
            elif not (self.is_shipped or is_whole(path)):  # pip has checked the wheel's
                raise ConfigError(f"{path} is damaged: it fails its checksum. Import it again.")
            ((about,),) = self._database.query("SELECT json FROM about")
            self.about = msgspec.json.decode(about, type=About)
            self._files = self._files.pop_all()
        self.pair = self.about.language, self.about.other_language

    def close(self) -> None:
        """Close the file."""
        self._files.close()

    @cached_property
    def _lines(self) -> list[str]:
        return str(self._database.query("SELECT lines FROM terms")[0][0]).split("\n")

    def terms(self) -> list[Term]:
        """Return every word that it has."""
        return list(map(Term.from_line, self._lines))

    def entries(self, keys: list[str]) -> dict[str, Weighted]:
        """Return the words under each of the keys that it has, best first."""
        rows = self._database.among("SELECT key, links FROM entries WHERE key IN", keys)
        return {key: self._unpacked(links) for key, links in rows}

    def entries_from(self, prefix: str) -> dict[str, Weighted]:
        """Like `entries`, for every key that starts with `prefix`."""
        statement = "SELECT key, links FROM entries WHERE key >= ?1 AND key < ?1 || char(1114111)"
        return {
            key: self._unpacked(links) for key, links in self._database.query(statement, prefix)
        }

    def _unpacked(self, links: bytes) -> Weighted:
        lines = self._lines
        return [(Term.from_line(lines[at]), UNPACKED[step]) for at, step in LINK.iter_unpack(links)]

    def of_headword(self, word: str, pos: str | None) -> Weighted:
        """Return the words for a headword in whatever meaning, and with no `pos`, of any class."""
        classes = ["", pos] if pos else ["", *"nvar", CLOSED]
        found = self.entries([headword_key(word, each) for each in classes])
        return sorted((link for links in found.values() for link in links), key=lambda x: -x[1])

    def backwards(self, word: str) -> list[str]:
        """Return the English headwords that a word translates, best first."""
        rows = self._database.query("SELECT english FROM backwards WHERE word = ?", word)
        return [english for (lines,) in rows for english in lines.split("\n")]


def is_whole(path: Path) -> bool:
    """Return whether a pack matches the checksum at its end."""
    size = path.stat().st_size - CHECKSUM.size
    with path.open("rb") as file:
        file.seek(max(size, 0))
        return size > 0 and file.read() == CHECKSUM.pack(checksum(path, size))


def open_packs(paths: Iterable[Path], roles: Iterable[Role], files: ExitStack) -> list[Pack]:
    """Return those of the packs that have one of the roles. `files` will close them."""
    with ExitStack() as opened:
        packs = [opened.enter_context(closing(Pack(path))) for path in paths]
        files.push(opened.pop_all())
    return [pack for pack in packs if pack.about.role in roles]


def shipped_paths() -> list[Path]:
    """Return the wheel's packs."""
    return sorted(DATA.glob(f"*{SUFFIX}"))


def installed_paths() -> list[Path]:
    """Return the packs in the data folder."""
    return sorted(data_folder().glob(f"*{SUFFIX}"))


def signed(version: str, packs: Iterable[Pack]) -> str:
    """Return a version that names the packs too, but for the wheel's."""
    others = (f"{pack.path.stem}@{pack.about.digest}" for pack in packs if not pack.is_shipped)
    return "+".join([version, *others])
