"""Turn lines of text, or of counts, into arrays of keys."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from swatkit import LONGEST_NGRAM
from swatkit.files import Skipped
from swatkit.text import tokens
from swatkit_ngram.hashing import BASE, POWERS, Keys, run_hash, word_hash
from swatkit_ngram.sources import Source

CHUNK = 500_000  # words of text
LINES = 100_000  # of counts
REMEMBERED = 1_000_000  # distinct words
BREAK = 0  # stands between lines, which no n-gram crosses
MARKERS = frozenset(("<s>", "</s>", "<unk>", "-pau-", "_start_", "_end_"))
NUMBER = re.compile(r"\d{1,18}(?:\.\d*)?(?:[eE][-+]?0?\d)?|\d(?:\.\d*)?[eE][-+]?1[0-7]")


class Tally(NamedTuple):
    """Keys, which may repeat, each with its count and whether it is a single word."""

    key: Keys
    times: npt.NDArray[np.float64]
    is_word: npt.NDArray[np.bool_]
    is_from_text: bool = False


def tally_text(lines: Iterable[str]) -> Iterator[Tally]:
    """Tallies of the n-grams in the lines: one for each length in each chunk of text."""
    for words in _hashed(lines):
        keys, is_whole = words, words != BREAK
        for n in range(1, LONGEST_NGRAM + 1):
            whole = keys[is_whole]
            yield Tally(whole, np.ones(len(whole)), np.full(len(whole), n == 1), True)
            keys = keys[:-1] * np.uint64(BASE) + words[n:]
            is_whole = is_whole[:-1] & (words[n:] != BREAK)


def _hashed(lines: Iterable[str]) -> Iterator[Keys]:
    words: list[int] = []
    for line in lines:
        words += map(word_hash, tokens(line))
        words.append(BREAK)
        if len(words) >= CHUNK:
            yield np.array(words, np.uint64)
            words = []
    yield np.array(words, np.uint64)


class Cells(dict[str, int]):
    """Numbers each distinct cell of a count file, and works out once what it stands for.

    Another tokeniser's word may be several of ours, as "don't" is. Row 0 is the end of a line.
    """

    ROW = np.dtype([("hash", "u8"), ("value", "f8"), ("size", "i4"), ("is_marker", "?")])

    def __init__(self) -> None:
        self["\0"] = 0
        self._rows = np.zeros(1, self.ROW)
        self._new: list[tuple[int, float, int, bool]] = []

    def __missing__(self, cell: str) -> int:
        words = tokens(cell)
        value = float(cell) if NUMBER.fullmatch(cell) else np.nan
        self._new.append((run_hash(words), value, len(words), cell.lower() in MARKERS))
        return self.setdefault(cell, len(self))

    def read(self, lines: list[str]) -> tuple[npt.NDArray[np.intp], npt.NDArray[np.void]]:
        """Each cell's number, and the table that the numbers index."""
        text = "".join(lines).replace("\0", " ").removesuffix("\n").replace("\n", " \0 ")
        cells = f"{text} \0".split()
        numbers = np.fromiter(map(self.__getitem__, cells), np.intp, len(cells))
        if self._new:
            self._rows = np.concatenate([self._rows, np.array(self._new, self.ROW)])
            self._new = []
        return numbers, self._rows


class CountReader:
    """Reads files of n-grams and their counts, and notes the lines that it skips."""

    def __init__(self, skipped: Skipped) -> None:
        self._skipped = skipped
        self._cells = Cells()

    def tally(self, source: Source) -> Iterator[Tally]:
        """A tally of the good lines in each batch of the source's lines."""
        first_line = 1
        while lines := list(islice(source.lines, LINES)):
            if len(self._cells) > REMEMBERED:
                self._cells = Cells()
            tally, faults = _parsed(*self._cells.read(lines))
            for reason, is_so in faults.items():
                if len(found := np.flatnonzero(is_so)):
                    # Google's lines have been merged by now, and have lost their numbers.
                    line = None if source.format == "google-books" else first_line + int(found[0])
                    self._skipped.add(reason, source.path, line, len(found))
            first_line += len(lines)
            yield tally


def _parsed(
    numbers: npt.NDArray[np.intp], table: npt.NDArray[np.void]
) -> tuple[Tally, dict[str, npt.NDArray[np.bool_]]]:
    """The good lines' keys, and which lines have which fault."""
    ends = np.flatnonzero(numbers == 0)
    starts = np.append(0, ends[:-1] + 1)
    widths = ends - starts - 1  # without the count
    counts = table["value"][numbers[ends - 1]]
    keys, sizes = np.zeros(len(ends), np.uint64), np.zeros(len(ends), np.int64)
    has_marker = np.zeros(len(ends), bool)
    for place in range(min(widths.max(), LONGEST_NGRAM)):
        word = table.take(np.where(place < widths, numbers.take(starts + place, mode="clip"), 0))
        keys = keys * POWERS.take(word["size"], mode="clip") + word["hash"]
        sizes += word["size"]
        has_marker |= word["is_marker"]
    is_good = widths >= 0  # an empty line is no fault
    faults = {
        "not an n-gram and its count": (sizes == 0) | np.isnan(counts),
        "a sentence marker or an unknown word": has_marker,
        f"over {LONGEST_NGRAM} tokens": np.maximum(sizes, widths) > LONGEST_NGRAM,
        "a count of zero": counts == 0,
    }
    for is_so in faults.values():
        is_so &= is_good
        is_good &= ~is_so
    return Tally(keys[is_good], counts[is_good], sizes[is_good] == 1), faults
