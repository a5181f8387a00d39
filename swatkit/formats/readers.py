"""Queries from marked lines, JSON Lines, CSV and SemEval XML."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import msgspec

from swatkit import files
from swatkit.errors import InputError
from swatkit.files.tables import find_header
from swatkit.formats.semeval import read_semeval
from swatkit.model.query import FIELDS, Query, Unreadable, read_query

COLUMNS = dict.fromkeys(FIELDS, ()) | {
    "text": ("sentence", "context"),
    "target": ("word", "target word"),
    "pos": ("part of speech",),
}
XML_START = re.compile(r"\s*<(\?xml|!DOCTYPE|!--|corpus|lexelt)", re.IGNORECASE)
JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')
Item = Query | Unreadable
Placed = tuple[int, Item]  # with its line number


def read_queries(
    path: str | Path, encoding: str = "utf-8", form: str | None = None
) -> Iterator[Item]:
    """Yield the queries in a file of marked lines, JSON Lines, CSV or SemEval XML.

    `form` is "text", "jsonl", "csv" or "xml", and is told from the file if not given. A record that
    cannot be read keeps its place, as Unreadable. Raises InputError if the file cannot be read.
    """
    return (item for _, item in read_placed(Path(path), encoding, form))


def read_placed(path: Path, encoding: str, form: str | None) -> Iterator[Placed]:
    """Like `read_queries`, with each one's line number."""
    name = files.display_name(path)
    lines = files.read_lines(path, encoding)
    for blanks, first in enumerate(lines):
        if first.strip():
            reader = READERS[form or _form(path, first)]
            yield from reader(chain(repeat("\n", blanks), [first], lines), name)


def _form(path: Path, first: str) -> str:
    suffix = files.format_suffix(path)
    if XML_START.match(first) or suffix == ".xml":
        return "xml"
    if JSON_START.match(first) or suffix in (".jsonl", ".ndjson", ".json"):
        return "jsonl"
    if suffix in (".csv", ".tsv") or find_header([first], COLUMNS, ["text"]):
        return "csv"
    return "text"


def _marked_lines(lines: Iterable[str], _: str) -> Iterator[Placed]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield number, Query(line.rstrip("\n"))


def _json_lines(lines: Iterable[str], name: str) -> Iterator[Placed]:
    has_begun = False
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        if not has_begun and (line.lstrip().startswith("[") or line.strip() == "{"):
            raise InputError(
                f"{name} is a JSON array or document: JSON Lines has one object on each line"
            )
        has_begun = True
        try:
            record = msgspec.json.decode(line, type=dict[str, Any])
        except RecursionError:
            yield number, Unreadable(None, "the JSON is nested too deeply")
        except msgspec.DecodeError as error:
            yield number, Unreadable(None, f"not a JSON object: {error}")
        else:
            yield number, query_from_json(record)


def _table(lines: Iterable[str], name: str) -> Iterator[Placed]:
    for number, row in files.read_table(lines, COLUMNS, ["text"], name):
        if isinstance(row, str):
            yield number, Unreadable(None, row)
        else:
            cells = {column: cell.strip() for column, cell in row.items()}
            yield number, read_query(cells | {"text": row.get("text", "")})


def query_from_json(record: dict[str, Any]) -> Item:
    """Return the query in a JSON object, whose keys may be in any letter case."""
    return read_query({key.strip().lower(): value for key, value in record.items()})


READERS: dict[str, Callable[[Iterable[str], str], Iterator[Placed]]] = {
    "text": _marked_lines,
    "jsonl": _json_lines,
    "csv": _table,
    "xml": read_semeval,
}
