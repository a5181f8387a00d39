"""Rank by how near each candidate lies to the target as it is used here."""

from collections.abc import Sequence
from typing import Self

from swatkit import Choice, Limits, Scores
from swatkit_encoder.analyser import FIT
from swatkit_encoder.vectors import LemmaVectors


class Ranker:
    """Each candidate's fit, from the pass that the encoder's analyser made."""

    needs: tuple[str, ...] = ("the target's vector",)
    signals = {"fit": "how near it lies to the word as it is used here"}
    limits = Limits(batch_size=512, inline=True)
    version = "1"

    def __init__(self) -> None:
        self._vectors = {language: LemmaVectors(language) for language in LemmaVectors.languages()}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._vectors.clear()  # a mapped file closes with its last array

    def rank_batch(self, choices: Sequence[Choice]) -> list[Scores]:
        """Return each candidate's fit; none in a language that has no vectors."""
        return [self._rank(choice) for choice in choices]

    def _rank(self, choice: Choice) -> Scores:
        target = choice.analysis.extras.get(FIT)
        if target is None or choice.to not in self._vectors:
            return Scores(choice.candidates, {})
        fit = self._vectors[choice.to].cosines(choice.candidates, target)
        return Scores(choice.candidates, {"fit": fit})
