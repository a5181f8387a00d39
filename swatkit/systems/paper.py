"""The algorithms of the SWAT paper (Wicentowski, Kelly and Lee, 2010), by section.

Wherever the paper leaves a tie, it goes to whichever came first.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle, islice, takewhile
from operator import attrgetter
from typing import NamedTuple

OOT = 10


class Triple(NamedTuple):
    """A substitute, the length of an n-gram that holds it, and that n-gram's frequency."""

    word: str
    n: int
    f: int


def ranked(triples: Iterable[tuple[str, int, int]]) -> list[Triple]:
    """3.1 and 3.2.2: sum the triples that share a word and an n; sort by n, then by f."""
    totals: dict[tuple[str, int], int] = defaultdict(int)
    for word, n, f in triples:
        totals[word, n] += f
    merged = [Triple(word, n, f) for (word, n), f in totals.items() if f > 0]
    return sorted(merged, key=attrgetter("n", "f"), reverse=True)


def coherence(occurrences: Iterable[tuple[str, int, int]]) -> list[Triple]:
    """3.1: rank substitutes by the n-grams, 2 <= n <= 5, that they form with their context."""
    return ranked((e, n, f) for e, n, f in occurrences if 2 <= n <= 5)


def transfer(english: Iterable[Triple], dictionary: Mapping[str, Iterable[str]]) -> list[Triple]:
    """3.2.2: give each English triple's n and f to every translation of its word."""
    return ranked((s, n, f) for e, n, f in english for s in dictionary[e])


def only_direct(triples: Iterable[Triple], translations: Sequence[str]) -> list[Triple]:
    """3.2.2: keep the translations of the target itself. Ties take the dictionary's order."""
    place = {word: at for at, word in enumerate(translations)}
    kept = [triple for triple in triples if triple.word in place]
    return sorted(kept, key=lambda triple: (-triple.n, -triple.f, place[triple.word]))


def by_frequency(translations: Iterable[str], unigrams: Mapping[str, int]) -> list[str]:
    """3.2.3 and 3.3.2: the back-off, and the order of the DICTCORP baseline."""
    return sorted(translations, key=lambda word: -unigrams.get(word, 0))


def hedged_best(triples: Sequence[Triple]) -> list[str]:
    """Figure 1: the top triple, and those with its n and at least 75% of its f."""
    top = triples[0]
    close = takewhile(lambda triple: triple.n == top.n and triple.f >= 0.75 * top.f, triples)
    return [triple.word for triple in close]


def keeping(answers: Sequence[str], aligned: str) -> list[str]:
    """3.3.3: the first ten, or nine and the aligned word if it would be left out."""
    first = list(answers[:OOT])
    return first if aligned in first else [*first[: OOT - 1], aligned]


def filled(answers: Sequence[str], size: int = OOT) -> list[str]:
    """3.4: append the list to itself until it has ten answers."""
    return list(islice(cycle(answers), size))


def nearest(places: Iterable[int], length: int, place: int, source_length: int) -> int | None:
    """3.3.2: of several matches, the one in the most similar position, relative to length."""
    wanted = (place + 0.5) / source_length
    return min(places, key=lambda at: abs((at + 0.5) / length - wanted), default=None)
