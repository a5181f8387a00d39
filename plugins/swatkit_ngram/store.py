"""Look keys up in a store."""

import mmap
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import numpy.typing as npt

from swatkit import ConfigError
from swatkit.files import note_input
from swatkit_ngram.hashing import Keys
from swatkit_ngram.layout import BLOCK_BITS, HEADER_SIZE, TOO_LARGE, Counts, Header

CHECKED_AT_OPENING = 256  # blocks, spread over the file: all of a store of a million n-grams
Rows = npt.NDArray[np.intp]


class Store:
    """Opens in constant time. Each block is checked when it is first read."""

    def __init__(self, path: Path) -> None:
        self._path = path
        note_input(path)
        try:
            with path.open("rb") as file:
                self.header = Header.read(file.read(HEADER_SIZE), path)
                mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        except OSError as error:
            raise ConfigError(f"{path}: {error.strerror}") from None
        if len(mapped) != (size := self.header.layout()[1]):
            raise ConfigError(f"{path} is truncated or damaged: {len(mapped)} bytes, not {size}")
        self._arrays = self.header.arrays(mapped)
        self._is_checked = np.zeros(self.header.blocks, bool)
        self._unchecked = self.header.blocks
        self.verify(range(0, self._unchecked, self._unchecked // CHECKED_AT_OPENING or 1))

    def verify(self, blocks: Iterable[int]) -> None:
        """Check these blocks against their checksums. A damaged one is an error."""
        for block in blocks:
            if self._arrays.checksum(block) != self._arrays.checksums[block]:
                raise ConfigError(f"{self._path} is damaged: block {block} fails its checksum")
            self._is_checked[block] = True
        self._unchecked = len(self._is_checked) - int(np.count_nonzero(self._is_checked))

    def find(self, keys: Keys) -> tuple[Rows, Counts]:
        """Which of the keys are there, in order, and their counts."""
        buckets, wanted = self.header.split(keys)
        if self._unchecked:
            blocks = buckets >> BLOCK_BITS
            if len(unread := blocks[~self._is_checked[blocks]]):
                self.verify(np.unique(unread).tolist())
        starts, fingerprints = self._arrays[:2]
        rows, ends = starts.take(buckets).astype(np.intp), starts[1:].take(buckets)
        # A bucket is sorted: step forward by 4, 2 and 1 while that stays short of the key.
        last = ends.astype(np.intp) - 1
        for step in 4, 2, 1:
            ahead = np.minimum(rows + (step - 1), last)
            rows += (fingerprints.take(ahead, mode="wrap") < wanted) * step
        seen = fingerprints.take(rows, mode="clip")
        longer = np.flatnonzero((seen < wanted) & (rows < last))
        while len(longer):
            rows[longer] += 1
            seen[longer] = fingerprints[rows[longer]]
            longer = longer[(seen[longer] < wanted[longer]) & (rows[longer] < last[longer])]
        hits = np.flatnonzero((seen == wanted) & (rows <= last))
        return hits, self._counts_at(rows[hits])

    def _counts_at(self, rows: Rows) -> Counts:
        counts = self._arrays.counts[rows].astype(np.uint64)
        large = counts == TOO_LARGE
        places = np.searchsorted(self._arrays.large_rows, rows[large].astype(np.uint64))
        counts[large] = self._arrays.large_counts[places]
        return np.asarray(counts)
