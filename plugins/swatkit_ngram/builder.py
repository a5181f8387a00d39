"""Count a corpus into a store. DuckDB does the grouping and sorting, on disk if need be."""

import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import duckdb
import numpy as np

from swatkit import LONGEST_NGRAM, InputError, SwatkitError
from swatkit.files import replacing
from swatkit.text import tokens
from swatkit_ngram.hashing import BASE, Keys, word_hash
from swatkit_ngram.store import TOO_LARGE, Counts, Header, write_store

CHUNK = 500_000  # words hashed, or n-grams written, at a time
MEMORY = "1GB"
BREAK = 0  # stands between lines, which no n-gram crosses


def build_store(lines: Iterable[str], path: Path, language: str, least_count: int = 1) -> Header:
    """N-grams of two or more words that occur less than `least_count` times are left out."""
    with (
        replacing(path) as scratch,
        tempfile.TemporaryDirectory(prefix=".swatkit-", dir=scratch.parent) as folder,
        duckdb.connect(Path(folder, "counts.duckdb"), config={"memory_limit": MEMORY}) as database,
    ):
        try:
            total = _count(database, lines, least_count)
            ((size, large),) = database.execute(
                f"SELECT count(*), count(*) FILTER (count >= {TOO_LARGE}) FROM counted"
            ).fetchall()
            return write_store(scratch, language, size, large, total, _chunks(database, size))
        except duckdb.Error as error:
            raise SwatkitError(f"{path} could not be built: {error}") from None


def _count(database: duckdb.DuckDBPyConnection, lines: Iterable[str], least_count: int) -> int:
    database.execute("SET enable_progress_bar = false")
    database.execute("CREATE TABLE seen (key UBIGINT, is_word BOOLEAN)")
    total = 0
    for words in _hashed(lines):
        total += int(np.count_nonzero(words))
        for n, keys in enumerate(_ngram_keys(words), 1):
            database.register("chunk", {"key": keys})
            database.execute(f"INSERT INTO seen SELECT key, {n == 1} FROM chunk")
    if not total:
        raise InputError("the corpus has no words")
    database.execute(
        "CREATE TABLE counted AS SELECT key, count(*)::UBIGINT AS count FROM seen "
        "GROUP BY key HAVING count >= ? OR bool_or(is_word) ORDER BY key",
        [least_count],
    )
    return total


def _hashed(lines: Iterable[str]) -> Iterator[Keys]:
    words: list[int] = []
    for line in lines:
        words += map(word_hash, tokens(line))
        words.append(BREAK)
        if len(words) >= CHUNK:
            yield np.array(words, np.uint64)
            words = []
    yield np.array(words, np.uint64)


def _ngram_keys(words: Keys) -> Iterator[Keys]:
    keys, is_whole = words, words != BREAK
    for n in range(1, LONGEST_NGRAM + 1):
        yield keys[is_whole]
        keys = keys[:-1] * np.uint64(BASE) + words[n:]
        is_whole = is_whole[:-1] & (words[n:] != BREAK)


def _chunks(database: duckdb.DuckDBPyConnection, size: int) -> Iterator[tuple[Keys, Counts]]:
    statement = "SELECT key, count FROM counted WHERE rowid >= ? AND rowid < ? ORDER BY key"
    for first in range(0, size, CHUNK):
        chunk: dict[str, Any] = database.execute(statement, [first, first + CHUNK]).fetchnumpy()
        yield chunk["key"], chunk["count"]
