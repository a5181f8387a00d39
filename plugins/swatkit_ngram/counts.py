"""The n-gram component: every window of every filler of a batch of gaps, in one lookup."""

import threading
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Self

import numpy as np

from swatkit import LONGEST_NGRAM, Gap, Limits, Match
from swatkit_ngram.hashing import POWERS, Keys, run_hash
from swatkit_ngram.respelling import respelt_matches
from swatkit_ngram.store import Store

DATA = Path(__file__).with_name("data")
REMEMBERED = 100_000  # fillers
# How many words each window takes from the left and from the right.
LEFT, RIGHT = np.array(
    [(left, right) for left in range(LONGEST_NGRAM) for right in range(LONGEST_NGRAM - left)]
).T
REACH = LONGEST_NGRAM - 1
PADDING = ("",) * REACH
# A word's factor in the hash of the nearest n words: a row for each word, a column for each n.
PLACE, TAKEN = np.ogrid[:REACH, :LONGEST_NGRAM]
LEFT_POWERS = POWERS[REACH - 1 - PLACE] * (REACH - PLACE <= TAKEN)
RIGHT_POWERS = POWERS[TAKEN - 1 - PLACE] * (PLACE < TAKEN)


class Counts:
    """Counts from the store at `path`, or from the shipped English and Spanish ones."""

    limits = Limits(batch_size=128, inline=True)

    def __init__(self, path: Path | None = None) -> None:
        self._stores = [Store(each) for each in ([path] if path else sorted(DATA.glob("*.ngrams")))]
        self._thread = threading.local()
        self.version = "+".join(f"{store.header.digest:08x}" for store in self._stores)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stores = []  # a mapped file closes with its last array

    def count_batch(self, gaps: Sequence[Gap]) -> list[list[Match]]:
        """For each gap, its fillers' n-grams that are in its language's store, with counts."""
        # One table for each thread, since `concurrency` may be raised.
        known = getattr(self._thread, "fillers", None)
        if known is None or len(known) > REMEMBERED:
            known = self._thread.fillers = Fillers()
        found: list[list[Match]] = [[] for _ in gaps]
        for store in self._stores:
            own = [at for at, gap in enumerate(gaps) if gap.language == store.header.language]
            if own := [at for at in own if gaps[at].fillers]:
                _add_matches(store, known, [gaps[at] for at in own], [found[at] for at in own])
            # A closed store was counted from text, in our own tokens.
            for at in () if store.header.is_closed else own:
                found[at] += respelt_matches(store, gaps[at])
        return found


class Fillers(dict[str, int]):
    """Numbers each filler, and keeps its words, their hash and their count under that number."""

    def __init__(self) -> None:
        self.words: list[tuple[str, ...]] = []
        self.table = np.zeros((2, 1024), np.uint64)

    def __missing__(self, text: str) -> int:
        number, words = len(self.words), tuple(text.split())
        if number == self.table.shape[1]:
            self.table = np.tile(self.table, 2)
        self.table[0, number], self.table[1, number] = run_hash(words), len(words)
        self.words.append(words)
        return self.setdefault(text, number)


def _context_hashes(gaps: list[Gap], known: Fillers) -> tuple[Keys, Keys]:
    """Of the nearest 0 to 4 words on each side. Those past the sentence's end are never used."""
    sides = ((PADDING + gap.before)[-REACH:] + (gap.after + PADDING)[:REACH] for gap in gaps)
    numbers = np.fromiter(map(known.__getitem__, chain.from_iterable(sides)), np.intp)
    words = known.table[0][numbers].reshape(-1, 2, REACH)
    return words[:, 0] @ LEFT_POWERS, words[:, 1] @ RIGHT_POWERS


def _add_matches(store: Store, known: Fillers, gaps: list[Gap], found: list[list[Match]]) -> None:
    texts = list(chain.from_iterable(gap.fillers for gap in gaps))
    numbers = np.fromiter(map(known.__getitem__, texts), np.intp, len(texts))
    hashes, sizes = known.table[0][numbers], known.table[1][numbers].astype(np.intp)
    powers = POWERS.take(sizes, mode="clip")
    owner = np.repeat(np.arange(len(gaps)), [len(gap.fillers) for gap in gaps])
    lefts, rights = _context_hashes(gaps, known)
    before, after, shortest = np.array([(len(g.before), len(g.after), g.shortest) for g in gaps]).T

    # In a closed store, a window reaches to a side only if the filler has met its neighbour there.
    reach = np.full((2, len(texts)), not store.header.is_closed)
    if store.header.is_closed:
        pairs = lefts[:, 1][owner] * powers + hashes, hashes * POWERS[1] + rights[:, 1][owner]
        reach.ravel()[store.find(np.concatenate(pairs))[0]] = True
    rows = np.flatnonzero(reach[0] | reach[1] | (sizes >= shortest[owner]))
    room = (before[owner] * reach[0])[rows, None], (after[owner] * reach[1])[rows, None]
    length = sizes[rows, None] + LEFT + RIGHT
    fits = (room[0] >= LEFT) & (room[1] >= RIGHT) & (sizes[rows, None] > 0)
    fits &= (length <= LONGEST_NGRAM) & (length >= shortest[owner[rows], None])

    places, windows = np.nonzero(fits)
    rows, left, right = rows[places], LEFT[windows], RIGHT[windows]
    owner = owner[rows]
    keys = (lefts[owner, left] * powers[rows] + hashes[rows]) * POWERS[right] + rights[owner, right]
    hits, counts = store.find(keys)
    columns = (each[hits].tolist() for each in (rows, numbers[rows], owner, left, right))
    for row, number, at, taken, added, count in zip(*columns, counts.tolist(), strict=True):
        gap = gaps[at]
        ngram = gap.before[len(gap.before) - taken :] + known.words[number] + gap.after[:added]
        found[at].append(Match(texts[row], ngram, count))
