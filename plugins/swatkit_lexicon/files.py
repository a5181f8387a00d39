"""The open files behind a component."""

import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from swatkit import ConfigError
from swatkit_lexicon.imported import Lexicon, connected
from swatkit_lexicon.storage import DATA, FORMAT

REMEMBERED = 4096  # words that each component keeps decoded


class Files:
    """The base of each component here: opens files on first use, and closes them at the end."""

    def __init__(self) -> None:
        self._connections: dict[str, sqlite3.Connection] = {}
        self._lexicons: list[Lexicon] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for connection in self._connections.values():
            connection.close()
        for lexicon in self._lexicons:
            lexicon.close()

    def query(self, file: str, statement: str, *values: object) -> list[Any]:
        """From one of the shipped tables."""
        if file not in self._connections:
            self._connections[file] = connected(path := DATA / f"{file}.sqlite")
            self.query(file, "PRAGMA cache_size = -8000")
            if self.query(file, "PRAGMA user_version") != [(FORMAT,)]:
                raise ConfigError(f"{path} is not of format {FORMAT}: install swatkit again")
        return self._connections[file].execute(statement, values).fetchall()

    def opened(self, paths: Iterable[Path], *roles: str) -> list[Lexicon]:
        """Those of the imported lexicons that have one of the roles."""
        for lexicon in map(Lexicon, paths):
            if lexicon.role in roles:
                self._lexicons.append(lexicon)
            else:
                lexicon.close()
        return self._lexicons

    def signed(self, version: str) -> str:
        """A version that names the imported lexicons too."""
        return "+".join([version, *(f"{x.path.stem}@{x.about.digest}" for x in self._lexicons)])
