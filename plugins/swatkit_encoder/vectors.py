"""The shipped vectors of senses and of translations: small integers, memory-mapped."""

from collections.abc import Sequence

import numpy as np

from swatkit_encoder.network import DATA, Vector

STEPS = 3.0  # integer steps in one standard deviation of a component


def _unit(rows: np.ndarray) -> Vector:
    vectors = rows.astype(np.float32)
    return np.asarray(vectors / np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None])


class SenseVectors:
    def __init__(self) -> None:
        self._rows = {
            sense: row for row, sense in enumerate(np.load(DATA / "sense-ids.npy").tolist())
        }
        self._vectors = np.asarray(np.load(DATA / "senses.npy", mmap_mode="r"))

    def logits(self, senses: Sequence[int], query: Vector) -> list[float | None]:
        """None for a sense that has no vector."""
        rows = [self._rows.get(sense, -1) for sense in senses]
        logits = (_unit(self._vectors[rows]) @ query).tolist()
        return [logit if row >= 0 else None for row, logit in zip(rows, logits, strict=True)]


class LemmaVectors:
    """One language's common lemmas."""

    def __init__(self, language: str) -> None:
        self.lemmas = (DATA / f"{language}-lemmas.txt").read_text(encoding="utf-8").splitlines()
        self._rows = {lemma: row for row, lemma in enumerate(self.lemmas)}
        self._vectors = np.asarray(np.load(DATA / f"{language}-lemmas.npy", mmap_mode="r"))
        self._classes = np.load(DATA / f"{language}-classes.npy")

    @staticmethod
    def languages() -> list[str]:
        return [path.name.split("-")[0] for path in DATA.glob("*-lemmas.txt")]

    def cosines(self, lemmas: Sequence[str], meaning: Vector) -> Vector:
        """A lemma that has no vector gets the mean of the rest."""
        rows = np.array([self._rows.get(lemma, -1) for lemma in lemmas])
        known = np.flatnonzero(rows >= 0)
        cosines = _unit(self._vectors[rows[known]]) @ (meaning / np.sqrt(meaning @ meaning))
        filled = np.full(len(rows), cosines.sum() / (len(known) or 1), np.float32)
        filled[known] = cosines
        return filled

    def of_class(self, pos: str) -> tuple[list[str], Vector]:
        rows = np.flatnonzero(self._classes[:, "nvar".index(pos)])
        return [self.lemmas[row] for row in rows], _unit(self._vectors[rows])
