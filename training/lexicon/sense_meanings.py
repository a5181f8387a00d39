"""Where each sense lies among the translations: LaBSE's view of the words that have it."""

from collections import Counter
from functools import cache

import numpy as np
import torch
from torch.nn.functional import normalize

from training import meaning_space, sample, wordnet
from training.choices import sense_prior
from training.judgements import Judgements
from training.lexicon import vectors
from training.paths import BUILD

MEANINGS = BUILD / "sense-meanings.npz"


@cache
def load() -> dict[int, np.ndarray]:
    with np.load(MEANINGS) as stored:
        return dict(zip(stored["synsets"].tolist(), stored["vectors"], strict=True))


def build() -> None:
    judged, meanings = Judgements(), meaning_space.sample_vectors()
    forms = [s.text[t.start : t.start + 4].lower() for s in sample.load() for t in s.tokens]
    rows = ((judged.reliable >= 0) & meanings.any(1)).nonzero()[:, 0]
    senses = judged.reliable[rows]
    # A sense's rarer words say more about it than yet another use of its commonest.
    uses = list(zip(senses.tolist(), (forms[row] for row in rows.tolist()), strict=True))
    counts = Counter(uses)
    weights = torch.tensor([counts[use] ** -0.75 for use in uses])
    total = torch.zeros(len(judged.synsets), meaning_space.DIMENSIONS)
    total.index_add_(0, senses, meanings[rows].float() * weights[:, None])
    stored = vectors.load()
    for headword, vector in zip(stored["english"].tolist(), stored["english_vectors"], strict=True):
        listed = wordnet.load().headwords.get(tuple(headword), [])
        for sense, prior in zip(listed, sense_prior(listed), strict=True):
            if (row := judged.choices.rows.get(sense.synset)) is not None:
                total[row] += prior**0.5 * torch.from_numpy(vector)
    np.savez(MEANINGS, synsets=judged.synsets, vectors=normalize(total))
