"""Run the int8 network on a window round the target."""

import threading
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from swatkit import Passage

DATA = Path(__file__).with_name("data") / "v1"
CLASSES = ("n", "v", "a", "r", "name", "other")
WINDOW = 38  # word pieces read for a lone target
WIDEST_WINDOW = 126  # and of a sentence whose targets share one pass
Vector = npt.NDArray[np.float32]


class Impression(NamedTuple):
    """What an encoder makes of a word in its sentence."""

    classes: Vector  # a logit for each of CLASSES
    sense: Vector  # its product with a sense's vector is that sense's logit
    meaning: Vector  # near the vectors of the translations that fit


class Sentence:
    """A sentence's pass through the network, made by the first of its targets to need it."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.pieces: Any = None
        self.states: list[Vector] | None = None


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
        self._body, self._head = (
            onnxruntime.InferenceSession(DATA / name, options, providers=["CPUExecutionProvider"])
            for name in ("encoder.onnx", "head.onnx")
        )

    def read(self, passage: Passage, shared: Sentence | None = None) -> Impression:
        """One sentence at a time: int8 scales are set for each run, so a batch would blend them."""
        if shared is not None:
            with shared.lock:
                if shared.pieces is None:
                    shared.pieces = self._tokenizer.encode(passage.text)
                    if len(shared.pieces) <= WIDEST_WINDOW + 2:
                        shared.states = self.encode(shared.pieces.ids)
        pieces = shared.pieces if shared else self._tokenizer.encode(passage.text)
        inside = [
            at
            for at, (start, end) in enumerate(pieces.offsets[1:-1])
            if start < passage.end and end > passage.start
        ][: WINDOW // 2] or [0]
        if shared and shared.states:
            first, (states, whole) = 0, shared.states
        else:
            opening, *ids, closing = pieces.ids
            first = max(0, min(inside[0] - (WINDOW - len(inside)) // 2, len(ids) - WINDOW))
            states, whole = self.encode([opening, *ids[first : first + WINDOW], closing])
        shares = np.zeros(states.shape[:2], np.float32)
        shares[0, inside[0] - first + 1 : inside[-1] - first + 2] = 1 / len(inside)
        outputs = self._head.run(None, {"target": shares, "states": states, "whole": whole})
        return Impression(*(output[0, 0] for output in outputs))

    def encode(self, ids: list[int]) -> list[Vector]:
        """Each piece's state, and their mean: nearly all of the work."""
        return list(self._body.run(None, {"ids": np.array([ids], np.int64)}))
