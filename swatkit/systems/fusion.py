"""fusion: a log-linear ranker over the evidence of whatever components are configured."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from swatkit.kinds import DICTIONARIES, RANKERS, TRANSLATORS
from swatkit.model.results import Answer, Substitute
from swatkit.model.values import Analysis, Entry, Reading
from swatkit.runtime.component import OpenComponent
from swatkit.runtime.job import Job
from swatkit.runtime.plan import WEIGHED, Builtins
from swatkit.runtime.stepping import inline
from swatkit.systems import steps
from swatkit.systems.evidence import OWN_SIGNALS, Column, Evidence, Signal, gather, signal_key
from swatkit.systems.weights import Weights

__all__ = ["Fusion"]

LEAST_READING = 0.1  # readings less likely than this are not looked up
NAME_DOUBT = 0.2  # what is left of the scores of a word that is probably a name
NAME_SCORE = 0.5
UNTUNED_RANKER = 0.7  # the weight of one standard deviation of its scores
# The share of the votes that each gets to cast. A dictionary has not seen the sentence.
UNTUNED_SOURCE = {DICTIONARIES.name: 0.2, TRANSLATORS.name: 0.45}
UNTUNED_SIGNAL = 0.5
COARSE = frozenset({"vulgar", "offensive"})


@dataclass
class Ranking:
    """One reading's candidates: their shares, and how far each signal moved each of them."""

    evidence: Evidence
    shares: Column
    moves: dict[str, Column]

    def explain(self, lemma: str) -> dict[str, float]:
        """Return each signal's part in a candidate's log score, against the average candidate's."""
        row = self.evidence.rows[lemma]
        parts = {key: round(float(move[row] - move.mean()), 2) for key, move in self.moves.items()}
        return {key: part for key, part in parts.items() if part}


class Fusion:
    """A log-linear ranker over the dictionary, the encoder and whatever else is configured.

    `weights` is a file from `swatkit tune`, in place of the shipped one.
    """

    builtins: Builtins = {
        "analysers": {"lexicon": {}, "encoder": {}},
        "dictionaries": {"memories": {}, "lexicon": {}},
        "rankers": {"lexicon": {}, "encoder": {}},
        "lemmatisers": {"lexicon": {}, "simplemma": {}},
        "thesauri": {"lexicon": {}},
        "stemmers": {"lancaster": {}},
        "ngrams": {"ngram": {"enabled": False}},
        "translators": {},
        "aligners": {},
        "inflectors": {"spanish": {}},
    }

    shipped_weights = Path(__file__).with_name("fusion.json")

    def __init__(self, weights: Path | None = None) -> None:
        self._own_weights = weights
        self._weights = Weights.read(weights or self.shipped_weights)
        self.version = self._weights.digest()

    def check(self, components: Sequence[OpenComponent]) -> None:
        """On opening: name any of the user's weights that fits no signal."""
        known, open_ended = list(OWN_SIGNALS), []
        for each in (each for each in components if each.kind.name in WEIGHED):
            if each.plan.kind == RANKERS.name and not each.traits.signals:
                open_ended.append(each.plan.label)
            else:
                known += [signal_key(each, name) for name in each.traits.signals or [""]]
        if self._own_weights:
            self._weights.check(self._own_weights, known, open_ended)

    @inline
    async def answer(self, job: Job) -> Answer:
        """Weigh all the evidence for the target's likely readings."""
        analysis = await job.analyse()
        likely = readings_of(analysis)
        found, alignments = await gather(job, analysis, likely)
        if not found:  # such as a phrase that this language's dictionary lacks
            others = [reading for reading in analysis.readings if reading not in likely]
            found, alignments = await gather(job, analysis, others[:3]) if others else ([], [])
            found = found[:1]
        rankings = [rank(evidence, self._weights.weights) for evidence in found]
        coverage = self._weights.coverage * (NAME_DOUBT if analysis.is_name else 1)
        # With some to spare, for a glossary to ban.
        substitutes, entries = select(rankings, coverage, max(job.top, 10) + 2)
        reading = found[0].reading if found else analysis.readings[0]
        note = None if substitutes else steps.why_unanswered(job, analysis)
        if analysis.is_name:
            name = job.passage.word.removesuffix("'s")
            translated = [each for each in substitutes if each.lemma != name]
            substitutes = [Substitute(name, NAME_SCORE), *translated]
            reading, note = Reading(name, "n"), f"{name!r} looks like a name here"
        return Answer(reading, substitutes, None, None, tuple(alignments), note, found, entries)


