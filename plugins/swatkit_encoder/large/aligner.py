"""The word aligner that the paper wished for (section 4.3), from LaBSE's vectors."""

from collections.abc import Sequence

import numpy as np

from swatkit import Bitext, Limits, Span
from swatkit.text import TOKEN
from swatkit_encoder.large.models import LABSE, PATIENCE

LAYER = 8
LEAST_COSINE = 0.35


class Aligner:
    """The words of the translation that lie nearest to the target in LaBSE."""

    limits = Limits(batch_size=8, timeout=PATIENCE)
    version = LABSE.revision[:8]

    def __init__(self, offline: bool) -> None:
        self._model = LABSE.load(offline, depth=LAYER)

    def align_batch(self, bitexts: Sequence[Bitext]) -> list[Span | None]:
        """The span of each target's word in its translation, or None if none is near enough."""
        return [self._align(bitext) for bitext in bitexts]

    def _align(self, bitext: Bitext) -> Span | None:
        passage = bitext.passage
        target = passage.start, passage.end
        others = [s for s in _words(passage.text) if s[1] <= target[0] or s[0] >= target[1]]
        theirs = _words(bitext.translation)
        if not theirs:
            return None
        texts, spans = [passage.text, bitext.translation], [[target, *others], theirs]
        vectors = self._model.encode(texts, spans, [LAYER]).spans[:, 0]
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
        cosines = vectors[: -len(theirs)] @ vectors[-len(theirs) :].T
        # A word that another English word claims more strongly counts for less.
        best = int(np.argmax(2 * cosines[0] - cosines.max(0)))
        return theirs[best] if cosines[0, best] >= LEAST_COSINE else None


def _words(text: str) -> list[Span]:
    return [word.span() for word in TOKEN.finditer(text) if word[0][0].isalnum()]
