"""LaBSE as a ranker: the target against each candidate, alone and swapped into the sentence."""

from functools import lru_cache

import numpy as np

from swatkit import Choice, Limits, Passage, Scores
from swatkit_encoder import ranker
from swatkit_encoder.large.models import LABSE, PATIENCE
from swatkit_encoder.network import DATA, Vector

LAYERS = (6, 8)  # those of the shipped lemma vectors
SWAP_LAYER = 10
NEAREST = 15
SWAPPED = 12  # of the first candidates, and as many of those that fit best


class Ranker(ranker.Ranker):
    """LaBSE's fit for each candidate. It also proposes the lemmas nearest to the target."""

    needs = ()
    signals = {
        "fit": "how near it lies to the word in LaBSE",
        "swap": "how little the sentence changes when it takes the word's place",
    }
    limits = Limits(batch_size=4, timeout=PATIENCE)
    weight = 0.2  # about what tuning gives it beside the shipped encoder
    version = LABSE.revision[:8]

    def __init__(self, offline: bool, swap: bool = True, nearest: int = NEAREST) -> None:
        super().__init__()
        self._model = LABSE.load(offline, depth=SWAP_LAYER)
        self._swaps, self._nearest = swap, nearest
        self._of_class = lru_cache(None)(lambda to, pos: self._vectors[to].of_class(pos))
        with np.load(DATA / "large-heads.npz") as heads:
            self._centre, self._axes = heads["centre"], heads["axes"].astype(np.float32)

    def _rank(self, choice: Choice) -> Scores:
        if choice.to not in self._vectors:
            return Scores(choice.candidates, {})
        passage = choice.analysis.passage
        meaning = self._meaning(passage.narrowed(40))
        candidates = list(dict.fromkeys([*choice.candidates, *self._near(choice, meaning)]))
        fit = self._vectors[choice.to].cosines(candidates, meaning)
        columns = {"fit": fit}
        if self._swaps:
            chosen = sorted({*range(min(SWAPPED, len(fit))), *np.argsort(-fit)[:SWAPPED].tolist()})
            alike = self._swapped(passage.narrowed(7), [candidates[at] for at in chosen])
            columns["swap"] = np.full(len(fit), np.quantile(alike, 0.25))
            columns["swap"][chosen] = alike
        return Scores(candidates, columns)

    def _meaning(self, passage: Passage) -> Vector:
        encoded = self._model.encode([passage.text], [[(passage.start, passage.end)]], LAYERS)
        return np.asarray((_unit(encoded.spans[0]).mean(0) - self._centre) @ self._axes)

    def _near(self, choice: Choice, meaning: Vector) -> list[str]:
        if choice.reading.pos is None:
            return []
        lemmas, vectors = self._of_class(choice.to, choice.reading.pos)
        # One that starts like a candidate is likely just its plural or its feminine.
        stems = {candidate.removesuffix("s").rstrip("aeo") for candidate in choice.candidates}
        near = []
        for lemma in (lemmas[at] for at in np.argsort(-vectors @ meaning)[: self._nearest]):
            stem = lemma.removesuffix("s").rstrip("aeo")
            if stem not in stems and lemma != choice.reading.lemma:
                stems.add(stem)
                near.append(lemma)
        return near

    def _swapped(self, passage: Passage, lemmas: list[str]) -> Vector:
        words = [passage.word, *lemmas]
        texts = [passage.before + word + passage.after for word in words]
        spans = [[(passage.start, passage.start + len(word))] for word in words]
        vectors = _unit(self._model.encode(texts, spans, [SWAP_LAYER]).spans[:, 0])
        return np.asarray(vectors[1:] @ vectors[0])


def _unit(vectors: Vector) -> Vector:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))
