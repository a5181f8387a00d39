"""Scores for people to read."""

from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import version
from typing import Any

from swatkit.formats.writers import POS_NAMES
from swatkit.scoring.keys import Gold

HEADINGS = {"precision": "P", "recall": "R", "mode_precision": "mode P", "mode_recall": "mode R"}


def provenance(gold: Gold, parts: Mapping[str, str] = {}) -> dict[str, Any]:
    """What produced a score. Two scores are comparable if their golds and accents agree."""
    accents = "folded" if gold.folds_accents else "kept"
    fields = {"swatkit": version("swatkit"), **parts, "gold": gold.digest(), "accents": accents}
    return {
        "diacritics_folded": gold.folds_accents,
        "signature": "|".join(f"{name}:{value}" for name, value in fields.items()),
    }


def measure_lines(report: Mapping[str, Any]) -> Iterator[str]:
    """One measure's table: its figures overall, and by variant, part of speech and step."""
    yield f"{'':<28}" + "".join(f"{heading:>8}" for heading in HEADINGS.values()) + "  answered"
    low, high = report["interval"]
    yield _row(report["measure"], report) + f"   R {low:.2f} to {high:.2f} (95%, over words)"
    for variant in ("distinct", "filled"):
        if variant in report:
            yield _row(f"  {variant}", report[variant])
    for pos, figures in report["by_pos"].items() if len(report["by_pos"]) > 1 else ():
        yield _row(f"  {POS_NAMES[pos]}", figures)
    for step, figures in report.get("by_step", {}).items():
        yield _row(f"  {step}", figures)
    yield ""


def evaluation_lines(
    reports: Mapping[str, Mapping[str, Any]], comparisons: Sequence[Mapping[str, Any]]
) -> Iterator[str]:
    """Each system's tables, and then the comparisons between systems."""
    for system, report in reports.items():
        if comparisons:
            yield system
        for measure in "best", "oot", "oof":
            yield from measure_lines(report[measure])
        yield from closing_lines(report)
        if comparisons:
            yield ""
    for each in comparisons:
        low, high = each["interval"]
        yield (
            f"{each['system']} against {each['against']}, {each['measure']}: "
            f"{each['difference']:+.2f} ({low:+.2f} to {high:+.2f}), p = {each['p']:.3f}"
        )


def tuning_lines(summary: Mapping[str, Any]) -> Iterator[str]:
    """One data set's cross-validated scores, or a line to say that it has too few words."""
    if "best" not in summary:
        yield f"{summary['data']} has too few words to cross-validate."
        return
    yield f"{summary['data']}, cross-validated by word"
    for measure in ("best", "oot"):
        yield from measure_lines(summary[measure])
    yield from closing_lines(summary)
    yield ""


def closing_lines(report: Mapping[str, Any]) -> Iterator[str]:
    """The signature, after a note if diacritics were folded."""
    if report["diacritics_folded"]:
        yield "The gold has no diacritics, so they were folded out of the answers."
    yield report["signature"]


def _row(label: str, figures: Mapping[str, Any]) -> str:
    numbers = "".join(f"{figures[name]:>8.2f}" for name in HEADINGS)
    return f"{label:<28}{numbers}{figures['answered']:>6}/{figures['items']}"
