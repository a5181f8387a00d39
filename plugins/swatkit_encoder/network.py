"""Run the int8 network on a sentence, or on a window of it round the target."""

import os
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from swatkit import Span

DATA = Path(__file__).with_name("data") / "v1"
CLASSES = ("n", "v", "a", "r", "name", "other")
WINDOW = 38  # word pieces read for a lone target
WIDEST_WINDOW = 126  # and of a sentence whose targets share one pass
NO_TELEMETRY = "ORT_DISABLE_TELEMETRY"
Vector = npt.NDArray[np.float32]


class Encoding(NamedTuple):
    """What the network makes of a word in its sentence."""

    classes: Vector  # a logit for each of CLASSES
    sense: Vector  # its product with a WordNet sense's vector is that sense's logit
    fit: Vector  # near the vectors of the Spanish words that fit


class Pass(NamedTuple):
    """One pass of the network: each word piece's span and state, and the mean of the states."""

    spans: list[Span]
    states: Vector
    whole: Vector

    def shares(self, target: Sequence[Span]) -> Vector:
        """Return weights that average the states of a target's pieces."""
        shares = np.zeros(self.states.shape[:2], np.float32)
        inside = [
            at
            for at, (start, end) in enumerate(self.spans, 1)  # a marker opens the sentence
            if any(start < last and end > first for first, last in target)
        ]
        shares[0, inside or [0]] = 1 / (len(inside) or 1)
        return shares

    def features(self, target: Sequence[Span]) -> Vector:
        """Return all that the network knows of a target, as the meaning head takes it."""
        return np.concatenate([self.shares(target) @ self.states[0], self.whole[0]], axis=1)


class SharedPass:
    """A sentence's pass through the network, made by the first of its targets to need it."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.made: Pass | None = None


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


@_without_telemetry()
def open_graph(path: Path) -> Any:
    """Return an ONNX Runtime session that computes in its caller's thread."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # Windows builds ignore the variable
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the engine runs several sentences side by side
    # The graph is fused already, and the one fusion left (SkipLayerNormalization) is slower.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


class Network:
    """The shipped encoder. Several threads may use it at once."""

    def __init__(self) -> None:
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(DATA / "tokenizer.json"))
        self._opening, self._closing = tokenizer.encode("").ids

        @lru_cache(2**15)  # no piece spans a space, and most runs between spaces recur
        def split(run: str) -> list[tuple[int, Span]]:
            encoded = tokenizer.encode(run, add_special_tokens=False)
            return list(zip(encoded.ids, encoded.offsets, strict=True))

        self._split = split
        self._body, self._head = open_graph(DATA / "encoder.onnx"), open_graph(DATA / "head.onnx")

    def read(self, text: str, target: Span, shared: SharedPass | None = None) -> Pass:
        """Return a pass that covers the target: the `shared` one, if the sentence fits in one."""
        if shared and shared.made:
            return shared.made
        pieces = [
            (piece, (run.start() + start, run.start() + end))
            for run in re.finditer(r"\S+", text)
            for piece, (start, end) in self._split(run[0])
        ]
        if shared and len(pieces) <= WIDEST_WINDOW:
            with shared.lock:
                shared.made = shared.made or self.encode(pieces)
            return shared.made
        inside = [
            at
            for at, (_, (start, end)) in enumerate(pieces)
            if start < target[1] and end > target[0]
        ]
        inside = inside[: WINDOW // 2] or [0]
        first = max(0, min(inside[0] - (WINDOW - len(inside)) // 2, len(pieces) - WINDOW))
        return self.encode(pieces[first : first + WINDOW])

    def encode(self, pieces: Sequence[tuple[int, Span]]) -> Pass:
        """Run the layers, which is nearly all of the work.

        One sentence at a time: int8 scales are set for each run, so a batch would blend them.
        """
        ids = np.array([[self._opening, *(piece for piece, _ in pieces), self._closing]], np.int64)
        return Pass([span for _, span in pieces], *self._body.run(None, {"ids": ids}))

    def describe(self, made: Pass, target: Sequence[Span]) -> Encoding:
        """Return what a pass says of one of its words."""
        inputs = {"target": made.shares(target), "states": made.states, "whole": made.whole}
        return Encoding(*(output[0, 0] for output in self._head.run(None, inputs)))
