"""The large sense model: the shipped encoder's teacher, averaged with its student."""

import numpy as np

from swatkit import Limits, Passage
from swatkit_encoder.analyser import Analyser
from swatkit_encoder.large.models import MPNET, PATIENCE
from swatkit_encoder.network import CLASSES, DATA, Encoding, Pass

LAYERS = (7, 12)
TEACHER_SHARE = 0.5


class Senses(Analyser):
    """Part of speech and sense from all-mpnet-base-v2 and the shipped encoder together."""

    limits = Limits(batch_size=8, timeout=PATIENCE)
    version = MPNET.revision[:8]

    def __init__(self, offline: bool) -> None:
        super().__init__()
        self._teacher = MPNET.load(offline)
        with np.load(DATA / "large-heads.npz") as heads:
            self._head, self._bias = heads["head"].astype(np.float32), heads["bias"]

    def describe(self, passage: Passage, made: Pass) -> Encoding:
        """Return the mean of what the two models make of the target."""
        window = passage.narrowed(40)
        encoded = self._teacher.encode([window.text], [[(window.start, window.end)]], LAYERS)
        outputs = (
            np.concatenate([*encoded.spans[0], encoded.texts[0, -1]]) @ self._head + self._bias
        )
        classes, sense = np.split(outputs, [len(CLASSES)])
        student = super().describe(passage, made)
        return Encoding(
            student.classes + TEACHER_SHARE * (classes - student.classes),
            student.sense + TEACHER_SHARE * (sense - student.sense),
            student.fit,
        )
