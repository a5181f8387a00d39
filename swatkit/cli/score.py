"""`swatkit score`."""

import json
from collections.abc import Sequence
from pathlib import Path

import click

from swatkit.cli.options import INPUT, encoding_option, json_option
from swatkit.cli.session import GOLD_FILES, in_folders
from swatkit.scoring import report
from swatkit.scoring.keys import Gold, read_answers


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
