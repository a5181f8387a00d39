"""`swatkit score` and `swatkit evaluate`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from swatkit.cli.options import INPUT, configured, encoding_option, engine_options, json_option
from swatkit.cli.session import Located, Session, from_files, in_folders
from swatkit.engine import Engine
from swatkit.results import Result
from swatkit.scoring import report
from swatkit.scoring.keys import Gold, read_answers

DATA_FILES = ("*.data", "*.xml", "*.jsonl")
GOLD_FILES = ("*.gold", "*gold.txt")
context_free_option = click.option(
    "--context-free", is_flag=True, help="Withhold the sentence: give the system the lemma alone."
)
no_hints_option = click.option(
    "--no-hints", is_flag=True, help="Withhold the lemma and part of speech."
)


@click.command()
@click.argument("answers", type=INPUT)
@click.argument("gold", type=INPUT, nargs=-1, required=True)
@click.option(
    "--measure", type=click.Choice(["best", "oot", "oof"]), help="By default, as the files suggest."
)
@json_option
@encoding_option
def score(
    answers: Path, gold: Sequence[Path], measure: str | None, as_json: bool, encoding: str
) -> None:
    """Score an official answer file against gold files, or a folder of them."""
    from swatkit.scoring import scorer

    key = Gold.read(in_folders(gold, GOLD_FILES), encoding)
    lines, is_best = read_answers(answers, encoding)
    is_oof = answers.suffix == ".oof" or (key.has_languages and answers.suffix != ".oot")
    measure = measure or ("best" if is_best else "oof" if is_oof else "oot")
    scored = scorer.score(scorer.joined(lines, key), key, measure)
    scored |= report.provenance(key, {"measure": measure})
    text = "\n".join([*report.measure_lines(scored), *report.closing_lines(scored)])
    click.echo(json.dumps(scored) if as_json else text)


@click.command()
@click.argument("data", type=INPUT)
@click.argument("gold", type=INPUT)
@no_hints_option
@context_free_option
@json_option
@encoding_option
@engine_options
def evaluate(
    data: Path,
    gold: Path,
    no_hints: bool,
    context_free: bool,
    as_json: bool,
    encoding: str,
    offline: bool,
    **settings: Any,
) -> None:
    """Run a system on DATA and score it against GOLD. Either may be a folder."""
    from swatkit.scoring import evaluation

    key = Gold.read(in_folders([gold], GOLD_FILES), encoding)
    items = list(from_files(in_folders([data], DATA_FILES), encoding))
    session = Session(Engine(config=configured(**settings), offline=offline), shows_progress=True)
    results = answer_all(session, items, no_hints, context_free)
    keyed = [
        (evaluation.key_of(item, result), result)
        for (_, item), result in zip(items, results, strict=True)
    ]
    reports = evaluation.evaluate(keyed, key)
    withheld = {"hints": no_hints, "context": context_free}
    parts = session.provenance | {name: "withheld" for name in withheld if withheld[name]}
    closing = report.provenance(key, parts)
    if as_json:
        click.echo(json.dumps(reports | closing))
    else:
        lines = [line for each in reports.values() for line in report.measure_lines(each)]
        click.echo("\n".join([*lines, *report.closing_lines(closing)]))
    session.finish()


def answer_all(
    session: Session, items: Sequence[Located], no_hints: bool, context_free: bool
) -> list[Result]:
    """A result for each item, with its hints or its sentence withheld if so asked."""
    from swatkit.scoring.evaluation import ablated

    results: list[Result] = []
    asked = [(place, ablated(item, not no_hints, not context_free)) for place, item in items]
    session.run(asked, lambda _, result: results.append(result))
    return results
