"""How often the first answer is right on real text, in each language, beside its floor.

The floors are what release 0.2.0 scored. The exit status is 1 if a figure is under its floor.
"""

import csv
import json
import re
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import click
import simplemma

import swatkit
from benchmarks.workload import data_folder, heading, is_content_word, row

LANGUAGES = ("es", "fr", "de", "it", "nl", "pt")
FLOORS = json.loads(Path(__file__).with_name("floors.json").read_text(encoding="utf-8"))
REFLEXIVE = re.compile(r"^(?:se |s'|sich |zich )|-se$|(?<=[aei]r)se$|(?<=[aei]r)si$")
BANDS = (0, 0.2, 0.35, 0.5, 0.65, 1.01)


class Case(NamedTuple):
    """A query with no hints, and the answers that count as right."""

    query: swatkit.Query
    acceptable: list[str]


def keyed_words(name: str, to: str) -> Iterator[Case]:
    for line in (data_folder() / "gold" / f"{name}.jsonl").read_text("utf-8").splitlines():
        item = json.loads(line)
        query = swatkit.Query(item["text"], item["start"], item["end"], to=to)
        yield Case(query, item["accept"][to])


def contrasts(to: str) -> Iterator[Case]:
    lines = Path(__file__).with_name("contrast.tsv").read_text(encoding="utf-8").splitlines()
    for case in csv.DictReader(lines if to == "es" else [], delimiter="\t"):
        yield Case(swatkit.Query(case["text"], to=to), case["acceptable"].split(";"))


def linked_words(to: str) -> Iterator[Case]:
    """XL-WA's content words. The translator's words count as written, and as lemmas."""
    path = data_folder() / "gold" / f"xlwa-en-{to}-dev.tsv"
    for line in path.read_text(encoding="utf-8").splitlines() if path.exists() else ():
        english, translation, links = line.split("\t")
        ours, theirs = english.split(" "), translation.split(" ")
        starts = list(accumulate((len(word) + 1 for word in ours), initial=0))
        pairs = sorted(tuple(map(int, link.split("-"))) for link in links.split())
        for at, word in enumerate(ours):
            linked = [theirs[j] for i, j in pairs if i == at]
            if linked and is_content_word(word):
                lemmas = [simplemma.lemmatize(each, to) for each in linked]
                query = swatkit.Query(english, starts[at], starts[at] + len(word), to=to)
                yield Case(query, [*linked, *lemmas, " ".join(linked), " ".join(lemmas)])


SETS: dict[str, Callable[[str], Iterator[Case]]] = {
    "running-words-dev": lambda to: keyed_words("running-words-dev", to),
    "hard-words-dev": lambda to: keyed_words("hard-words-dev", to),
    "contrast": contrasts,
    "XL-WA": linked_words,
}


def is_right(result: swatkit.Result, case: Case) -> bool:
    """Letter case and a reflexive pronoun are ignored."""

    def plain(word: str) -> str:
        return REFLEXIVE.sub(lambda found: "e" if found[0] == "si" else "", word.lower())

    return bool(result.best) and plain(result.best[0]) in map(plain, case.acceptable)


def task_3(engine: swatkit.BlockingEngine, to: str) -> float | None:
    """`best` with the shipped weights: the first answer's share of the annotators' votes."""
    folder = data_folder() / "gold" / "clwsd2010"
    credits = []
    for gold in sorted(folder.glob(f"{to}/*")):
        votes = {}
        for line in filter(None, gold.read_text("utf-8-sig").splitlines()):
            key, _, answers = line.partition("::")
            entries = (entry.strip().rpartition(" ") for entry in answers.split(";"))
            votes[key.split()[1]] = {word: int(count) for word, _, count in entries if word}
        noun = re.split("[._]", gold.name)[0]
        for query in swatkit.read_queries(folder / f"{noun}.data"):
            assert isinstance(query, swatkit.Query)
            own, best = votes[str(query.id)], engine.substitute(query, to=to).best
            credits.append(own.get(best[0], 0) / sum(own.values()) if best else 0)
    return 100 * sum(credits) / len(credits) if credits else None


@click.command()
@click.argument("system", default="fusion")
def main(system: str) -> None:
    figures: dict[str, dict[str, float]] = {name: {} for name in [*SETS, "Task 3 best"]}
    scored: list[tuple[float, bool]] = []
    with swatkit.BlockingEngine(system, config={}) as engine:
        for to in LANGUAGES:
            for name, read in SETS.items():
                if cases := list(read(to)):
                    results = list(engine.stream(case.query for case in cases))
                    marks = list(map(is_right, results, cases))
                    figures[name][to] = round(100 * sum(marks) / len(marks), 1)
                    if name.endswith("-dev"):
                        firsts = (r.substitutes[0].score if r.substitutes else 0 for r in results)
                        scored += zip(firsts, marks, strict=True)
            if (best := task_3(engine, to)) is not None:
                figures["Task 3 best"][to] = round(best, 1)
    heading([system, *LANGUAGES])
    for name, own in figures.items():
        row(name, *(own.get(to, "") for to in LANGUAGES))
    heading(["The first answer's score", "Words", "Right, %"])
    for low, high in pairwise(BANDS):
        if marks := [mark for score, mark in scored if low <= score < high]:
            row(f"{low} to {min(high, 1)}", len(marks), 100 * sum(marks) / len(marks))
    fallen = [
        f"{name} in {to}: {figures[name][to]} is under {floor}"
        for name, floors in FLOORS.items()
        for to, floor in floors.items()
        if figures[name][to] < floor
    ]
    if fallen:
        raise SystemExit("\n".join(fallen))


if __name__ == "__main__":
    main()
