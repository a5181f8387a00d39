"""What the lexicon's SQLite files share: how they are opened and written, and packed numbers."""

import math
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, Self

from swatkit import ConfigError, SwatkitError
from swatkit.files import note_input

DATA = Path(__file__).with_name("data")
REMEMBERED = 4096  # words that each component keeps decoded
STEPS_PER_HALVING = 12
UNPACKED = [2.0 ** (4 - step / STEPS_PER_HALVING) for step in range(256)]


def packed(weight: float) -> int:
    """Return a byte for a weight of up to 16, on a log scale. UNPACKED undoes it."""
    return min(max(round(STEPS_PER_HALVING * (4 - math.log2(max(weight, 1e-9)))), 0), 255)


class Database:
    """A read-only SQLite file. A file is only ever replaced whole, so it needs no locks."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise ConfigError(f"{path}: no such file")
        note_input(path)
        self.path = path
        self._connection = sqlite3.connect(
            read_only_uri(path.absolute().as_uri()), uri=True, check_same_thread=False
        )

    def query(self, statement: str, *values: object) -> list[Any]:
        """Return all the rows. Raises ConfigError if the file is damaged."""
        try:
            return self._connection.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise ConfigError(f"{self.path} is damaged, or is not a lexicon: {error}") from None

    def among(self, statement: str, values: list[Any]) -> list[Any]:
        """Like `query`, for a statement that ends in IN."""
        return self.query(f"{statement} ({','.join('?' * len(values))})", *values)

    def close(self) -> None:
        """Close the file."""
        self._connection.close()


def read_only_uri(file_uri: str) -> str:
    """Return SQLite's spelling of a file URI. It refuses a server's name as the authority."""
    place = file_uri.removeprefix("file://")
    return f"file://{place if place.startswith('/') else '//' + place}?mode=ro&immutable=1"


class Closing:
    """The base of each component here. What it adds to `files` is closed with it."""

    def __init__(self) -> None:
        self.files = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.files.close()


@contextmanager
def new_database(path: Path, version: int, schema: str) -> Iterator[sqlite3.Connection]:
    """Make a database in a scratch file, and compact it if the block ends well."""
    with closing(sqlite3.connect(path)) as database:
        try:
            database.executescript(
                f"PRAGMA user_version = {version}; PRAGMA journal_mode = OFF;"
                f"PRAGMA cache_size = -200000; {schema}"
            )
            yield database
            database.commit()
            database.execute("VACUUM")
        except sqlite3.Error as error:
            raise SwatkitError(f"a lexicon could not be written: {error}") from None
