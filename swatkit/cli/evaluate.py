"""`swatkit evaluate`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from swatkit.cli.options import (
    INPUT,
    OUTPUT,
    component_options,
    configured,
    encoding_option,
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
@click.argument("data", type=INPUT)
@click.argument("gold", type=INPUT)
@click.option(
    "--system",
    "systems",
    multiple=True,
    help="Repeat it, or list names with commas, to compare the others with the first.",
)
@click.option("--html", type=OUTPUT, help="Also write a report here.")
@withholding_options
@json_option
@encoding_option
@component_options
def evaluate(
    data: Path,
    gold: Path,
    systems: Sequence[str],
    html: Path | None,
    no_hints: bool,
    context_free: bool,
    as_json: bool,
    encoding: str,
    offline: bool,
    **settings: Any,
) -> None:
    """Run systems on DATA and score them against GOLD. Either may be a folder."""
    from swatkit.scoring import comparison, evaluation, page

    data_files, gold_files = in_folders([data], DATA_FILES), in_folders([gold], GOLD_FILES)
    key, items = Gold.read(gold_files, encoding), list(from_files(data_files, encoding))
    check_not_an_input(html)
    names = dict.fromkeys(name.strip() for listed in systems for name in listed.split(","))
    settings["to"] = settings["to"] or key.language
    configs = [configured(name, **settings) for name in names or [None]]
    language = language_code(configs[0].to)
    if key.language not in (None, language):
        raise ConfigError(f"{gold} is for {key.language}, not {language}")
    sessions = [
        Session(Engine(config=each, offline=offline), shows_progress=True) for each in configs
    ]
    runs = []
    for session in sessions:
        results = session.answer_all(items, no_hints, context_free)
        keyed = [(evaluation.key_of(i, r), r) for (_, i), r in zip(items, results, strict=True)]
        scores = evaluation.evaluate(keyed, key) | report.provenance(key, session.provenance)
        faults = list(session.tally.faults())
        runs.append(comparison.Run(session.engine.config.system, keyed, scores, faults))
    comparisons = comparison.compare(runs, key) if runs[1:] else []
    if html:
        with replacing(html) as scratch:
            scratch.write_text(page.html_report(runs, comparisons, key, language), "utf-8")
    reports = {run.system: run.report for run in runs}
    if as_json:
        several = {"systems": reports, "comparisons": comparisons}
        click.echo(json.dumps(several if comparisons else runs[0].report))
    else:
        click.echo("\n".join(report.evaluation_lines(reports, comparisons)))
    if sum(session.sum_up() for session in sessions):
        raise SystemExit(1)
