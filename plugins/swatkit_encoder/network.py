"""Run the int8 network on a window round the target."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from swatkit import Passage

DATA = Path(__file__).with_name("data") / "v1"
CLASSES = ("n", "v", "a", "r", "name", "other")
WINDOW = 38  # word pieces
Vector = npt.NDArray[np.float32]


class Impression(NamedTuple):
    """What an encoder makes of a word in its sentence."""

    classes: Vector  # a logit for each of CLASSES
    sense: Vector  # its product with a sense's vector is that sense's logit
    meaning: Vector  # near the vectors of the translations that fit


class Network:
    def __init__(self) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(DATA / "tokenizer.json"))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the engine runs several sentences side by side
        # The graph is fused already, and the one fusion left (SkipLayerNormalization) is slower.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            DATA / "encoder.onnx", options, providers=["CPUExecutionProvider"]
        )

    def read(self, passage: Passage) -> Impression:
        """One sentence at a time: int8 scales are set for each run, so a batch would blend them."""
        ids, target = self._window(passage)
        outputs = self._session.run(None, {"ids": ids, "target": target})
        return Impression(*(output[0, 0] for output in outputs))

    def _window(self, passage: Passage) -> tuple[npt.NDArray[np.int64], Vector]:
        """The word pieces round the target, and each one's share in it."""
        encoded = self._tokenizer.encode(passage.text)
        opening, *ids, closing = encoded.ids
        inside = [
            at
            for at, (start, end) in enumerate(encoded.offsets[1:-1])
            if start < passage.end and end > passage.start
        ][: WINDOW // 2] or [0]
        first = max(0, min(inside[0] - (WINDOW - len(inside)) // 2, len(ids) - WINDOW))
        window = np.array([[opening, *ids[first : first + WINDOW], closing]], np.int64)
        shares = np.zeros((1, window.shape[1]), np.float32)
        shares[0, inside[0] - first + 1 : inside[-1] - first + 2] = 1 / len(inside)
        return window, shares
