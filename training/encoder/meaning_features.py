"""The shipped encoder's features for marked words, as the meaning head takes them."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

import numpy as np
import numpy.typing as npt
from tqdm import tqdm

from swatkit import Span
from swatkit.text import normalise
from swatkit_encoder.network import Network, SharedPass

WIDTH = 1152
Marked = tuple[str, Sequence[Span]]  # a sentence, and the spans of one word or phrase


def features(marked: Sequence[Marked]) -> npt.NDArray[np.float16]:
    """Return a row for each. Neighbours with the same sentence share a pass."""
    network, found = Network(), np.zeros((len(marked), WIDTH), np.float16)
    sentences = [list(rows) for _, rows in groupby(range(len(marked)), lambda row: marked[row][0])]

    def fill(rows: list[int]) -> None:
        shared = SharedPass()
        for row in rows:
            text, spans = marked[row]
            found[row] = network.read(normalise(text), spans[0], shared).features(spans)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for _ in tqdm(pool.map(fill, sentences), total=len(sentences), disable=None, leave=False):
            pass
    return found
