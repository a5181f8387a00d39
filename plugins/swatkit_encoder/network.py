"""Run the int8 network on a window round the target."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from swatkit import Passage, Span

DATA = Path(__file__).with_name("data") / "v1"
CLASSES = ("n", "v", "a", "r", "name", "other")
WINDOW = 38  # word pieces read for a lone target
WIDEST_WINDOW = 126  # and of a sentence whose targets share one pass
NO_TELEMETRY = "ORT_DISABLE_TELEMETRY"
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
        self.states: list[Vector] | None = None


@contextmanager
def _without_telemetry() -> Iterator[None]:
    """Unless told so before it starts, ONNX Runtime makes a device id and reports to its makers."""
    is_ours = NO_TELEMETRY not in os.environ
    os.environ.setdefault(NO_TELEMETRY, "1")
    try:
        yield
    finally:
        if is_ours:
            os.environ.pop(NO_TELEMETRY, None)


class Network:
    @_without_telemetry()
    def __init__(self) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(DATA / "tokenizer.json"))
        self._opening, self._closing = tokenizer.encode("").ids

        @lru_cache(2**15)  # no piece spans a space, and most runs between spaces recur
        def split(run: str) -> tuple[list[int], list[Span]]:
            encoded = tokenizer.encode(run, add_special_tokens=False)
            return encoded.ids, encoded.offsets

        self._split = split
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
        ids, inside = self._pieces(passage)
        if shared is not None and len(ids) <= WIDEST_WINDOW:
            with shared.lock:
                shared.states = shared.states or self.encode(ids)
            first, (states, whole) = 0, shared.states
        else:
            first = max(0, min(inside[0] - (WINDOW - len(inside)) // 2, len(ids) - WINDOW))
            states, whole = self.encode(ids[first : first + WINDOW])
        shares = np.zeros(states.shape[:2], np.float32)
        shares[0, inside[0] - first + 1 : inside[-1] - first + 2] = 1 / len(inside)
        outputs = self._head.run(None, {"target": shares, "states": states, "whole": whole})
        return Impression(*(output[0, 0] for output in outputs))

    def encode(self, ids: list[int]) -> list[Vector]:
        """Each piece's state, and their mean: nearly all of the work."""
        return list(
            self._body.run(
                None, {"ids": np.array([[self._opening, *ids, self._closing]], np.int64)}
            )
        )

    def _pieces(self, passage: Passage) -> tuple[list[int], list[int]]:
        """The sentence's word pieces, and which of them are the target's."""
        text = passage.text
        first, last = text.rfind(" ", 0, passage.start) + 1, f"{text} ".find(" ", passage.end)
        before, after = (
            [piece for run in side.split() for piece in self._split(run)[0]]
            for side in (text[:first], text[last:])
        )
        own, offsets = self._split(text[first:last])
        inside = [
            len(before) + at
            for at, (start, end) in enumerate(offsets)
            if first + start < passage.end and first + end > passage.start
        ]
        return before + own + after, inside[: WINDOW // 2] or [0]
