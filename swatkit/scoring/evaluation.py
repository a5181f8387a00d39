"""Score an engine's results against gold."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from swatkit.errors import InputError
from swatkit.formats.writers import answers_of
from swatkit.model.query import Query, Unreadable, locate
from swatkit.model.results import Result
from swatkit.scoring import scorer
from swatkit.scoring.keys import Gold, Key


def key_of(query: Query | Unreadable, result: Result) -> Key:
    """The query's own lemma and part of speech name the item, even when they were withheld."""
    if isinstance(query, Unreadable):
        return Key.of("", None, query.id)
    return Key.of(query.lemma or result.lemma, query.pos or result.pos, query.id)


def ablated(query: Query | Unreadable, hints: bool, context: bool) -> Query | Unreadable:
    """The query without its lemma and part of speech, or without its sentence."""
    if isinstance(query, Unreadable):
        return query
    if not context:
        try:
            word = query.lemma or locate(query).text
        except InputError:
            return query
        query = replace(query, text=word, start=0, end=len(word), target=None)
    return query if hints else replace(query, lemma=None, pos=None)


def evaluate(results: Sequence[tuple[Key, Result]], gold: Gold) -> dict[str, dict[str, Any]]:
    """Task 2's measures, and Task 3's out-of-five, each with its breakdowns."""
    reports = {}
    for measure in ("best", "oot", "oof"):
        answers = scorer.joined(((key, answers_of(r, measure)) for key, r in results), gold)
        reports[measure] = scorer.score(answers, gold, measure)
        if any(result.alignments for _, result in results):
            reports[measure]["by_step"] = _by_step(results, answers, gold, measure)
    return reports


def _by_step(
    results: Iterable[tuple[Key, Result]], answers: scorer.Answers, gold: Gold, measure: str
) -> dict[str, dict[str, float]]:
    """Section 4.3: how many items each step aligned, and how they scored."""
    marks: dict[str, list[scorer.Marked]] = {}
    for key, result in results:
        if item := gold.find(key):
            step = "none"
            for found in result.alignments[:1]:
                step = f"{found.translator}/{found.step}"
            marks.setdefault(step, []).append(scorer.mark(item, answers[item.key], measure))
    return {step: scorer.figures(marks[step]) for step in sorted(marks)}
