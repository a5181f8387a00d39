"""Merge what installed lexicons say of a headword into its record."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from swatkit_lexicon.imported import Kind, Link
from swatkit_lexicon.record import Record, affinity, priors_of, shares
from swatkit_lexicon.storage import SIGNALS

# By kind: the share of a sense that a link claims, and how far it favours the word in every sense.
CLAIM = np.array([0.4, 0.2, 1.0, 0.005])
FAVOUR = np.array([0.15, 0.35, 0.6, 0.0])
DIRECT = 0.9
SECOND_OPINION = 0.05  # of a claim, where the shipped record already draws on a dictionary
UNPLACED = 0.3  # what a link for no sense in particular counts in each


def enriched(
    record: Record | None,
    links: Sequence[Link],
    senses: Mapping[int, float],
    zipf_of: Callable[[str], float],
    has_dictionary: bool,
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
    room = affinity(zipf) * (SECOND_OPINION if has_dictionary else 1)
    claims = np.tensordot(CLAIM, placed + unplaced, 1) * room
    favour = np.exp(FAVOUR @ np.sqrt(np.minimum(overall, 4)))
    by_sense = shares((by_sense + claims) * favour)
    weights = shares((weights + UNPLACED * CLAIM @ overall * room) * favour)
    if rows:
        weights = (weights + priors_of(senses) @ by_sense) / 2
    return Record.ordered(lemmas, weights, is_direct, zipf, signals, by_sense)
