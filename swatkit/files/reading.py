"""Users' files as bytes, text or lines, in flat memory."""

import codecs
import io
import lzma
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from swatkit.errors import ConfigError, InputError
from swatkit.files.inputs import note_input

LONGEST_LINE = 4_000_000  # characters
CHUNK = 2**16  # bytes read at a time
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Return text that cannot move a terminal's cursor or break a line."""
    return UNPRINTABLE.sub(" ", text)


class Skipped:
    """The lines that an import left out: how many for each reason, and where the first was."""

    def __init__(self) -> None:
        self.reasons: dict[str, tuple[int, str]] = {}

    def add(self, reason: str, path: Path, line: int | None, count: int = 1) -> None:
        """Count `count` lines of `path` as left out for `reason`, the first of them at `line`."""
        so_far, place = self.reasons.get(reason, (0, ""))
        place = place or display_name(path) + (f", line {line}" if line else "")
        self.reasons[reason] = so_far + count, place

    def lines(self) -> Iterator[str]:
        """Yield a message for each reason."""
        for reason, (count, place) in self.reasons.items():
            yield printable(f"Skipped {count:,}: {reason} (the first: {place})")


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """Yield the lines of what `read_text` reads. Raises InputError for one that is too long."""
    count, unfinished = 0, ""
    for text in read_text(path, encoding):
        lines = io.StringIO(unfinished + text, newline="\n").readlines()
        if len(lines[0]) > LONGEST_LINE:  # any other is shorter than a chunk
            place = f"{display_name(path)}, line {count + 1}"
            raise InputError(f"{place}: over {LONGEST_LINE:,} characters long")
        unfinished = "" if lines[-1].endswith("\n") else lines.pop()
        count += len(lines)
        yield from lines
    if unfinished:
        yield unfinished


def read_text(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """Yield a file's text in pieces, with every line ending as a line feed.

    The file may be compressed, and "-" is standard input. A byte-order mark overrules `encoding`.
    Raises InputError, naming the file, if it cannot be read or decoded.
    """
    import webencodings

    name = display_name(path)
    if path.suffix.lower() in WORKBOOKS:
        raise InputError(f"{name} is a workbook: save it as CSV, in UTF-8")
    try:
        codec = webencodings.Encoding(encoding, codecs.lookup(encoding))
    except LookupError:
        raise ConfigError(f"unknown encoding {encoding!r}") from None
    decoder = io.IncrementalNewlineDecoder(webencodings.IncrementalDecoder(codec, "strict"), True)
    try:
        with decompressed(path) as stream:
            while chunk := stream.read1(CHUNK):
                if text := decoder.decode(chunk):
                    yield text
        if text := decoder.decode(b"", final=True):
            yield text
    except UnicodeError:
        raise InputError(
            f"{name} is not {encoding} text: name its encoding with --encoding "
            "(or the `encoding` option), such as cp1252 or utf-16"
        ) from None


def display_name(path: Path) -> str:
    """Return what to call a file in a message."""
    return "standard input" if str(path) == "-" else str(path)


def format_suffix(path: Path) -> str:
    """Return ".csv" for "Terms.CSV" and for "terms.csv.gz"."""
    return (path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path).suffix.lower()


@contextmanager
def decompressed(path: Path) -> Iterator[io.BufferedIOBase]:
    """Open a file's bytes, unpacked if its name ends in .gz, .bz2 or .xz. Raises InputError."""
    opener = import_module(COMPRESSIONS.get(path.suffix.lower(), "io")).open
    note_input(path)
    try:
        is_input = str(path) == "-"
        with open(0, "rb", closefd=False) if is_input else opener(path, "rb") as stream:
            yield stream
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{display_name(path)}: {reason}") from None
