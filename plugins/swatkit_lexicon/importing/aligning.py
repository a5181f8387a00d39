"""Word alignment by competitive linking: in each sentence pair, the likeliest link is made first.

A link is likelier the more often its words occur together (their Dice coefficient), if a
dictionary lists it, and the more alike their places in the two sentences are.
"""

from array import array
from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np
import numpy.typing as npt

Numbers = npt.NDArray[np.int64]
CELLS = 2_000_000  # word pairs weighed at a time
LISTED, DISTANCE, LEAST = 0.3, 0.4, 0.14
RARITY = 4  # added to the counts, so that two rare words do not look made for each other


class Side:
    """One language's sentences, with each word as a number."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.words = array("i")
        self.is_first = array("b")  # of its kind in its sentence
        self.starts = array("q", [0])

    def add(self, sentence: Sequence[str]) -> None:
        """Append a sentence, numbering the words that are new."""
        first = {word: at for at, word in reversed(list(enumerate(sentence)))}
        self.words.extend(self.numbers.setdefault(word, len(self.numbers)) for word in sentence)
        self.is_first.extend(first[word] == at for at, word in enumerate(sentence))
        self.starts.append(len(self.words))

    def sentence_counts(self) -> Numbers:
        """For each word's number, how many sentences have the word."""
        return np.bincount(np.asarray(self.words)[np.asarray(self.is_first, bool)])


def links(
    source: Side, target: Side, dictionary: Mapping[str, Collection[str]]
) -> Iterator[tuple[Numbers, Numbers]]:
    """Runs of linked words, each as its index in its side's `words`."""
    ones, others = np.asarray(source.words), np.asarray(target.words)
    one_counts, other_counts = source.sentence_counts(), target.sentence_counts()
    pairs, together = _cooccurrences(source, target)
    known = [
        number << 32 | target.numbers[other]
        for word, number in source.numbers.items()
        for other in dictionary.get(word, ())
        if other in target.numbers
    ]
    worth = 2 * together / (one_counts[pairs >> 32] + other_counts[pairs & 0xFFFFFFFF] + RARITY)
    worth += LISTED * np.isin(pairs, known)
    pairs, worth = pairs[worth > LEAST], worth[worth > LEAST]
    for i, j, distance in _cells(source, target) if len(pairs) else ():
        keys = _keys(ones[i], others[j])
        at = np.searchsorted(pairs, keys).clip(max=len(pairs) - 1)
        scores = np.where(pairs[at] == keys, worth[at], 0) - DISTANCE * distance
        likely = np.flatnonzero(scores > LEAST)
        likely = likely[np.argsort(-scores[likely], kind="stable")]
        yield from _competed(i[likely], j[likely])


def _keys(ones: npt.NDArray[np.int32], others: npt.NDArray[np.int32]) -> Numbers:
    return np.asarray(ones.astype(np.int64) << 32 | others)


def _cells(
    source: Side, target: Side
) -> Iterator[tuple[Numbers, Numbers, npt.NDArray[np.float64]]]:
    """Every pair of words that share a sentence pair, and how far apart they stand, from 0 to 1."""
    one_starts, other_starts = np.asarray(source.starts), np.asarray(target.starts)
    heights, widths = np.diff(one_starts), np.diff(other_starts)
    sizes = heights * widths
    cuts = np.flatnonzero(np.diff(np.cumsum(sizes) // CELLS)) + 1
    for run in np.split(np.arange(len(sizes)), cuts):
        owner = np.repeat(run, sizes[run])
        place = np.arange(len(owner)) - np.repeat(np.cumsum(sizes[run]) - sizes[run], sizes[run])
        row, column = np.divmod(place, widths[owner])
        distance = np.abs(row / heights[owner] - column / widths[owner])
        yield one_starts[owner] + row, other_starts[owner] + column, distance


def _cooccurrences(source: Side, target: Side) -> tuple[Numbers, Numbers]:
    """Each pair of words, and the number of sentence pairs that have both."""
    ones, others = np.asarray(source.words), np.asarray(target.words)
    one_first, other_first = np.asarray(source.is_first, bool), np.asarray(target.is_first, bool)
    tallies: list[tuple[Numbers, Numbers]] = []
    for i, j, _ in _cells(source, target):
        once = one_first[i] & other_first[j]
        tallies.append(np.unique(_keys(ones[i[once]], others[j[once]]), return_counts=True))
        # Merging only tallies of like size keeps the whole at n log n.
        while len(tallies) > 1 and len(tallies[-2][0]) < 2 * len(tallies[-1][0]):
            tallies[-2:] = [_merged(tallies[-2:])]
    return _merged(tallies)


def _merged(tallies: Sequence[tuple[Numbers, Numbers]]) -> tuple[Numbers, Numbers]:
    keys, counts = map(np.concatenate, zip(*tallies, strict=True))
    order = np.argsort(keys, kind="stable")
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    return keys[order[starts]], np.add.reduceat(counts[order], starts)


def _competed(i: Numbers, j: Numbers) -> Iterator[tuple[Numbers, Numbers]]:
    """Given links from best to worst: one that is the best left for both its words wins."""
    while len(i):
        won = np.intersect1d(np.unique(i, return_index=True)[1], np.unique(j, return_index=True)[1])
        yield i[won], j[won]
        free = ~(np.isin(i, i[won]) | np.isin(j, j[won]))
        i, j = i[free], j[free]
