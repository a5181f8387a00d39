"""One self-contained page for an evaluation. It has no script, and loads nothing."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from swatkit.formats.writers import POS_NAMES
from swatkit.scoring import scorer
from swatkit.scoring.comparison import Run, measures_for, worst_words
from swatkit.scoring.keys import Gold
from swatkit.scoring.published import published_for

WORST = 10
LABEL, BARS, ROW = 130, 300, 26  # the chart's measures, in pixels


def html_report(
    runs: Sequence[Run], comparisons: Sequence[Mapping[str, Any]], gold: Gold, language: str
) -> str:
    """The runs' scores and comparisons as an HTML page, with charts."""
    task, published = published_for(gold, language)
    measures = measures_for(gold)
    marks = {
        (run.system, label): run.marks(gold, m) for run in runs for label, m in measures.items()
    }
    charts = (
        _chart(
            label, {run.system: marks[run.system, label] for run in runs}, published.get(label, {})
        )
        for label in measures
    )
    by_pos = (
        [run.system, label, *(_recall(marks[run.system, label], pos) for pos in [None, *POS_NAMES])]
        for run in runs
        for label in measures
    )
    differences = (
        [
            c["system"],
            c["against"],
            c["measure"],
            c["difference"],
            "{} to {}".format(*c["interval"]),
            str(c["p"]),
        ]
        for c in comparisons
    )
    compared = _table(
        ["System", "Against", "Measure", "Difference", "95% interval", "p"], differences
    )
    return Template(Path(__file__).with_name("report.html").read_text(encoding="utf-8")).substitute(
        systems=escape(", ".join(run.system for run in runs)),
        faults="".join(
            f'<p class="fault" role="alert"><b>{escape(run.system)} did not run as configured, so '
            f"its scores mislead.</b> {escape(fault)}</p>"
            for run in runs
            for fault in run.faults
        ),
        items=f"{len(gold.items):,}",
        charts="".join(charts),
        caveat=task
        and f"Grey bars are published for all of {task}, and compare only with that data.",
        comparisons=f"<h2>Paired bootstrap, over words</h2>{compared}" if comparisons else "",
        by_pos=_table(["System", "Measure", "all", *POS_NAMES.values()], by_pos),
        worst="".join(f"<h3>{escape(run.system)}</h3>{_worst(run, gold)}" for run in runs),
        signatures="".join(
            f"<p><code>{escape(run.report['signature'])}</code></p>" for run in runs
        ),
    )


def _recall(marks: Sequence[scorer.Marked], pos: str | None) -> float | str:
    own = [each for each in marks if pos in (None, each.item.key.pos)]
    return scorer.figures(own)["recall"] if own else ""


def _chart(
    label: str, ours: Mapping[str, Sequence[scorer.Marked]], theirs: Mapping[str, float]
) -> str:
    bars = [
        (scorer.figures(marks)["recall"], name, scorer.interval(scorer.resampled_recalls(marks)))
        for name, marks in ours.items()
    ]
    bars += [(recall, name, []) for name, recall in theirs.items()]
    scale = BARS / max(1, *(max([recall, *bounds]) for recall, _, bounds in bars))
    shapes = []
    for row, (recall, name, bounds) in enumerate(sorted(bars, reverse=True)):
        ends = [round(LABEL + bound * scale) for bound in bounds]
        shapes.append(
            f'<g transform="translate(0 {row * ROW})" class="{"ours" if bounds else "theirs"}">'
            f'<text x="{LABEL - 8}" y="17" text-anchor="end">{escape(name)}</text>'
            f'<rect x="{LABEL}" y="4" width="{recall * scale:.1f}" height="18" rx="3"/>'
            + (f'<path d="M{ends[0]} 13H{ends[1]}"/>' if ends else "")
            + f'<text x="{LABEL + BARS + 48}" y="17" text-anchor="end">{recall:.2f}</text></g>'
        )
    box = f"0 0 {LABEL + BARS + 50} {ROW * len(bars)}"
    svg = f'<svg viewBox="{box}" role="img" aria-label="{label}, by system">{"".join(shapes)}</svg>'
    return f"<figure><h3>{label}</h3>{svg}</figure>"


def _worst(run: Run, gold: Gold) -> str:
    results = {item.key: result for key, result in run.results if (item := gold.find(key))}
    rows = []
    for score, ceiling, marked in worst_words(run, gold, WORST):
        item, result = marked.item, results.get(marked.item.key)
        passage = result.passage if result else None
        votes = sorted(item.votes.items(), key=lambda vote: -vote[1])
        rows.append(
            [
                f"{item.key.lemma}.{item.key.pos}",
                score,
                ceiling,
                f"{passage.before}[{passage.word}]{passage.after}" if passage else "",
                ", ".join(result.best) if result else "",
                "; ".join(f"{word} {count}" for word, count in votes),
            ]
        )
    return _table(["Word", "best", "Ceiling", "Its worst item", "Answer", "Gold"], rows)


def _table(headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    def cell(value: object) -> str:
        is_number = isinstance(value, float)
        return (
            f'<td class="number">{value:.2f}</td>'
            if is_number
            else f"<td>{escape(str(value))}</td>"
        )

    head = "".join(f"<th>{heading}</th>" for heading in headings)
    body = "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in rows)
    return f'<div class="scrolls"><table><tr>{head}</tr>{body}</table></div>'
