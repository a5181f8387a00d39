"""LaBSE's vectors for the common Spanish lemmas, each out of context."""

from collections import defaultdict
from functools import cache
from typing import Any

import numpy as np

from swatkit_encoder.large.hub import HubEncoder
from training.encoder import features, meaning_space
from training.packs import tail
from training.packs.words import frequency
from training.paths import BUILD

VECTORS = BUILD / "lemma-vectors.npz"


@cache
def load() -> dict[str, Any]:
    return dict(np.load(VECTORS))


def build() -> None:
    strengths: dict[str, dict[str, float]] = defaultdict(lambda: dict.fromkeys("nvar", 0.0))
    for synset, words in tail.load()["es"].by_synset.items():
        for word, strength in words.items():
            strengths[word][tail.pos_of(synset)] += strength
    lemmas = [
        word
        for word, by_pos in sorted(strengths.items())
        if word.islower()
        and frequency(word, "es") >= 2.4
        and sum(by_pos.values()) >= (1 if " " in word else 0.2)
    ]
    shares = np.array([list(strengths[word].values()) for word in lemmas])
    model, layers = features.TEACHERS["labse"]
    encoder = model.load(offline=False, depth=max(layers))
    np.savez(
        VECTORS,
        spanish=lemmas,
        classes=shares / shares.sum(1, keepdims=True) > 0.15,
        spanish_vectors=_encoded(encoder, lemmas),
    )


def _encoded(encoder: HubEncoder, lemmas: list[str]) -> np.ndarray:
    layers = features.TEACHERS["labse"][1]
    order = np.argsort([len(encoder.tokenizer.tokenize(lemma)) for lemma in lemmas], kind="stable")
    raw = np.zeros((len(lemmas), len(layers), 768), np.float32)
    for rows in np.array_split(order, len(order) // 256):
        texts = [lemmas[row] for row in rows]
        raw[rows] = encoder.encode(texts, [[(0, len(text))] for text in texts], layers).spans
    return meaning_space.reduce(raw).numpy()