def readings_of(analysis: Analysis) -> list[Reading]:
    """Return the likeliest reading, and any close rival that is not just another part of speech."""
    first, *others = analysis.readings
    rivals = [
        reading
        for reading in others
        if reading.probability >= LEAST_READING
        and reading.pos == first.pos
        and reading.is_phrase == first.is_phrase
    ]
    return [first, *rivals[:2]]


def rank(evidence: Evidence, weights: Mapping[str, float]) -> Ranking:
    """Score the candidates by the tuned signals. Those that have no weight then adjust them."""
    scores = np.zeros(len(evidence.rows))
    moves: dict[str, Column] = {}
    untuned: list[Signal] = []
    for signal in evidence.signals:
        weight = weights.get(signal.key)
        # A `weight` in the config must tell, even where tuning found no use for the signal.
        if weight is None or (not weight and signal.scale > 1 and signal.kind != RANKERS.name):
            untuned.append(signal)
        elif weight and signal.key not in moves:
            moves[signal.key] = evidence.column(signal) * (weight * signal.scale)
            scores += moves[signal.key]
    for signal in untuned:
        moves[signal.key] = _untuned_move(evidence, signal, scores)
        scores += moves[signal.key]
    return Ranking(evidence, _softmax(scores), moves)


def _untuned_move(evidence: Evidence, signal: Signal, scores: Column) -> Column:
    column, scale = evidence.column(signal), signal.scale
    if not signal.kind:
        return np.asarray(column * UNTUNED_SIGNAL)
    if signal.kind == RANKERS.name:
        move = (column - column.mean()) / (column.std() or 1) * UNTUNED_RANKER * scale
        # The others know nothing of a word that only this ranker proposes: start it mid-table.
        is_new = [evidence.proposed_by[lemma] == (signal.source,) for lemma in evidence.rows]
        shortfall = np.maximum(np.median(np.sort(scores)[-8:]) - scores, 0)
        return np.asarray(move + shortfall * is_new)
    # A source casts its share of the votes among its own words. A dictionary's votes for a meaning
    # that the sentence speaks against are lost, so it never overrules a clear sentence.
    votes = column**2 * (evidence.support() if signal.kind == DICTIONARIES.name else 1)
    odds = scale * UNTUNED_SOURCE[signal.kind] / (1 - UNTUNED_SOURCE[signal.kind])
    return np.asarray(np.log1p(odds * votes / np.maximum(_softmax(scores), 1e-200)))


def _softmax(scores: Column) -> Column:
    powers = np.exp(scores - scores.max())
    return np.asarray(powers / powers.sum())


def select(
    rankings: Sequence[Ranking], coverage: float, count: int
) -> tuple[list[Substitute], dict[str, Entry]]:
    """Mix the readings by their probabilities. Returns the best candidates, and their entries."""
    total = sum(ranking.evidence.reading.probability for ranking in rankings) or 1
    shares: dict[str, float] = {}
    homes: dict[str, Ranking] = {}
    for ranking in rankings:
        weighted = ranking.shares * (coverage * ranking.evidence.reading.probability / total)
        for lemma, share in zip(ranking.evidence.rows, weighted.tolist(), strict=True):
            shares[lemma] = shares.get(lemma, 0) + share
            homes.setdefault(lemma, ranking)
    substitutes: list[Substitute] = []
    entries: dict[str, Entry] = {}
    for lemma in sorted(shares, key=shares.__getitem__, reverse=True):
        evidence = homes[lemma].evidence
        english, entry = evidence.meant(lemma)
        is_coarse = entry and not COARSE.isdisjoint(entry.labels)
        if is_coarse and substitutes and english != substitutes[0].english:
            continue  # a coarse word is offered only for the meaning that is meant
        ngram = " ".join(evidence.ngrams[lemma].ngram) if lemma in evidence.ngrams else None
        score, explain = float(f"{shares[lemma]:.4g}"), partial(homes[lemma].explain, lemma)
        substitutes.append(
            Substitute(lemma, score, english, evidence.proposed_by[lemma], explain, ngram)
        )
        if entry:
            entries[lemma] = entry
        if len(substitutes) == count:
            break
    return substitutes, entries
