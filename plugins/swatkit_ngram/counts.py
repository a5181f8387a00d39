"""The n-gram component: every window of every filler of a batch of gaps, in one lookup."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Self

import numpy as np

from swatkit import LONGEST_NGRAM, Gap, Match
from swatkit_ngram.hashing import BASE, MASK, POWERS, run_hash, word_hash
from swatkit_ngram.store import Store

DATA = Path(__file__).with_name("data")
# How many words each window takes from the left and from the right.
LEFT, RIGHT = np.array(
    [(left, right) for left in range(LONGEST_NGRAM) for right in range(LONGEST_NGRAM - left)]
).T


class Counts:
    """Counts from the store at `path`, or from the shipped English and Spanish ones."""

    def __init__(self, path: Path | None = None) -> None:
        self._stores = [Store(each) for each in ([path] if path else sorted(DATA.glob("*.ngrams")))]
        self.version = "+".join(f"{store.header.digest:08x}" for store in self._stores)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stores = []  # a mapped file closes with its last array

    def count_batch(self, gaps: Sequence[Gap]) -> list[list[Match]]:
        found: list[list[Match]] = [[] for _ in gaps]
        for store in self._stores:
            own = [at for at, gap in enumerate(gaps) if gap.language == store.header.language]
            if own := [at for at in own if gaps[at].fillers]:
                _add_matches(store, [gaps[at] for at in own], [found[at] for at in own])
        return found


@lru_cache(2**16)
def _filler(text: str) -> tuple[tuple[str, ...], int]:
    words = tuple(text.split())
    return words, run_hash(words)


def _context_hashes(gap: Gap) -> tuple[list[int], list[int]]:
    """Of the nearest 0 to 4 words on each side. Those past the sentence's end are never used."""
    lefts, rights = [0] * LONGEST_NGRAM, [0] * LONGEST_NGRAM
    for n, word in enumerate(gap.before[:-LONGEST_NGRAM:-1]):
        lefts[n + 1] = (word_hash(word) * BASE**n + lefts[n]) & MASK
    for n, word in enumerate(gap.after[: LONGEST_NGRAM - 1]):
        rights[n + 1] = (rights[n] * BASE + word_hash(word)) & MASK
    return lefts, rights


def _add_matches(store: Store, gaps: list[Gap], found: list[list[Match]]) -> None:
    texts = [text for gap in gaps for text in gap.fillers]
    fillers, hashes = zip(*map(_filler, texts), strict=True)
    sizes = np.fromiter(map(len, fillers), np.intp)
    owner = np.repeat(np.arange(len(gaps)), [len(gap.fillers) for gap in gaps])
    lefts, rights = zip(*map(_context_hashes, gaps), strict=True)
    before, after, shortest = np.array([(len(g.before), len(g.after), g.shortest) for g in gaps]).T

    length = sizes[:, None] + LEFT + RIGHT
    fits = ((before[:, None] >= LEFT) & (after[:, None] >= RIGHT))[owner]
    fits &= (length <= LONGEST_NGRAM) & (length >= shortest[owner, None]) & (sizes[:, None] > 0)
    keys = (
        np.array(lefts, np.uint64)[:, LEFT][owner] * POWERS[np.minimum(sizes, LONGEST_NGRAM), None]
    )
    keys = (keys + np.array(hashes, np.uint64)[:, None]) * POWERS[RIGHT]
    keys += np.array(rights, np.uint64)[:, RIGHT][owner]

    cells = np.flatnonzero(fits)
    hits, counts = store.find(keys.ravel()[cells])
    rows, windows = np.divmod(cells[hits], len(LEFT))
    columns = (rows, owner[rows], LEFT[windows], RIGHT[windows], counts)
    for row, at, left, right, count in zip(*(column.tolist() for column in columns), strict=True):
        gap = gaps[at]
        ngram = gap.before[len(gap.before) - left :] + fillers[row] + gap.after[:right]
        found[at].append(Match(texts[row], ngram, count))
