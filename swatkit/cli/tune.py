"""`swatkit tune`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from swatkit.cli.options import (
    INPUT,
    OUTPUT,
    configured,
    encoding_option,
    engine_options,
    json_option,
    withholding_options,
)
from swatkit.cli.session import DATA_FILES, GOLD_FILES, Session, from_files, in_folders
from swatkit.errors import ConfigError
from swatkit.files import check_not_an_input, replacing
from swatkit.runtime.config import language_code
from swatkit.runtime.engine import Engine
from swatkit.scoring import report
from swatkit.scoring.keys import Gold


@click.command()
@click.argument("pairs", metavar="DATA GOLD [DATA GOLD]...", type=INPUT, nargs=-1, required=True)
@click.option("-o", "--output", type=OUTPUT, help="Save the weights here, for --weights.")
@click.option(
    "--folds", type=click.IntRange(2), default=10, show_default=True, help="Groups of words."
)
@withholding_options
@json_option
@encoding_option
@engine_options
def tune(
    pairs: Sequence[Path],
    output: Path | None,
    folds: int,
    no_hints: bool,
    context_free: bool,
    as_json: bool,
    encoding: str,
    offline: bool,
    **settings: Any,
) -> None:
    """Fit fusion's weights to gold files, and report scores cross-validated by word."""
    from swatkit.scoring import evaluation, tuning

    if len(pairs) % 2:
        raise ConfigError("each DATA needs its GOLD")
    golds = [Gold.read(in_folders([path], GOLD_FILES), encoding) for path in pairs[1::2]]
    items = [
        (gold, place, item)
        for gold, data in zip(golds, pairs[::2], strict=True)
        for place, item in from_files(in_folders([data], DATA_FILES), encoding)
    ]
    check_not_an_input(output)
    languages = {gold.language for gold in golds if gold.language}
    settings["to"] = settings["to"] or min(languages, default=None)
    if others := languages - {language_code(settings["to"] or "es")}:
        raise ConfigError(f"a gold is for {min(others)}, and the run for {settings['to']}")
    session = Session(Engine(config=configured(**settings), offline=offline), shows_progress=True)
    session.engine.keeps_workings = True
    results = session.answer_all([item[1:] for item in items], no_hints, context_free)
    if any(result.failures for result in results):
        session.finish()  # weights fitted round a failure would be wrong for a working component
    if all(result.workings is None for result in results):
        raise ConfigError(f"{session.engine.config.system} has no weights to tune")
    examples = [
        tuning.Example(gold, found, result.workings or ())
        for (gold, _, item), result in zip(items, results, strict=True)
        if (found := gold.find(evaluation.key_of(item, result)))
    ]
    weights = tuning.fit(examples)
    reports = tuning.cross_validate(examples, folds)
    summary = [
        {"data": str(data), **reports.get(gold, {}), **report.provenance(gold, session.provenance)}
        for gold, data in zip(golds, pairs[::2], strict=True)
    ]
    if output:
        with replacing(output) as scratch:
            scratch.write_text(weights.to_json(), encoding="utf-8")
    if as_json:
        click.echo(json.dumps({"cross_validated": summary, "weights": weights.weights}))
    else:
        click.echo("\n".join(line for each in summary for line in report.tuning_lines(each)))
        click.echo(f"Saved. Use it with --weights {output}" if output else weights.to_json())
    session.finish()
