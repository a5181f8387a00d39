"""Find the English column and the other in a table that may have no header, or more columns."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from swatkit import InputError
from swatkit.files import read_lines, read_rows
from swatkit.text import LANGUAGE_NAMES
from swatkit_lexicon.english.tables import English

SAMPLE = 200  # lines
DELIMITERS = "\t;,|"
WORD = re.compile(r"[^\W\d_]+")
CLEARLY = 0.15  # by how much more of its words one column must be English, to overrule the order
HEADINGS = frozenset(
    "source target word words term terms translation text sentence id eng".split()
).union(LANGUAGE_NAMES, LANGUAGE_NAMES.values())
Row = tuple[int, list[str] | str]


class Table(NamedTuple):
    """A file's rows below any header, and the places of its two columns of text."""

    rows: Iterator[Row]
    sample: list[list[str]]
    columns: tuple[int, int]

    def has_sentences(self) -> bool:
        """Return whether its rows are sentences, and not words or short phrases."""
        cells = [row[self.columns[0]] for row in self.sample]
        long = sum(
            len(cell.split()) > 3 or cell.rstrip().endswith((".", "?", "!")) for cell in cells
        )
        return long > len(cells) / 3


def open_table(path: Path, encoding: str) -> Table:
    """Return the table. Raises InputError if no delimiter gives it two columns of text."""
    lines = ((n, line) for n, line in enumerate(read_lines(path, encoding), 1) if line.strip())
    top = list(islice(lines, SAMPLE))
    for delimiter in DELIMITERS:
        rows = [row for _, row in read_rows(top, delimiter, 2) if isinstance(row, list)]
        texts = [[at for at, cell in enumerate(row) if _is_text(cell)] for row in rows]
        usual = max(texts, key=texts.count, default=[])
        sample = [row for row, own in zip(rows, texts, strict=True) if set(usual[:2]) <= set(own)]
        if len(usual) >= 2 and len(sample) >= 0.6 * len(rows):
            columns = usual[0], usual[1]
            below = (
                (number, row)
                for number, row in read_rows(chain(top, lines), delimiter, max(map(len, sample)))
                if number > top[-1][0] or not _is_header(row, columns, row == sample[0])
            )
            return Table(below, sample, columns)
    raise InputError(f"{path} has no two columns of text, between tabs, commas or semicolons")


def _is_text(cell: str) -> bool:
    """Not an id, a number or a date."""
    return bool(WORD.search(cell)) and not re.fullmatch(r"\S*\d\S*", cell.strip())


def _is_header(row: list[str] | str, columns: tuple[int, int], is_first: bool) -> bool:
    if isinstance(row, str) or not is_first:
        return False
    names = [re.split("[-_ ]", row[at].strip().lower())[0] for at in columns]
    return all(name in HEADINGS for name in names) or bool({"en", "english"} & set(names))


def is_english_second(firsts: Sequence[str], seconds: Sequence[str]) -> bool | None:
    """Return whether the English texts are the second ones, or None if their words do not say."""
    lead = english_share(seconds) - english_share(firsts)
    return None if abs(lead) < CLEARLY else lead > 0


def english_share(texts: Sequence[str]) -> float:
    """Return the share of the texts' words that English has."""
    words = [word for text in texts for word in WORD.findall(text[:500].lower())]
    with English() as english:
        return sum(bool(english.forms(word)) for word in words) / (len(words) or 1)
