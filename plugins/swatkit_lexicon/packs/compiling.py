"""The one compiler: links from any source go in, and a pack comes out."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path

import msgspec

from swatkit import InputError
from swatkit.files import replacing
from swatkit_lexicon.packs.layout import CHECKSUM, FORMAT, LINK, SCHEMA, About, Link, Term, checksum
from swatkit_lexicon.storage import new_database, packed

# Links are added up on disk, so a source may be larger than memory.
GATHERING = """
CREATE TABLE links (key, term, weight, english, PRIMARY KEY (key, term)) WITHOUT ROWID;
"""
ADD = (
    "INSERT INTO links VALUES (?, ?, ?, ?) "
    "ON CONFLICT DO UPDATE SET weight = weight + excluded.weight"
)
MOST_BACKWARDS = 8


def compile_pack(path: Path, about: About, links: Iterable[Link]) -> About:
    """Write a pack whole or not at all, and return `about` with its size and digest.

    Raises InputError if there are no links.
    """
    with replacing(path) as scratch:
        with new_database(scratch, FORMAT, SCHEMA + GATHERING) as database:
            numbers: dict[Term, int] = {}
            database.executemany(
                ADD,
                (
                    (key, numbers.setdefault(term, len(numbers)), weight, english)
                    for key, term, weight, english in links
                ),
            )
            if not numbers:
                raise InputError(
                    f"found no pairs of {about.language} and {about.other_language} words"
                )
            about = _write_tables(database, about, list(numbers))
            database.execute("DROP TABLE links")
        total = checksum(scratch, scratch.stat().st_size)
        with scratch.open("ab") as file:
            file.write(CHECKSUM.pack(total))
    return about


def _write_tables(database: sqlite3.Connection, about: About, terms: list[Term]) -> About:
    lines = "\n".join(term.to_line() for term in terms)
    digest = hashlib.sha256(msgspec.json.encode([about, lines]))

    def entries() -> Iterator[tuple[str, bytes]]:
        rows = database.execute("SELECT key, term, weight FROM links")
        for key, own in groupby(rows, itemgetter(0)):
            best_first = sorted(own, key=itemgetter(2), reverse=True)
            links = b"".join(LINK.pack(term, packed(weight)) for _, term, weight in best_first)
            digest.update(key.encode() + links)
            yield key, links

    database.execute("INSERT INTO terms VALUES (?)", [lines])
    database.executemany("INSERT INTO entries VALUES (?, ?)", entries())
    database.create_function("text_of", 1, lambda number: terms[number].text, deterministic=True)
    pairs = database.execute(
        "SELECT text_of(term), english FROM links WHERE english IS NOT NULL "
        "GROUP BY 1, 2 ORDER BY 1, sum(weight) DESC"
    )
    database.executemany(
        "INSERT INTO backwards VALUES (?, ?)",
        (
            (word, "\n".join(english for _, english in islice(own, MOST_BACKWARDS)))
            for word, own in groupby(pairs, itemgetter(0))
        ),
    )
    ((size,),) = database.execute(
        "SELECT count(*) FROM links WHERE english IS NOT NULL OR ?", [about.role == "thesaurus"]
    )
    about = msgspec.structs.replace(about, size=size, digest=digest.hexdigest()[:8])
    database.execute("INSERT INTO about VALUES (?)", [msgspec.json.encode(about)])
    return about
