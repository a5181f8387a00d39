"""The reduced LaBSE space in which an English word in context meets Spanish lemmas."""

from functools import cache

import numpy as np
import torch
from torch.nn.functional import normalize

from training.encoder import features

DIMENSIONS = 192


def _unit(vectors: np.ndarray) -> torch.Tensor:
    """LaBSE's tapped layers, averaged."""
    return normalize(torch.from_numpy(np.array(vectors)).float(), dim=2).mean(1)


@cache
def english() -> tuple[torch.Tensor, torch.Tensor]:
    """The centre of English words in context, and the axes that reduce them."""
    some = _unit(features.load("labse", "words")[::7])
    some = some[some.any(1)]
    centre, spread = some.mean(0), some.std(0)
    scaled = (some - centre) / spread
    variances, axes = torch.linalg.eigh(scaled.T @ scaled / len(scaled))
    # Half whitened: the first few axes hold frequency and syntax rather than meaning.
    return centre, (axes * variances.clamp(min=1e-6) ** -0.25)[:, -DIMENSIONS:] / spread[:, None]


def reduce(vectors: np.ndarray, centre: torch.Tensor | None = None) -> torch.Tensor:
    """Unit vectors, centred on their own mean unless told otherwise: that removes the language."""
    unit = _unit(vectors)
    return normalize((unit - (unit.mean(0) if centre is None else centre)) @ english()[1])


def sample_vectors() -> torch.Tensor:
    """A vector for each target in the sample; zeros where LaBSE was not run."""
    words = features.load("labse", "words")
    parts = []
    for start in range(0, len(words), 50_000):
        part = words[start : start + 50_000]
        known = torch.from_numpy(part[:, 0, :8].any(1))[:, None]
        parts.append((reduce(part, english()[0]) * known).half())
    return torch.cat(parts)
