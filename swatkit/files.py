"""Reading and writing users' files: errors that name the file, and no half-written output."""

import codecs
import csv
import io
import lzma
import os
import re
import secrets
import shutil
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from itertools import chain, islice
from pathlib import Path
from typing import IO

from swatkit.errors import ConfigError, InputError

__all__ = [
    "Skipped",
    "check_distinct",
    "decompressed",
    "format_suffix",
    "printable",
    "read_lines",
    "read_table",
    "replacing",
]

LONGEST_LINE = 4_000_000  # characters
HEADER_WITHIN = 30  # lines
DELIMITERS = ",;\t|"
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Text that cannot move a terminal's cursor or break a line."""
    return UNPRINTABLE.sub(" ", text)


class Skipped:
    """The lines that an import left out: how many for each reason, and where the first was."""

    def __init__(self) -> None:
        self.reasons: dict[str, tuple[int, str]] = {}

    def add(self, reason: str, path: Path, line: int | None, count: int = 1) -> None:
        so_far, place = self.reasons.get(reason, (0, ""))
        place = place or display_name(path) + (f", line {line}" if line else "")
        self.reasons[reason] = so_far + count, place

    def lines(self) -> Iterator[str]:
        for reason, (count, place) in self.reasons.items():
            yield printable(f"Skipped {count:,}: {reason} (the first: {place})")


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """The lines of a file, which may be compressed, or of standard input for "-"."""
    name = display_name(path)
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(f"{name} is a workbook: save it as CSV, in UTF-8")
    try:
        codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        with decompressed(path) as stream, io.TextIOWrapper(stream, codec) as text:
            for number, line in enumerate(iter(partial(text.readline, LONGEST_LINE + 1), ""), 1):
                if len(line) > LONGEST_LINE:
                    raise InputError(
                        f"{name}, line {number}: over {LONGEST_LINE:,} characters long"
                    )
                yield line
    except LookupError:
        raise ConfigError(f"unknown encoding {encoding!r}") from None
    except UnicodeError:
        raise InputError(
            f"{name} is not {encoding} text: name its encoding with --encoding "
            "(or the `encoding` option), such as cp1252 or utf-16"
        ) from None


def display_name(path: Path) -> str:
    return "standard input" if str(path) == "-" else str(path)


def format_suffix(path: Path) -> str:
    """ ".csv" for "Terms.CSV" and for "terms.csv.gz"."""
    return (path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path).suffix.lower()


@contextmanager
def decompressed(path: Path) -> Iterator[IO[bytes]]:
    """A file's bytes, unpacked if its name ends in .gz, .bz2 or .xz."""
    opener = import_module(COMPRESSIONS.get(path.suffix.lower(), "io")).open
    try:
        is_input = str(path) == "-"
        with open(0, "rb", closefd=False) if is_input else opener(path, "rb") as stream:
            yield stream
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{display_name(path)}: {reason}") from None


def read_table(
    lines: Iterable[str], columns: Mapping[str, Sequence[str]], required: Sequence[str], name: str
) -> Iterator[tuple[int, dict[str, str] | str]]:
    """Each row with its line number: its non-empty cells by column, or what is wrong with it.

    `columns` gives the headings that each column may have. The header is the first row that has
    the required ones, whatever its delimiter or letter case, and whatever stands above it.
    """
    lines = iter(lines)
    top = list(islice(lines, HEADER_WITHIN))
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    header = find_header(top, columns, required)
    if header is None:
        raise InputError(f"{name}: no header row names the column {' and '.join(required)}")
    at, delimiter, names = header
    if repeated := [column for column in names if column and names.count(column) > 1]:
        raise InputError(f"{name}, line {at + 1}: two columns hold the {repeated[0]}")
    rows = csv.reader(
        chain(top[at + 1 :], lines),
        delimiter=delimiter,
        skipinitialspace=delimiter != "\t",
        strict=True,
    )
    while True:
        number = at + 2 + rows.line_num
        try:
            row = next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            yield (
                number,
                f"{error}: a cell with a quotation mark must be quoted, and the mark doubled",
            )
            continue
        if any(cell.strip() for cell in row[len(names) :]):
            yield number, f"more cells than columns: put text that has a {delimiter!r} in quotes"
        elif any(cell.strip() for cell in row) and _named(row, columns) != names:
            yield (
                number,
                {n: cell for n, cell in zip(names, row, strict=False) if n and cell.strip()},
            )


def find_header(
    lines: Sequence[str], columns: Mapping[str, Sequence[str]], required: Sequence[str]
) -> tuple[int, str, list[str | None]] | None:
    """The header's index, its delimiter, and the column that each of its cells names."""
    found = []
    for at, line in enumerate(lines):
        for delimiter in DELIMITERS if len(line) < 10_000 else "":
            cells = next(
                csv.reader([line.rstrip("\n")], delimiter=delimiter, skipinitialspace=True), []
            )
            names = _named(cells, columns)
            if set(required) <= set(names):
                found.append((at, delimiter, names))
    return max(found, key=lambda header: len(set(header[2]) - {None}), default=None)


def _named(cells: Sequence[str], columns: Mapping[str, Sequence[str]]) -> list[str | None]:
    headings = (
        " ".join(cell.lower().replace("_", " ").replace("-", " ").split()) for cell in cells
    )
    return [next((c for c in columns if h == c or h in columns[c]), None) for h in headings]


def check_distinct(output: Path | None, inputs: Iterable[Path]) -> None:
    if output and output.is_file() and any(x.exists() and x.samefile(output) for x in inputs):
        raise InputError(f"{output} is also an input: choose another output")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file that takes the place of `path` if the block ends well."""
    if path.exists() and not path.is_file():
        yield path  # a device or a pipe is written to, not replaced
        return
    final = path.resolve()
    scratch = final.with_name(f".{final.name}.{secrets.token_hex(4)}.part")
    try:
        scratch.touch()
        if final.exists():
            shutil.copymode(final, scratch)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(final)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None
    finally:
        if scratch.exists():
            scratch.unlink()
