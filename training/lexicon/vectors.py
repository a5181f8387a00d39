"""LaBSE's vectors for the common lemmas of both languages, each out of context."""

from functools import cache
from typing import Any

import numpy as np
from wordfreq import zipf_frequency

from swatkit_large.hub import HubEncoder
from training import features, meaning_space, wordnet
from training.lexicon import links, spanish
from training.paths import BUILD

VECTORS = BUILD / "lemma-vectors.npz"
FRAME = {"n": "the ", "v": "to "}  # tells LaBSE which part of speech is meant


@cache
def load() -> dict[str, Any]:
    return dict(np.load(VECTORS))


def is_common(english: str) -> bool:
    return english.islower() and " " not in english and zipf_frequency(english, "en") >= 2.5


def build() -> None:
    found, inventory = links.load(), wordnet.load()
    strengths = links.class_strengths()
    lemmas = [
        word
        for word, by_pos in sorted(strengths.items())
        if word.islower()
        and spanish.frequency(word) >= 2.4
        and sum(by_pos.values()) >= (2.5 if " " in word else 0.7)
    ]
    shares = np.array([list(strengths[word].values()) for word in lemmas])
    headwords = [
        (lemma, pos)
        for lemma, pos in sorted({*inventory.headwords, *found.by_headword})
        if is_common(lemma) or (pos == "v" and " " in lemma)
    ]
    model, layers = features.TEACHERS["labse"]
    encoder = model.load(offline=False, depth=max(layers))
    np.savez(
        VECTORS,
        spanish=lemmas,
        classes=shares / shares.sum(1, keepdims=True) > 0.15,
        spanish_vectors=encoded(encoder, [("", lemma) for lemma in lemmas]),
        english=headwords,
        english_vectors=encoded(encoder, [(FRAME.get(pos, ""), word) for word, pos in headwords]),
    )


def encoded(encoder: HubEncoder, framed: list[tuple[str, str]]) -> np.ndarray:
    layers = features.TEACHERS["labse"][1]
    sizes = [len(encoder.tokenizer.tokenize(frame + word)) for frame, word in framed]
    order = np.argsort(sizes, kind="stable")
    raw = np.zeros((len(framed), len(layers), 768), np.float32)
    for rows in np.array_split(order, len(order) // 256):
        pairs = [framed[row] for row in rows]
        spans = [[(len(frame), len(frame + word))] for frame, word in pairs]
        raw[rows] = encoder.encode(["".join(pair) for pair in pairs], spans, layers).spans
    return meaning_space.reduce(raw).numpy()
