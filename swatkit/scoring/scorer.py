"""best, oot and oof, by the rules of the official scorers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt

from swatkit.errors import InputError
from swatkit.scoring.keys import Gold, Item, Key
from swatkit.systems.paper import filled

SIZES = {"oot": 10, "oof": 5}
RESAMPLES = 2000
Answers = Mapping[Key, Sequence[str]]


@dataclass(frozen=True)
class Marked:
    """A gold item, the credit that its answers earned, and whether they found its mode."""

    item: Item
    is_answered: bool
    credit: float
    has_mode: bool


def joined(lines: Iterable[tuple[Key, Sequence[str]]], gold: Gold) -> Answers:
    """Answers by gold item, spelt as the gold is. A second line for an item is ignored."""
    answers: dict[Key, Sequence[str]] = {}
    for key, words in lines:
        if item := gold.find(key):
            answers.setdefault(item.key, [gold.spelling(word) for word in words])
    if not answers:
        raise InputError("no item is in the gold: do the two files belong together?")
    return answers


def votes_for(item: Item, answer: str) -> int:
    """A gold entry with a hyphen also matches with a space in its place."""
    if answer in item.votes or " " not in answer:
        return item.votes.get(answer, 0)
    return next((n for word, n in item.votes.items() if word.replace("-", " ") == answer), 0)


def mark(item: Item, answers: Sequence[str], measure: str) -> Marked:
    """The paper's equations (1) and (2)."""
    read = answers[: SIZES.get(measure)]
    credit = sum(votes_for(item, answer) for answer in read) / item.total
    if measure == "best":
        credit, read = credit / (len(read) or 1), read[:1]
    modes = {item.mode, item.mode.replace("-", " ")} if item.mode else set()
    return Marked(item, bool(read), credit, not modes.isdisjoint(read))


def figures(marks: Sequence[Marked]) -> dict[str, float]:
    """Precision and recall, plain and of the mode, in percent; and the counts of items."""
    answered = [each for each in marks if each.is_answered]
    credit, modes = sum(m.credit for m in marks), sum(m.has_mode for m in marks)
    return {
        "precision": _percent(credit, len(answered)),
        "recall": _percent(credit, len(marks)),
        "mode_precision": _percent(modes, sum(m.item.mode is not None for m in answered)),
        "mode_recall": _percent(modes, sum(m.item.mode is not None for m in marks)),
        "items": len(marks),
        "answered": len(answered),
    }


def score(answers: Answers, gold: Gold, measure: str) -> dict[str, Any]:
    """One measure's report: its figures, recall's interval, and their breakdowns."""

    def marked(change: Callable[[Sequence[str]], Sequence[str]] = list) -> list[Marked]:
        return [
            mark(item, change(answers.get(key, ())[: SIZES.get(measure)]), measure)
            for key, item in gold.items.items()
        ]

    marks = marked()
    report: dict[str, Any] = {"measure": measure, **figures(marks)}
    report["interval"] = interval(resampled_recalls(marks))
    report["by_pos"] = {
        pos: figures(some)
        for pos in "nvar"
        if (some := [each for each in marks if each.item.key.pos == pos])
    }
    if measure in SIZES:
        report["distinct"] = figures(marked(lambda words: list(dict.fromkeys(words))))
        report["filled"] = figures(marked(lambda words: filled(words, SIZES[measure])))
    return report


def by_word(marks: Sequence[Marked]) -> list[list[Marked]]:
    """The marks, grouped by lemma and part of speech."""
    words: dict[tuple[str, str | None], list[Marked]] = {}
    for each in marks:
        words.setdefault(each.item.key[:2], []).append(each)
    return list(words.values())


def resampled_recalls(marks: Sequence[Marked]) -> npt.NDArray[np.float64]:
    """Whole words are drawn, since one word's items move together; for one gold, the same ones."""
    words = by_word(marks)
    sums, sizes = np.array([(sum(each.credit for each in own), len(own)) for own in words]).T
    rng = np.random.default_rng(0)
    draws = (rng.integers(len(words), size=len(words)) for _ in range(RESAMPLES))
    return np.array([100 * sums[drawn].sum() / sizes[drawn].sum() for drawn in draws])


def interval(draws: npt.NDArray[np.float64]) -> list[float]:
    """The middle 95%."""
    return [round(float(bound), 2) for bound in np.percentile(draws, [2.5, 97.5])]


def _percent(part: float, whole: int) -> float:
    # Halves round up, as they do in the official scorers.
    return int(10_000 * part / whole + 0.5 + 1e-9) / 100 if whole else 0.0
