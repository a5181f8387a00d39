"""Answers from services, one row for each item, in SQLite."""

import logging
import sqlite3
from collections.abc import Mapping, Sequence
from pathlib import Path

import aiosqlite
import anyio

from swatkit.errors import ConfigError
from swatkit.files import note_input
from swatkit.runtime.config import cache_folder

FORMAT = 1
ROWS_AT_ONCE = 300
SCHEMA = "CREATE TABLE IF NOT EXISTS answers (key BLOB UNIQUE, service TEXT, answer BLOB)"
BYTES_USED = """
SELECT (page_count - freelist_count) * page_size
FROM pragma_page_count, pragma_freelist_count, pragma_page_size
"""
DROP_OLDEST = """
DELETE FROM answers WHERE rowid IN
(SELECT rowid FROM answers ORDER BY rowid LIMIT (SELECT count(*) / 8 + 1 FROM answers))
"""
# Our statements are fixed, so a plain error means that the table is not what it was.
DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
log = logging.getLogger("swatkit")


def cache_file() -> Path:
    """Return where the user's cache is."""
    return cache_folder() / "requests.sqlite"


class Cache:
    """The request cache, of at most `megabytes`. A damaged file is set aside, with a notice.

    Autocommit and single statements throughout: a cancelled call leaves no transaction open.
    """

    def __init__(self, megabytes: int, path: Path | None = None) -> None:
        self.path = path or cache_file()
        self._limit = megabytes * 2**20
        self._connection: aiosqlite.Connection | None = None
        self._mending = anyio.Lock()

    async def open(self) -> None:
        """Open the file, making it if need be. Raises ConfigError."""
        try:
            try:
                await self._connect()
            except sqlite3.DatabaseError as error:
                await self._set_aside(error, self._connection)
        except (OSError, sqlite3.Error) as error:
            raise ConfigError(
                f"the cache {self.path} cannot be opened: {error}. "
                "Set SWATKIT_HOME to a writable folder."
            ) from None

    async def _connect(self) -> None:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self.path.exists():
            self.path.touch(mode=0o600)  # SQLite gives its journal the same mode
        note_input(self.path)
        with anyio.CancelScope(shield=True):
            connection = await aiosqlite.connect(self.path, timeout=30, isolation_level=None)
            self._connection = connection
        run = connection.execute_fetchall
        ((version,),) = await run("PRAGMA user_version")
        if int(version) > FORMAT:
            raise ConfigError(f"{self.path} has format {version}: it needs a newer swatkit")
        if not version:
            await run(SCHEMA)
            await run(f"PRAGMA user_version = {FORMAT}")
        await run("SELECT key, service, answer FROM answers LIMIT 0")
        await run("PRAGMA synchronous = NORMAL")
        await run("PRAGMA secure_delete = ON")

    async def _set_aside(self, error: sqlite3.Error, failed: aiosqlite.Connection | None) -> None:
        """Start a new file, or raise `error` again if it is no sign of damage."""
        if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF not in DAMAGE:
            raise error
        with anyio.CancelScope(shield=True):
            async with self._mending:
                if self._connection is failed:  # or another call has mended it
                    await self.close()
                    aside = self.path.replace(self.path.with_suffix(".damaged"))
                    log.warning("The cache was damaged (%s), and is set aside as %s.", error, aside)
                    await self._connect()

    async def close(self) -> None:
        """Close the file, if it is open."""
        if self._connection:
            with anyio.CancelScope(shield=True):
                await self._connection.close()

    async def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        """Return the answers that it has, by key."""
        marks = ",".join("?" * len(keys))
        rows = await self._run(f"SELECT key, answer FROM answers WHERE key IN ({marks})", keys)
        return {row[0]: row[1] for row in rows}

    async def put(self, service: str, answers: Mapping[bytes, bytes]) -> None:
        """Keep answers. A full disk costs the next run its requests, not this one its answers."""
        rows = [(key, service, answer) for key, answer in answers.items()]
        try:
            for start in range(0, len(rows), ROWS_AT_ONCE):
                part = rows[start : start + ROWS_AT_ONCE]
                marks = ",".join(["(?,?,?)"] * len(part))
                values = [value for row in part for value in row]
                await self._run(f"INSERT OR REPLACE INTO answers VALUES {marks}", values)
            while rows and (await self._run(BYTES_USED))[0][0] > self._limit:
                await self._run(DROP_OLDEST)
        except sqlite3.Error as error:
            log.warning("the cache %s cannot be written: %s", self.path, error)

    async def services(self) -> list[sqlite3.Row]:
        """Return each service's name, how many answers it has here, and their size in bytes."""
        return await self._run(
            "SELECT service, count(*), sum(length(answer)) FROM answers GROUP BY 1 ORDER BY 1"
        )

    async def clear(self, service: str | None) -> None:
        """Forget one service's answers, or all."""
        await self._run("DELETE FROM answers WHERE service = coalesce(?, service)", [service])
        await self._run("VACUUM")

    async def _run(self, statement: str, values: Sequence[object] = ()) -> list[sqlite3.Row]:
        async with self._mending:
            connection = self._connection
        assert connection
        try:
            return list(await connection.execute_fetchall(statement, values))
        except sqlite3.DatabaseError as error:
            await self._set_aside(error, connection)
        assert self._connection
        return list(await self._connection.execute_fetchall(statement, values))
