"""How often translators chose each word, in the Europarl sample."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from swatkit.text import LANGUAGE_NAMES, TOKEN, normalise
from swatkit_resources import aligning
from training.lexicon.frequencies import lemma_of
from training.paths import CORPORA

LEAST_SHARED = 0.08
Dictionary = Mapping[str, set[str]]


class Link(NamedTuple):
    """An English word, where it stands in its sentence, and what it was translated as."""

    english: str
    translation: str
    sentence: str
    span: tuple[int, int]


def aligned(dictionary: Dictionary, to: str) -> tuple[list[Link], Counter[str]]:
    """The links, and the number of sentences that have each English lemma."""
    english, theirs = aligning.Side(), aligning.Side()
    places = []
    for line, one, other in _sentence_pairs(dictionary, to):
        english.add(one)
        theirs.add(other)
        places += [(line, span) for span in _spans(line)]
    ones, others = list(english.numbers), list(theirs.numbers)
    links = [
        Link(ones[english.words[i]], others[theirs.words[j]], *places[i])
        for run in aligning.links(english, theirs, dictionary)
        for i, j in zip(*run, strict=True)
    ]
    return links, Counter(dict(zip(ones, english.sentence_counts().tolist(), strict=True)))


def _sentence_pairs(dictionary: Dictionary, to: str) -> Iterator[tuple[str, list[str], list[str]]]:
    """The sample is not aligned: pair its sentences in order, by the words that they share."""
    for path in sorted((CORPORA / "europarl_raw" / "english").glob("*.en")):
        partner = path.parent.parent / LANGUAGE_NAMES[to] / f"{path.stem}.{to}"
        if not partner.exists():
            continue
        lines = list(map(normalise, path.read_text(encoding="utf-8").splitlines()))
        ones = [_lemmas(line, "en") for line in lines]
        others = [_lemmas(normalise(x), to) for x in partner.read_text("utf-8").splitlines()]
        holding: dict[str, list[int]] = {}
        for at, bag in enumerate(others):
            for word in set(bag):
                holding.setdefault(word, []).append(at)
        shared = np.zeros((len(ones), len(others)), np.float32)
        for at, bag in enumerate(ones):
            for word in dict.fromkeys(bag):
                rows = {r for s in {word, *dictionary.get(word, ())} for r in holding.get(s, ())}
                if rows:
                    shared[at, list(rows)] += np.log(len(others) / len(rows))
        shared /= np.add.outer([len(bag) for bag in ones], [len(bag) for bag in others]) + 4
        for at, partner_at in _in_order(shared - LEAST_SHARED):
            yield lines[at], ones[at], others[partner_at]


def _in_order(gains: np.ndarray) -> Iterator[tuple[int, int]]:
    """The rising run of cells with the greatest sum."""
    best = np.zeros((len(gains) + 1, gains.shape[1] + 1), np.float32)
    for row, its_gains in enumerate(gains):
        best[row + 1, 1:] = np.maximum(best[row, 1:], best[row, :-1] + its_gains)
        np.maximum.accumulate(best[row + 1], out=best[row + 1])
    row, column = gains.shape
    while row and column:
        if best[row, column] == best[row - 1, column]:
            row -= 1
        elif best[row, column] == best[row, column - 1]:
            column -= 1
        else:
            row, column = row - 1, column - 1
            yield row, column


def _spans(line: str) -> list[tuple[int, int]]:
    return [word.span() for word in TOKEN.finditer(line) if word[0].isalpha()]


def _lemmas(line: str, language: str) -> list[str]:
    words = (line[start:end] for start, end in _spans(line))
    # In German, the capital tells a noun from a verb.
    return [lemma_of(word if language == "de" else word.lower(), language) for word in words]
