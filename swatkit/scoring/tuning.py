"""Fit fusion's weights to gold votes, and cross-validate them by word."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt

from swatkit.errors import InputError
from swatkit.model.results import Result, Substitute
from swatkit.scoring.evaluation import evaluate
from swatkit.scoring.keys import Gold, Item, Key
from swatkit.scoring.scorer import votes_for
from swatkit.systems import fusion
from swatkit.systems.evidence import Evidence
from swatkit.systems.weights import Weights

Matrix = npt.NDArray[np.float64]
FEW_ITEMS = 3  # a word with fewer counts for less than the others
SHRINKAGE = 0.5  # in words: how much evidence it takes to move a weight from zero


@dataclass(frozen=True)
class Example:
    """A gold item, and the evidence for each reading of its target."""

    gold: Gold
    item: Item
    evidence: Sequence[Evidence]

    @property
    def word(self) -> str:
        """The target's lemma."""
        return self.item.key.lemma

    def shares(self, evidence: Evidence) -> Matrix:
        """Each candidate's share of the item's votes."""
        votes = [votes_for(self.item, self.gold.spelling(lemma)) for lemma in evidence.rows]
        return np.array([count / self.item.total for count in votes])


def fit(examples: Sequence[Example]) -> Weights:
    """Maximise the likelihood of the votes by Newton's method. Each word counts the same."""
    usable = [(e, e.evidence[0]) for e in examples if e.evidence and e.shares(e.evidence[0]).any()]
    if not usable:
        raise InputError("no candidate is in the gold: is it in the language of --to?")
    keys = sorted({s.key for _, evidence in usable for s in evidence.signals})
    per_word = Counter(example.word for example in examples)
    tables = [_table(evidence, keys) for _, evidence in usable]
    shares = [example.shares(evidence) for example, evidence in usable]
    votes = np.concatenate(
        [s / max(per_word[e.word], FEW_ITEMS) for s, (e, _) in zip(shares, usable, strict=True)]
    )
    features = np.concatenate([table - table.mean(0) for table in tables])
    spread = np.maximum(features.std(0), 0.2)
    weights = _not_negative(features / spread, votes, np.array([len(t) for t in tables])) / spread
    return Weights(
        coverage=min(1.0, round(float(np.mean([each.sum() for each in shares])), 3)),
        weights=dict(zip(keys, weights.round(4).tolist(), strict=True)),
    )


def _table(evidence: Evidence, keys: list[str]) -> Matrix:
    table = np.zeros((len(evidence.rows), len(keys)))
    for signal in evidence.signals:
        table[:, keys.index(signal.key)] = evidence.column(signal) * signal.scale
    return table


def _not_negative(features: Matrix, votes: Matrix, sizes: npt.NDArray[np.int64]) -> Matrix:
    """More evidence is never worse: a weight that comes out negative is only fitting noise."""
    weights = np.zeros(features.shape[1])
    used = np.arange(features.shape[1])
    while len(used) and (fitted := _newton(features[:, used], votes, sizes)).min() < 0:
        used = np.delete(used, fitted.argmin())
    if len(used):
        weights[used] = fitted
    return weights


def _newton(features: Matrix, votes: Matrix, sizes: npt.NDArray[np.int64]) -> Matrix:
    """Rows are candidates, in one run for each example."""
    starts = np.cumsum(sizes) - sizes
    totals = np.add.reduceat(votes, starts)
    ridge = SHRINKAGE * np.eye(features.shape[1])

    def log_shares(weights: Matrix) -> Matrix:
        scores = features @ weights
        return np.asarray(scores - np.repeat(np.logaddexp.reduceat(scores, starts), sizes))

    def loss(weights: Matrix) -> float:
        return float(weights @ ridge @ weights / 2 - votes @ log_shares(weights))

    weights = np.zeros(features.shape[1])
    for _ in range(50):
        shares = np.exp(log_shares(weights))
        expected = shares * np.repeat(totals, sizes)
        means = np.add.reduceat(features * shares[:, None], starts)
        curvature = (features.T * expected) @ features - (means.T * totals) @ means + ridge
        step = np.linalg.solve(curvature, features.T @ (votes - expected) - ridge @ weights)
        before = loss(weights)
        while loss(weights + step) > before and np.abs(step).max() > 1e-6:
            step /= 2
        weights += step
        if np.abs(step).max() < 1e-4:
            break
    return weights


def held_out_weights(examples: Sequence[Example], folds: int) -> dict[str, Weights]:
    """For each word, weights that were fitted without it."""
    words = sorted({example.word for example in examples})
    found: dict[str, Weights] = {}
    for fold in range(min(folds, len(words))):
        held = set(words[fold::folds])
        found |= dict.fromkeys(held, fit([e for e in examples if e.word not in held]))
    return found


def ranked(evidence: Sequence[Evidence], weights: Weights) -> list[Substitute]:
    """The substitutes that fusion selects from the evidence with these weights."""
    rankings = [fusion.rank(each, weights.weights) for each in evidence]
    return fusion.select(rankings, weights.coverage, 10)[0]


def predict(example: Example, weights: Weights) -> Result:
    """An example's result under these weights, with its best and oot answers."""
    substitutes = ranked(example.evidence, weights)
    lemmas = tuple(substitute.lemma for substitute in substitutes)
    return Result(substitutes=substitutes, best=lemmas[:1], oot=lemmas)


def cross_validate(examples: Sequence[Example], folds: int) -> dict[Gold, dict[str, Any]]:
    """Each gold's scores, with every item ranked by weights that never saw its word."""
    if len({example.word for example in examples if example.evidence}) < 2:
        return {}
    weights = held_out_weights(examples, folds)
    results: dict[Gold, list[tuple[Key, Result]]] = {}
    for example in examples:
        result = predict(example, weights[example.word])
        results.setdefault(example.gold, []).append((example.item.key, result))
    return {gold: evaluate(its_results, gold) for gold, its_results in results.items()}
