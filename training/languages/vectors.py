"""LaBSE's vectors for each language's common lemmas. They guide the build, and do not ship."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from training import features
from training.languages import wordnets
from training.languages.words import LANGUAGES, frequency
from training.lexicon.vectors import encoded
from training.paths import BUILD


def _path(language: str) -> Path:
    return BUILD / f"languages-vectors-{language}.npz"


@cache
def load(language: str) -> dict[str, Any]:
    return dict(np.load(_path(language)))


def build() -> None:
    model, layers = features.TEACHERS["labse"]
    encoder = model.load(offline=False, depth=max(layers))
    for language in LANGUAGES:
        classes = wordnets.load()[language].classes
        lemmas = [
            word
            for word, by_pos in sorted(classes.items())
            if frequency(word, language) >= 2.5
            and sum(by_pos.values()) >= (2 if " " in word else 0.7)
        ]
        vectors = encoded(encoder, [("", lemma) for lemma in lemmas])
        np.savez(_path(language), lemmas=lemmas, vectors=vectors)
