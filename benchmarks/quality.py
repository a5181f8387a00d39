"""fusion or fusion-large: cross-validated scores, the contrast set, calibration and ablations."""

import csv
import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np
from msgspec.structs import replace

import swatkit
from benchmarks.workload import data_folder, heading, row
from swatkit.scoring import tuning
from swatkit.scoring.evaluation import ablated, evaluate, key_of
from swatkit.scoring.keys import Gold
from swatkit.scoring.scorer import votes_for
from swatkit.scoring.tuning import Example
from swatkit.systems.weights import Weights

FOLDS = 10
CONTRAST = Path(__file__).with_name("contrast.tsv")
SIGNAL_GROUPS = {
    "meanings": ("rankers.lexicon.meaning", "rankers.lexicon.confidence"),
    "the encoder's fit": ("rankers.encoder.fit",),
    "frequency": ("rankers.lexicon.frequency", "rankers.lexicon.rarity"),
}


class Task(NamedTuple):
    """Patterns for data and gold: in the data folder or, if they are our own, in this one."""

    data: str
    gold: str
    to: str = "es"

    def files(self, pattern: str) -> list[Path]:
        return sorted([*(data_folder() / "gold").glob(pattern), *CONTRAST.parent.glob(pattern)])


SPANISH = (
    Task("clls-dev.data", "clls-dev.gold"),
    Task("clwsd2010/*.data", "clwsd2010/es/*"),
    Task("everyday.jsonl", "everyday.gold"),
)


def collect(
    engine: swatkit.BlockingEngine,
    tasks: Sequence[Task] = SPANISH,
    hints: bool = True,
    context: bool = True,
) -> list[Example]:
    examples = []
    for task in tasks:
        gold = Gold.read(task.files(task.gold))
        read = [q for path in task.files(task.data) for q in swatkit.read_queries(path)]
        queries = [replace(q, to=task.to) for q in read if isinstance(q, swatkit.Query)]
        results = engine.stream(ablated(query, hints, context) for query in queries)
        for query, result in zip(queries, results, strict=True):
            assert result.ok, result
            if item := gold.find(key_of(query, result)):
                examples.append(Example(gold, item, result.workings))
    return examples


def scores(examples: Sequence[Example], weights: dict[str, Weights] | None = None) -> list[str]:
    """Task 2's best and distinct oot, and Task 3's best, each word held out from its weights."""
    weights = weights or tuning.held_out_weights(examples, FOLDS)
    figures = []
    for at, gold in enumerate(dict.fromkeys(example.gold for example in examples)):
        if at and not gold.has_languages:
            continue  # our own sentences are only tuned on
        own = [(e.item.key, tuning.predict(e, weights[e.word])) for e in examples if e.gold is gold]
        reports = evaluate(own, gold)
        figures.append(reports["best"]["recall"])
        figures += [] if gold.has_languages else [reports["oot"]["distinct"]["recall"]]
    return [f"{figure:.2f}" for figure in figures] + [""] * (3 - len(figures))


def contrast(engine: swatkit.BlockingEngine, weights: Weights) -> float:
    rows = list(csv.DictReader(CONTRAST.read_text(encoding="utf-8").splitlines(), delimiter="\t"))
    right = 0
    for case, result in zip(rows, engine.stream(case["text"] for case in rows), strict=True):
        answer = tuning.ranked(result.workings, weights)
        right += bool(answer) and answer[0].lemma in case["acceptable"].split(";")
    return 100 * right / len(rows)


def without(examples: Sequence[Example], keys: Sequence[str]) -> list[Example]:
    def thinned(evidence: Any) -> Any:
        return dataclasses.replace(
            evidence, signals=[s for s in evidence.signals if s.key not in keys]
        )

    return [Example(e.gold, e.item, list(map(thinned, e.evidence))) for e in examples]


def calibration(examples: Sequence[Example], weights: dict[str, Weights]) -> None:
    pairs = np.array(
        [
            (each.score, votes_for(e.item, e.gold.spelling(each.lemma)) / e.item.total)
            for e in examples
            for each in tuning.predict(e, weights[e.word]).substitutes
        ]
    )
    heading(["Score", "Substitutes", "Mean score", "Mean share of the votes"])
    for low, high in ((0, 0.05), (0.05, 0.15), (0.15, 0.3), (0.3, 1)):
        chosen = pairs[(pairs[:, 0] >= low) & (pairs[:, 0] < high)]
        row(f"{low} to {high}", len(chosen), *(f"{mean:.2f}" for mean in chosen.mean(0)))


def opened(system: str, config: dict[str, Any]) -> swatkit.BlockingEngine:
    engine = swatkit.BlockingEngine(system, config=config)
    engine.engine.keeps_workings = True
    return engine


@click.command()
@click.argument("system", default="fusion")
@click.option("--save", type=click.Path(path_type=Path), help="Write the weights fitted to all.")
@click.option("--labse", is_flag=True, help="Add the LaBSE ranker; only ablate and contrast.")
def main(system: str, save: Path | None, labse: bool) -> None:
    heading([system, "Task 2 best", "Task 2 distinct oot", "Task 3 best"])
    with opened(system, {"rankers": {"labse": {}}} if labse else {}) as engine:
        examples = collect(engine)
        weights, fitted = tuning.held_out_weights(examples, FOLDS), tuning.fit(examples)
        if save:
            save.write_text(fitted.to_json(), encoding="utf-8")
        row("with LaBSE" if labse else "as shipped", *scores(examples, weights))
        if not labse:
            row("context-free twin", *scores(collect(engine, context=False)))
            row(
                "no lemma or part of speech",
                *scores(collect(engine, SPANISH[:1], hints=False), weights),
            )
        for name, keys in SIGNAL_GROUPS.items():
            if keys[0] in fitted.weights:
                row(f"without {name}", *scores(without(examples, keys)))
        acceptable = contrast(engine, fitted)
    if system == "fusion":
        with opened(system, {"ngrams": {"ngram": {}}}) as engine:
            row("with n-gram coherence", *scores(collect(engine)))
        with opened(system, {"translators": {"apertium": {}}}) as engine:
            row("with Apertium, not tuned", *scores(collect(engine), weights))
    print(f"\nContrast set: {acceptable:.1f}% acceptable")
    calibration([e for e in examples if e.gold is examples[0].gold], weights)


if __name__ == "__main__":
    main()
