"""The shipped vectors of meanings, senses and translations: small integers, memory-mapped."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import TypeVar

import numpy as np

from swatkit import Span
from swatkit_encoder.network import DATA, Pass, Vector, open_graph

STEPS = 3.0  # integer steps in one standard deviation of a component
Key = TypeVar("Key")


def _unit(rows: np.ndarray) -> Vector:
    vectors = rows.astype(np.float32)
    return np.asarray(vectors / np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None])


def stepped(unit_vectors: np.ndarray) -> np.ndarray:
    """Return vectors as they are stored: about four bits a number, once the wheel is compressed."""
    return np.asarray(np.round(unit_vectors * unit_vectors.shape[1] ** 0.5 * STEPS), np.int8)


def meaning_key(meaning: str) -> int:
    """Return the number under which a meaning's vector is stored."""
    return int.from_bytes(blake2b(meaning.encode(), digest_size=7).digest())


def _odds(keys: Sequence[Key], vectors: np.ndarray, query: Vector) -> dict[Key, float]:
    """Against the mean of them all, which is what a key with no vector can be taken to have."""
    logits = _unit(vectors) @ query
    return dict(zip(keys, np.exp(logits - logits.mean()).tolist(), strict=True))


class SenseVectors:
    """A vector for each WordNet sense that shares a headword with another."""

    def __init__(self) -> None:
        self._rows = {
            sense: row for row, sense in enumerate(np.load(DATA / "sense-ids.npy").tolist())
        }
        self._vectors = np.asarray(np.load(DATA / "senses.npy", mmap_mode="r"))

    def odds(self, senses: Sequence[int], query: Vector) -> dict[int, float]:
        """Return how well each sense that has a vector fits a target."""
        known = [sense for sense in senses if sense in self._rows]
        return _odds(known, self._vectors[[self._rows[x] for x in known]], query) if known else {}

    def mean(self, senses: Sequence[int]) -> Vector:
        """Return one vector for some senses, of which the first count most; or zeros."""
        known = [self._rows[sense] for sense in senses if sense in self._rows]
        weights = 1 / np.arange(1, len(known) + 1, dtype=np.float32)
        total = weights @ _unit(self._vectors[known])
        return np.asarray(total / (np.linalg.norm(total) or 1))


class MeaningVectors:
    """A vector for each of the dictionary's meanings that has a rival, made from its examples."""

    def __init__(self) -> None:
        self._rows = {
            key: row for row, key in enumerate(np.load(DATA / "meaning-keys.npy")[0].tolist())
        }
        self._vectors = np.asarray(np.load(DATA / "meanings.npy", mmap_mode="r"))
        self._head = open_graph(DATA / "meaning-head.onnx")

    def odds(self, meanings: Sequence[str], made: Pass, target: Sequence[Span]) -> dict[str, float]:
        """Return how well each meaning that has a vector fits a target; none unless two have."""
        rows = {x: self._rows[key] for x in meanings if (key := meaning_key(x)) in self._rows}
        if len(rows) < 2:
            return {}
        (query,) = self._head.run(None, {"features": made.features(target)})
        return _odds(list(rows), self._vectors[list(rows.values())], query[0])


class LemmaVectors:
    """One language's common lemmas."""

    def __init__(self, language: str) -> None:
        self.lemmas = (DATA / f"{language}-lemmas.txt").read_text(encoding="utf-8").splitlines()
        self._rows = {lemma: row for row, lemma in enumerate(self.lemmas)}
        self._vectors = np.asarray(np.load(DATA / f"{language}-lemmas.npy", mmap_mode="r"))
        self._classes = np.load(DATA / f"{language}-classes.npy")

    @staticmethod
    def languages() -> list[str]:
        """Return the languages that have any."""
        return [path.name.split("-")[0] for path in DATA.glob("*-lemmas.txt")]

    def cosines(self, lemmas: Sequence[str], meaning: Vector) -> Vector:
        """Return each lemma's cosine with a target. One with no vector gets the mean."""
        rows = np.array([self._rows.get(lemma, -1) for lemma in lemmas])
        known = np.flatnonzero(rows >= 0)
        cosines = _unit(self._vectors[rows[known]]) @ (meaning / np.sqrt(meaning @ meaning))
        filled = np.full(len(rows), cosines.sum() / (len(known) or 1), np.float32)
        filled[known] = cosines
        return filled

    def of_class(self, pos: str) -> tuple[list[str], Vector]:
        """Return the lemmas of one part of speech, with their vectors."""
        rows = np.flatnonzero(self._classes[:, "nvar".index(pos)])
        return [self.lemmas[row] for row in rows], _unit(self._vectors[rows])
