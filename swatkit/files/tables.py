"""Tables as people and spreadsheets save them. No row is ever swallowed by another's quotes."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from swatkit.errors import InputError
from swatkit.files.reading import LONGEST_LINE

HEADER_WITHIN = 30  # lines that hold anything
DELIMITERS = ",;\t|"
LONGEST_CELL = 10_000  # lines
STRAY_QUOTE = "a cell with a quotation mark must be quoted, and the mark doubled"
MARKED = re.compile(r"\[.*\]|<head>", re.IGNORECASE)

Columns = Mapping[str, Sequence[str]]
NumberedLine = tuple[int, str]


class Header(NamedTuple):
    """A header's index among the lines, its delimiter, and the column that each cell names."""

    at: int
    delimiter: str
    names: list[str | None]


def read_table(
    lines: Iterable[str], columns: Columns, required: Sequence[str], name: str
) -> Iterator[tuple[int, dict[str, str] | str]]:
    """Yield each row with its line number: its non-empty cells by column, or what is wrong with it.

    `columns` gives the other headings that each column may have. The header is the first row that
    has the `required` ones, whatever its delimiter or letter case, and whatever stands above it.
    Raises InputError, with the file's `name`, if there is no such row.
    """
    numbered = enumerate(lines, 1)
    top = first_lines(numbered)
    header = find_header([line for _, line in top], columns, required)
    if header is None:
        raise InputError(f"{name}: no header row names the column {' and '.join(required)}")
    at, delimiter, names = header
    if repeated := [column for column in names if column and names.count(column) > 1]:
        raise InputError(f"{name}, line {top[at][0]}: two columns hold the {repeated[0]}")
    is_spaced = f"{delimiter} " in top[at][1]
    for number, row in read_rows(chain(top[at + 1 :], numbered), delimiter, len(names), is_spaced):
        if isinstance(row, str):
            yield number, row
        elif any(cell.strip() for cell in row[len(names) :]):
            yield number, f"more cells than columns: put text that has a {delimiter!r} in quotes"
        elif _named(row, columns) != names:
            cells = zip(names, row, strict=False)
            yield number, {column: cell for column, cell in cells if column and cell.strip()}


def first_lines(numbered: Iterator[NumberedLine]) -> list[NumberedLine]:
    """Take the lines among which a header may be, up to the end of a row."""
    top: list[NumberedLine] = []
    is_in_quotes = False
    for number, line in numbered:
        if is_in_quotes or line.strip(DELIMITERS + " \n"):
            top.append((number, line))
        is_in_quotes ^= line.count('"') % 2 == 1
        if len(top) == HEADER_WITHIN:
            break
    return top


def read_rows(
    lines: Iterable[NumberedLine], delimiter: str, width: int, is_spaced: bool = False
) -> Iterator[tuple[int, list[str] | str]]:
    """Yield each row that holds anything, with its line number: its cells, or what is wrong.

    `lines` come with their numbers. `width` is the number of columns, and `is_spaced` says that a
    space follows each delimiter. Between tabs, quotation marks that do not enclose a cell are text.
    """
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    source, unread = iter(lines), deque[NumberedLine]()

    def following(taken: list[NumberedLine]) -> Iterator[str]:
        yield taken[0][1]
        while len(taken) < LONGEST_CELL and (
            line := unread.popleft() if unread else next(source, None)
        ):
            taken.append(line)
            yield line[1]

    while first := (unread.popleft() if unread else next(source, None)):
        number, line = first
        if not line.strip():
            continue
        taken = [first]
        row: list[str] | str | None = _cells(following(taken), delimiter)
        if row is None or (
            taken[1:] and any(_holds_rows(cell, delimiter, width, is_spaced) for cell in row)
        ):
            unread.extendleft(reversed(taken[1:]))
            row = line.rstrip("\n").split("\t") if delimiter == "\t" else STRAY_QUOTE
        if isinstance(row, str) or any(cell.strip() for cell in row):
            yield number, row


def _cells(lines: Iterable[str], delimiter: str) -> list[str] | None:
    """The first row, or None if its quotation marks do not follow the rules of CSV."""
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=True)
    try:
        return next(rows)
    except csv.Error:
        return None


def _holds_rows(cell: str, delimiter: str, width: int, is_spaced: bool) -> bool:
    """Whether a cell of several lines is really several rows, between two stray quotation marks."""
    if "\n" not in cell:
        return False
    if sum(bool(MARKED.search(line)) for line in cell.split("\n")) > 1 and width == 1:
        return True
    # In prose, a space follows a comma, unless it is one of 1,000.
    prose = r"(?!)" if is_spaced or delimiter == "\t" else r"\s|$|(?<=\d.)\d{3}\b"
    return width > 1 and bool(re.search(rf"{re.escape(delimiter)}(?!{prose})", cell))


def find_header(lines: Sequence[str], columns: Columns, required: Sequence[str]) -> Header | None:
    """Return the line that names the most columns, among those that name the required ones."""
    found = []
    for at, line in enumerate(lines):
        for delimiter in DELIMITERS if len(line) < 10_000 else "":
            names = _named(_cells([line], delimiter) or (), columns)
            if set(required) <= set(names):
                found.append(Header(at, delimiter, names))
    return max(found, key=lambda header: len(set(header.names) - {None}), default=None)


def _named(cells: Sequence[str], columns: Columns) -> list[str | None]:
    headings = (
        " ".join(cell.lower().replace("_", " ").replace("-", " ").split()) for cell in cells
    )
    return [next((c for c in columns if h == c or h in columns[c]), None) for h in headings]
