"""Merge what installed lexicons say of a headword into its record."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from swatkit_lexicon.imported import Kind, Link
from swatkit_lexicon.record import Floats, Record, affinity, priors_of, shares
from swatkit_lexicon.storage import SIGNALS


class Trust(NamedTuple):
    """For each Kind of link: the share of a sense that it claims, and its word's gain in all."""

    claim: Floats
    favour: Floats


FIRST_OPINION = Trust(np.array([0.4, 0.1, 2, 0.005]), np.array([0.25, 0.6, 0.6, 0]))
# Where the shipped record draws on a dictionary already, another mostly confirms its words.
SECOND_OPINION = Trust(np.array([0.005, 0.002, 0.1, 0.0002]), np.array([0.6, 0.6, 0.5, 0]))
DIRECT = 0.9  # the weight of a dictionary's first equivalent, nearly
UNPLACED = 0.15  # what a link for no sense in particular counts in each


def enriched(
    record: Record | None,
    links: Sequence[Link],
    senses: Mapping[int, float],
    zipf_of: Callable[[str], float],
    trust: Trust,
) -> Record:
    known = record.lemmas if record else ()
    lemmas = list(dict.fromkeys([*known, *(link.other for link in links)]))
    columns = {lemma: at for at, lemma in enumerate(lemmas)}
    rows = {sense: at for at, sense in enumerate(senses)}
    overall = np.zeros((len(Kind), len(lemmas)))
    placed = np.zeros((len(Kind), len(rows), len(lemmas)))
    for link in links:
        if not link.synset:
            overall[link.kind, columns[link.other]] += link.weight
        elif link.synset in rows:
            placed[link.kind, rows[link.synset], columns[link.other]] += link.weight

    weights, is_direct = np.zeros(len(lemmas)), np.zeros(len(lemmas), bool)
    by_sense, signals = np.zeros(placed.shape[1:]), np.zeros((len(SIGNALS), len(lemmas)))
    zipf = np.array([*(record.zipf if record else ()), *map(zipf_of, lemmas[len(known) :])])
    if record:
        old = slice(len(known))
        weights[old], by_sense[:, old], signals[:, old] = (
            record.weights,
            record.by_sense,
            record.signals,
        )
        is_direct[old] = record.is_direct
    is_direct |= overall[Kind.LISTED] + overall[Kind.REVERSED] > DIRECT if record else True
    # A link for no sense in particular goes mostly where the word already belongs.
    home = (by_sense + 0.01) / (by_sense.max(0, initial=0) + 0.01)
    unplaced = np.maximum(overall - placed.sum(1), 0)[:, None] * home * UNPLACED
    claims = np.tensordot(trust.claim, placed + unplaced, 1) * affinity(zipf)
    favour = np.exp(trust.favour @ np.sqrt(np.minimum(overall, 4)))
    by_sense = shares((by_sense + claims) * favour)
    weights = shares((weights + UNPLACED * trust.claim @ overall * affinity(zipf)) * favour)
    if rows:
        weights = (weights + priors_of(senses) @ by_sense) / 2
    return Record.ordered(lemmas, weights, is_direct, zipf, signals, by_sense)
