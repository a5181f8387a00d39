"""Rank by how near each candidate lies to the target as it is used here."""

from collections.abc import Sequence
from typing import Self

from swatkit import Choice, Scores
from swatkit_encoder.vectors import LemmaVectors


class Ranker:
    """Each candidate's fit, from the pass that the encoder's analyser made."""

    version = "1"

    def __init__(self) -> None:
        self._vectors = {language: LemmaVectors(language) for language in LemmaVectors.languages()}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._vectors.clear()  # a mapped file closes with its last array

    def rank_batch(self, choices: Sequence[Choice]) -> list[Scores]:
        return [self._rank(choice) for choice in choices]

    def _rank(self, choice: Choice) -> Scores:
        meaning = choice.analysis.extras.get("encoder.meaning")
        if meaning is None or choice.to not in self._vectors:
            return Scores(choice.candidates, {})
        fit = self._vectors[choice.to].cosines(choice.candidates, meaning)
        return Scores(choice.candidates, {"fit": fit})
