"""Several systems' results on one gold: how they differ, and where each does worst."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from swatkit.formats.writers import answers_of
from swatkit.model.results import Result
from swatkit.scoring import scorer
from swatkit.scoring.keys import Gold, Key


@dataclass(frozen=True)
class Run:
    """One system's results, its scores, and a sentence for each thing that went wrong."""

    system: str
    results: Sequence[tuple[Key, Result]]
    report: dict[str, Any]
    faults: Sequence[str] = ()

    def marks(self, gold: Gold, measure: str) -> list[scorer.Marked]:
        """For every gold item, in the gold's order. Repeated answers count once."""
        lines = ((key, list(dict.fromkeys(answers_of(r, measure)))) for key, r in self.results)
        answers = scorer.joined(lines, gold)
        return [
            scorer.mark(item, answers.get(key, ()), measure) for key, item in gold.items.items()
        ]


def measures_for(gold: Gold) -> dict[str, str]:
    """The measures on which systems are compared, by their labels."""
    return {"best": "best"} | (
        {"distinct oof": "oof"} if gold.has_languages else {"distinct oot": "oot"}
    )


def compare(runs: Sequence[Run], gold: Gold) -> list[dict[str, Any]]:
    """Each system against the first, by a paired bootstrap: both get the same draws of words."""
    found = []
    for label, measure in measures_for(gold).items():
        first, *others = (run.marks(gold, measure) for run in runs)
        for run, marks in zip(runs[1:], others, strict=True):
            gaps = scorer.resampled_recalls(marks) - scorer.resampled_recalls(first)
            tail = min(np.count_nonzero(gaps <= 0), np.count_nonzero(gaps >= 0))
            gap = sum(a.credit - b.credit for a, b in zip(marks, first, strict=True)) / len(marks)
            found.append(
                {
                    "measure": label,
                    "system": run.system,
                    "against": runs[0].system,
                    "difference": round(100 * gap, 2),
                    "interval": scorer.interval(gaps),
                    "p": round(min(1.0, 2 * (int(tail) + 1) / (len(gaps) + 1)), 4),
                }
            )
    return found


def worst_words(run: Run, gold: Gold, count: int) -> list[tuple[float, float, scorer.Marked]]:
    """The words that lose most on best: their score, their ceiling, and their worst item."""

    def ceiling(marked: scorer.Marked) -> float:
        return max(marked.item.votes.values()) / marked.item.total

    found = [
        (
            100 * sum(each.credit for each in marks) / len(marks),
            100 * sum(map(ceiling, marks)) / len(marks),
            min(marks, key=lambda each: each.credit - ceiling(each)),
        )
        for marks in scorer.by_word(run.marks(gold, "best"))
    ]
    return sorted(found, key=lambda word: word[0] - word[1])[:count]
