"""All that is known of one headword's translations into one language."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt

Floats = npt.NDArray[np.float64]
BORROWED = 0.3  # the strength that each sense takes from the headword as a whole


@dataclass(frozen=True)
class Record:
    """Each array has a column for each lemma."""

    lemmas: tuple[str, ...]  # by falling weight
    weights: Floats
    is_direct: npt.NDArray[np.bool_]
    zipf: Floats
    signals: Floats  # a row for each of storage.SIGNALS
    by_sense: Floats  # P(translation | sense), a row for each sense in WordNet's order

    @classmethod
    def ordered(
        cls, lemmas: list[str], weights: Floats, *columns: npt.NDArray[np.generic]
    ) -> "Record":
        order = np.argsort(-weights, kind="stable")
        named = tuple(lemmas[at] for at in order.tolist())
        return cls(named, *(each[..., order] for each in (weights, *columns)))  # type: ignore[arg-type]


def affinity(zipf: Floats) -> Floats:
    """Translators avoid rare words."""
    return np.asarray(np.exp(-0.42 * np.maximum(4.6 - zipf, 0)))


def shares(strengths: Floats) -> Floats:
    return np.asarray(strengths / (strengths.sum(-1, keepdims=True) + 1e-12))


def priors_of(senses: Mapping[int, float]) -> Floats:
    return np.fromiter(senses.values(), float)
