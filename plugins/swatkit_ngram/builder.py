"""Add tallies up into a store. DuckDB does the grouping and sorting, on disk if need be."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import duckdb

from swatkit import InputError, SwatkitError
from swatkit.files import replacing
from swatkit_ngram.hashing import Keys
from swatkit_ngram.layout import TOO_LARGE, Counts, Header
from swatkit_ngram.tallies import Tally
from swatkit_ngram.writer import write_store

CHUNK = 1_000_000  # n-grams written at a time
SETTINGS: dict[str, Any] = {"memory_limit": "1GB", "force_compression": "uncompressed"}


def build_store(
    tallies: Iterable[Tally],
    path: Path,
    language: str,
    least_count: int = 1,
    report: Callable[[str], object] = lambda stage: None,
) -> Header:
    """N-grams of two or more words that occur less than `least_count` times are left out."""
    with (
        replacing(path) as scratch,
        duckdb.connect(scratch.with_name("counts.duckdb"), config=SETTINGS) as database,
    ):
        try:
            total, is_closed = _gather(database, tallies)
            report("sorting")
            size, large = _add_up(database, least_count)
            report("writing")
            chunks = _chunks(database, size)
            return write_store(scratch, language, size, large, total, chunks, is_closed)
        except duckdb.Error as error:
            raise SwatkitError(f"{path} could not be built: {error}") from None
        except RuntimeError as error:  # DuckDB's way to pass on a Ctrl-C
            raise error.__cause__ or error from None


def _gather(database: duckdb.DuckDBPyConnection, tallies: Iterable[Tally]) -> tuple[int, bool]:
    """Returns the number of tokens, and whether all came from text."""
    database.execute("SET enable_progress_bar = false")
    database.execute("CREATE TABLE seen (key UBIGINT, times DOUBLE, is_word BOOLEAN)")
    total, is_from_text = 0.0, True
    for tally in tallies:
        total += tally.times[tally.is_word].sum()
        is_from_text &= tally.is_from_text
        database.register("tally", dict(zip("abc", tally[:3], strict=True)))
        database.execute("INSERT INTO seen FROM tally")
    return round(total), is_from_text


def _add_up(database: duckdb.DuckDBPyConnection, least_count: int) -> tuple[int, int]:
    """Returns the number of n-grams, and of those with large counts."""
    database.execute(
        "CREATE TABLE summed AS SELECT key, greatest(round(sum(times)), 1)::UBIGINT AS total "
        "FROM seen GROUP BY key HAVING total >= ? OR bool_or(is_word)",
        [least_count],
    )
    database.execute("DROP TABLE seen")
    database.execute("CREATE TABLE counted AS FROM summed ORDER BY key")
    ((size, large),) = database.execute(
        f"SELECT count(*), count(*) FILTER (total >= {TOO_LARGE}) FROM counted"
    ).fetchall()
    if not size:
        raise InputError("the corpus has no words")
    return size, large


def _chunks(database: duckdb.DuckDBPyConnection, size: int) -> Iterator[tuple[Keys, Counts]]:
    statement = "SELECT key, total FROM counted WHERE rowid >= ? AND rowid < ?"
    for first in range(0, size, CHUNK):
        chunk: dict[str, Any] = database.execute(statement, [first, first + CHUNK]).fetchnumpy()
        yield chunk["key"], chunk["total"]
