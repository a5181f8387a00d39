"""Answers from services, one row for each item, in SQLite."""

import logging
import sqlite3
from collections.abc import Mapping, Sequence
from pathlib import Path

import aiosqlite
import anyio

from swatkit.config import cache_folder
from swatkit.errors import ConfigError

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
log = logging.getLogger("swatkit")


def cache_file() -> Path:
    return cache_folder() / "requests.sqlite"


class Cache:
    """Autocommit and single statements throughout: a cancelled call leaves no transaction open."""

    def __init__(self, megabytes: int, path: Path | None = None) -> None:
        self.path = path or cache_file()
        self._limit = megabytes * 2**20
        self._connection: aiosqlite.Connection | None = None

    async def open(self) -> None:
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(mode=0o600)  # SQLite gives its journal the same mode
            with anyio.CancelScope(shield=True):
                self._connection = await aiosqlite.connect(
                    self.path, timeout=30, isolation_level=None
                )
            ((version,),) = await self._run("PRAGMA user_version")
            if int(version) > FORMAT:
                raise ConfigError(f"{self.path} has format {version}: it needs a newer swatkit")
            if not version:
                await self._run(SCHEMA)
                await self._run(f"PRAGMA user_version = {FORMAT}")
            await self._run("PRAGMA synchronous = NORMAL")
            await self._run("PRAGMA secure_delete = ON")
        except (OSError, sqlite3.Error) as error:
            raise ConfigError(
                f"the cache {self.path} cannot be opened: {error}. "
                "Set SWATKIT_HOME to a writable folder, or delete the file if it is damaged."
            ) from None

    async def close(self) -> None:
        if self._connection:
            with anyio.CancelScope(shield=True):
                await self._connection.close()
                # Its thread ends just after it reports back; see it gone.
                self._connection._thread.join()

    async def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        marks = ",".join("?" * len(keys))
        rows = await self._run(f"SELECT key, answer FROM answers WHERE key IN ({marks})", keys)
        return {row[0]: row[1] for row in rows}

    async def put(self, service: str, answers: Mapping[bytes, bytes]) -> None:
        """A full disk costs the next run its requests, not this one its answers."""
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
        """For each service: its name, how many answers it has here, and their size in bytes."""
        return await self._run(
            "SELECT service, count(*), sum(length(answer)) FROM answers GROUP BY 1 ORDER BY 1"
        )

    async def clear(self, service: str | None) -> None:
        await self._run("DELETE FROM answers WHERE service = coalesce(?, service)", [service])
        await self._run("VACUUM")

    async def _run(self, statement: str, values: Sequence[object] = ()) -> list[sqlite3.Row]:
        assert self._connection
        return list(await self._connection.execute_fetchall(statement, values))
