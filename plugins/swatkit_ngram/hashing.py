"""An n-gram's key: a polynomial in its words' hashes, so that its parts can be hashed apart."""

from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b

import numpy as np
import numpy.typing as npt

Keys = npt.NDArray[np.uint64]
BASE = 0x9E3779B97F4A7C15
MASK = 2**64 - 1
POWERS = np.array([pow(BASE, power, 2**64) for power in range(6)], np.uint64)


@lru_cache(2**17)
def word_hash(word: str) -> int:
    """A word's 64-bit hash, which is the same in every process."""
    return int.from_bytes(blake2b(word.encode(), digest_size=8).digest(), "little")


def run_hash(words: Iterable[str]) -> int:
    """The key of a run of words."""
    total = 0
    for word in words:
        total = (total * BASE + word_hash(word)) & MASK
    return total
