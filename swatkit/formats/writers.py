"""Results as a table, JSON Lines, CSV, or the official answer files."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import click
import msgspec

from swatkit.files.reading import UNPRINTABLE, printable
from swatkit.model.results import Result, Substitute
from swatkit.model.values import Passage

FORMATS = ("table", "jsonl", "csv", "best", "oot", "oof")
CSV_COLUMNS = (
    "id",
    "target",
    "start",
    "end",
    "lemma",
    "pos",
    "substitutes",
    "scores",
    "note",
    "error",
)
FORM_COLUMNS = ("forms", "genders", "meanings", "labels")
POS_NAMES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
BAR = 12  # characters for a score of 1


@dataclass(frozen=True)
class Writer:
    """Turns results into the text of one of FORMATS."""

    form: str
    explain: bool = False
    key_suffix: str = ""  # Task 3 keys carry the language: "coach.n.es"

    def header(self) -> str:
        """Return what stands above the first result."""
        columns = *CSV_COLUMNS, *(["explanation"] if self.explain else []), *FORM_COLUMNS
        return _csv_line(columns) if self.form == "csv" else ""

    def format(self, result: Result) -> str:
        """Return one result's lines."""
        match self.form:
            case "table":
                return "\n".join(_table(result, self.explain)) + "\n\n"
            case "jsonl":
                return _json(result.to_dict(self.explain)) + "\n"
            case "csv":
                return _csv_line(_cells(result, self.explain))
        key = _unbroken(f"{result.lemma or '-'}.{result.pos or 'x'}{self.key_suffix}")
        answers = (printable(a).replace(";", ",") for a in answers_of(result, self.form))
        colons = "::" if self.form == "best" else ":::"
        return f"{key} {_unbroken(str(result.id))} {colons} {';'.join(answers)}".rstrip() + "\n"


def answers_of(result: Result, measure: str) -> Sequence[str]:
    """Return a result's answers for "best", "oot" or "oof"."""
    return {"best": result.best, "oot": result.oot, "oof": result.oot[:5]}[measure]


def _json(value: object) -> str:
    text = msgspec.json.encode(value).decode()
    return UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _unbroken(field: str) -> str:
    return re.sub(r"[\s:;]", "_", printable(field)) or "-"


def _cells(result: Result, explain: bool) -> list[object]:
    if result.error is not None:
        return [
            result.id,
            *[""] * (len(CSV_COLUMNS) - 2),
            result.error,
            *[""] * (explain + len(FORM_COLUMNS)),
        ]
    return [
        *(result.id, result.target, result.start, result.end, result.lemma, result.pos),
        "; ".join(substitute.lemma for substitute in result.substitutes),
        "; ".join(str(substitute.score) for substitute in result.substitutes),
        result.note,
        "; ".join(f"{failure.component}: {failure.error}" for failure in result.failures),
        *([_json([each.to_dict(True) for each in result.substitutes])] if explain else []),
        "; ".join(substitute.form for substitute in result.substitutes),
        "; ".join(substitute.gender or "" for substitute in result.substitutes),
        "; ".join(substitute.meaning or "" for substitute in result.substitutes),
        "; ".join(" ".join(substitute.labels) for substitute in result.substitutes),
    ]


def _csv_line(cells: Sequence[object]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(map(_inert, cells))
    return line.getvalue()


def _inert(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula."""
    if not isinstance(cell, str):
        return cell
    text = printable(cell)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _table(result: Result, explain: bool) -> Iterator[str]:
    if result.error is not None or result.passage is None:
        yield click.style(printable(f"{result.id}: {result.error}"), fg="red")
        return
    yield _marked(result.passage)
    pos = f" ({POS_NAMES[result.pos]})" if result.pos in POS_NAMES else ""
    yield click.style(printable(result.lemma) + pos, dim=True)
    for found in result.alignments if explain else ():
        yield f"{found.translator}, aligned by {found.step}: {_marked(found.passage)}"
    labels = list(map(_label, result.substitutes))
    width = max(map(len, labels), default=0)
    for rank, (label, substitute) in enumerate(zip(labels, result.substitutes, strict=True), 1):
        lemma = click.style(label.ljust(width), bold=rank == 1)
        bar = click.style(("█" * round(substitute.score * BAR)).ljust(BAR), fg="cyan")
        english = printable(", ".join(substitute.english))
        yield f"{rank:>3}  {lemma}  {substitute.score:.2f} {bar} {english}".rstrip()
        for line in _explanation(substitute) if explain else ():
            yield click.style("       " + printable(line), dim=True)
    if result.note:
        yield "  " + printable(result.note)
    for failure in result.failures:
        yield click.style(printable(f"  {failure.component} failed: {failure.error}"), fg="red")


def _label(substitute: Substitute) -> str:
    """Such as "entrenador (entrenadores, m.)" or "camión (m., MX)"."""
    form = None if substitute.form == substitute.lemma else substitute.form
    gender = substitute.gender and f"{substitute.gender}."
    notes = [note for note in (form, gender, *substitute.labels) if note]
    return printable(substitute.lemma + (f" ({', '.join(notes)})" if notes else ""))


def _marked(passage: Passage) -> str:
    word = click.style(f"[{printable(passage.word)}]", bold=True)
    return printable(passage.before) + word + printable(passage.after)


def _explanation(substitute: Substitute) -> Iterator[str]:
    if substitute.proposed_by:
        yield f"proposed by {', '.join(substitute.proposed_by)}"
    strongest = sorted(substitute.evidence.items(), key=lambda item: -abs(item[1]))[:5]
    if strongest:
        yield ", ".join(f"{name} {amount:+g}" for name, amount in strongest)
    if substitute.ngram:
        yield f'n-gram "{substitute.ngram}"'
