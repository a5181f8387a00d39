"""fusion: a log-linear ranker over the evidence of whatever components are configured."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from swatkit.job import Job
from swatkit.kinds import DICTIONARIES, RANKERS, TRANSLATORS
from swatkit.results import Answer, Substitute
from swatkit.runtime.plan import Builtins
from swatkit.systems import steps
from swatkit.systems.evidence import Column, Evidence, Signal, gather
from swatkit.systems.weights import Weights, by_language
from swatkit.values import Analysis, Reading

__all__ = ["Fusion"]

LEAST_READING = 0.1  # readings less likely than this are not looked up
NAME_DOUBT = 0.2  # what is left of the scores of a word that is probably a name
UNTUNED_RANKER = 0.7  # the weight of one standard deviation of its scores
# The share of the votes that each gets to cast. A dictionary has not seen the sentence.
UNTUNED_SOURCE = {DICTIONARIES.name: 0.2, TRANSLATORS.name: 0.35}
UNTUNED_SIGNAL = 0.5


@dataclass
class Ranking:
    """One reading's candidates: their shares, and how far each signal moved each of them."""

    evidence: Evidence
    shares: Column
    moves: dict[str, Column]


class Fusion:
    """A log-linear ranker over the dictionary, the sense model and whatever else is configured."""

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
        self._weights = (
            {"": Weights.read(weights)} if weights else by_language(self.shipped_weights)
        )
        self.version = "+".join(each.digest() for each in self._weights.values())

    async def answer(self, job: Job) -> Answer:
        weights = self._weights.get(job.to) or self._weights[""]
        analysis = await job.analyse()
        likely = readings_of(analysis)
        found, alignments = await gather(job, analysis, likely)
        if not found and likely[0].is_phrase:  # a phrase that this language's dictionary lacks
            words = [reading for reading in analysis.readings if not reading.is_phrase]
            if words:
                found, alignments = await gather(job, analysis, words[:1])
        rankings = [rank(evidence, weights.weights) for evidence in found]
        coverage, note = weights.coverage, None
        if analysis.is_name:
            coverage, note = coverage * NAME_DOUBT, f"{job.passage.word!r} looks like a name here"
        substitutes = select(rankings, coverage, max(job.top, 10))
        if not substitutes:
            note = steps.why_unanswered(job, analysis)
        reading = found[0].reading if found else analysis.readings[0]
        return Answer(reading, substitutes, alignments=tuple(alignments), note=note, workings=found)


def readings_of(analysis: Analysis) -> list[Reading]:
    """The likeliest reading, and any close rival that is not just another part of speech."""
    first, *others = analysis.readings
    rivals = [
        reading
        for reading in others
        if reading.probability >= LEAST_READING
        and (reading.pos == first.pos or reading.is_phrase != first.is_phrase)
    ]
    return [first, *rivals[:2]]


def rank(evidence: Evidence, weights: Mapping[str, float]) -> Ranking:
    """Tuned signals set the scores. Those that have no weight then adjust them."""
    scores = np.zeros(len(evidence.rows))
    moves: dict[str, Column] = {}
    untuned: list[Signal] = []
    for signal in evidence.signals:
        if (key := signal.key) not in weights:
            untuned.append(signal)
        elif weights[key]:
            moves[key] = evidence.column(signal) * (weights[key] * signal.scale)
            scores += moves[key]
    for signal in untuned:
        moves[signal.key] = _untuned_move(evidence, signal, scores)
        scores += moves[signal.key]
    return Ranking(evidence, softmax(scores), moves)


def _untuned_move(evidence: Evidence, signal: Signal, scores: Column) -> Column:
    column, scale = evidence.column(signal), signal.scale
    if not signal.kind:
        return np.asarray(column * UNTUNED_SIGNAL)
    if signal.kind == RANKERS.name:
        move = (column - column.mean()) / (column.std() or 1) * UNTUNED_RANKER * scale
        # The others know nothing of a word that only this ranker proposes: start it mid-table.
        is_new = [evidence.proposed_by[lemma] == (signal.component,) for lemma in evidence.rows]
        shortfall = np.maximum(np.median(np.sort(scores)[-15:]) - scores, 0)
        return np.asarray(move + shortfall * is_new)
    # A source casts its share of the votes among its own words, minding what fits the sentence.
    shares = softmax(scores)
    votes = column**2 * np.sqrt(shares + 0.01)
    odds = scale * UNTUNED_SOURCE[signal.kind] / (1 - UNTUNED_SOURCE[signal.kind])
    return np.asarray(np.log1p(odds * votes / votes.sum() / np.maximum(shares, 1e-300)))


def softmax(scores: Column) -> Column:
    powers = np.exp(scores - scores.max())
    return np.asarray(powers / powers.sum())


def select(rankings: Sequence[Ranking], coverage: float, count: int) -> list[Substitute]:
    """Mix the readings by their probabilities, and explain the best candidates."""
    total = sum(ranking.evidence.reading.probability for ranking in rankings)
    shares: dict[str, float] = {}
    standing: dict[str, str] = {}
    for ranking in rankings:
        standing |= ranking.evidence.standing
        weighted = ranking.shares * (coverage * ranking.evidence.reading.probability / total)
        for lemma, share in zip(ranking.evidence.rows, weighted.tolist(), strict=True):
            shares[lemma] = shares.get(lemma, 0) + share
    if standing:
        shares = _with_standing(shares, standing)
    chosen = sorted(shares, key=shares.__getitem__, reverse=True)[:count]
    explained: dict[str, Substitute] = {}
    for ranking in rankings:
        own = [
            lemma for lemma in chosen if lemma in ranking.evidence.rows and lemma not in explained
        ]
        explained |= {each.lemma: each for each in _explained(ranking, own, shares)}
    return [explained[lemma] for lemma in chosen]


def _with_standing(shares: dict[str, float], standing: Mapping[str, str]) -> dict[str, float]:
    """Drop what is banned, and lift what must come first above everything else."""
    kept = {lemma: share for lemma, share in shares.items() if standing.get(lemma) != "banned"}
    lift = max(kept.values(), default=0)
    lifted = {lemma: share + lift * (lemma in standing) for lemma, share in kept.items()}
    scale = sum(kept.values()) / (sum(lifted.values()) or 1)
    return {lemma: share * scale for lemma, share in lifted.items()}


def _explained(
    ranking: Ranking, lemmas: Sequence[str], shares: Mapping[str, float]
) -> list[Substitute]:
    """Each signal's part in each word's score, against the average candidate's."""
    evidence = ranking.evidence
    moves = np.array(list(ranking.moves.values())).reshape(-1, len(evidence.rows))
    average = moves.sum(1, keepdims=True) / len(evidence.rows)
    relative = moves[:, [evidence.rows[lemma] for lemma in lemmas]] - average
    return [
        Substitute(
            lemma,
            float(f"{shares[lemma]:.4g}"),
            evidence.english.get(lemma, ()),
            evidence.proposed_by[lemma],
            {key: move for key, move in zip(ranking.moves, column, strict=True) if move},
            " ".join(evidence.ngrams[lemma].ngram) if lemma in evidence.ngrams else None,
        )
        for lemma, column in zip(lemmas, relative.T.round(2).tolist(), strict=True)
    ]
