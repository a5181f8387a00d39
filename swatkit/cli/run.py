"""`swatkit run`."""

import hashlib
import os
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from swatkit.cli.options import OUTPUT, configured, encoding_option, engine_options
from swatkit.cli.output import opened
from swatkit.cli.session import Located, Session, from_files, numbered
from swatkit.errors import InputError
from swatkit.extension.registry import Registry
from swatkit.files import note_input
from swatkit.formats.readers import READERS, Item
from swatkit.formats.writers import FORMATS, Writer
from swatkit.model.query import HEAD, Query, Unreadable, checked_query, locate, part_of_speech
from swatkit.model.results import Result
from swatkit.runtime.config import Config, language_code
from swatkit.runtime.engine import Engine

SUFFIXES = {".json": "jsonl", ".ndjson": "jsonl"} | {f".{form}": form for form in FORMATS}
DEFAULT_CLUSTER = "dask"
FILE_NAME = re.compile(r"[^\[<]*\.[A-Za-z]{2,6}|\S*[/\\]\S*")


@click.command()
@click.argument("inputs", metavar="SENTENCE|FILE...", nargs=-1, required=True)
@click.option("-o", "--output", type=OUTPUT, help="Write here. Its suffix can choose the format.")
@click.option("--format", "form", type=click.Choice(FORMATS), help="A table by default.")
@click.option(
    "--top", type=click.IntRange(1), default=10, show_default=True, help="How many substitutes."
)
@click.option("--target", metavar="WORD", help="The target, in text with no mark.")
@click.option("--pos", metavar="n|v|a|r", help="The target's part of speech.")
@click.option("--explain", is_flag=True, help="Show what proposed and moved each substitute.")
@click.option(
    "--input-format", type=click.Choice(list(READERS)), help="If the name and first line mislead."
)
@click.option(
    "--task", type=click.Choice(["2", "3"]), help="Task 3's answer keys end in the language."
)
@click.option(
    "--resume", is_flag=True, help="Fail, rather than start over, if an interrupted run differs."
)
@click.option("--cluster", metavar="ADDRESS", help="Spread the work over this Dask cluster.")
@encoding_option
@engine_options
def run(
    inputs: Sequence[str],
    output: Path | None,
    form: str | None,
    top: int,
    target: str | None,
    pos: str | None,
    explain: bool,
    input_format: str | None,
    task: str | None,
    resume: bool,
    cluster: str | None,
    encoding: str,
    offline: bool,
    **settings: Any,
) -> None:
    """Rank substitutes for a sentence, or for each query in files.

    Mark the target as [word] or <head>word</head>. Files hold marked lines, JSON Lines, CSV or
    SemEval XML; - is standard input.
    """
    config, pos = configured(**settings), part_of_speech(pos)
    output = None if str(output) == "-" else output
    form = form or (SUFFIXES.get(output.suffix.lower()) if output else None) or "table"
    language = language_code(config.to)
    is_task_3 = task == "3" if task else form == "oof" or language != "es"
    writer = Writer(form, explain, f".{language}" if is_task_3 else "")
    sources = [_source(given, target) for given in inputs]
    paths = [source for source in sources if isinstance(source, Path)]
    for path in paths:
        note_input(path)  # now, since it is read only when its turn comes

    def items() -> Iterator[Located]:
        for source in sources:
            found = (
                from_files([source], encoding, input_format)
                if isinstance(source, Path)
                else [("", source)]
            )
            yield from ((place, _with_defaults(item, target, pos)) for place, item in found)

    is_live = not all(path.is_file() for path in paths)
    shows_progress = bool(output) or not sys.stdout.isatty()
    session = Session(_engine(config, top, offline, cluster), shows_progress, is_live)
    with opened(output, session.tally, is_live, resume) as sink:
        is_plain = form == "table" and not (sink.is_terminal and "NO_COLOR" not in os.environ)

        def begin() -> Iterator[Located]:
            made_with = ascii([writer, top, config.tables, session.provenance])
            signature = hashlib.sha256(made_with.encode()).hexdigest()
            return sink.begin(writer.header(), signature, numbered(items()))

        def write(item: Item, result: Result) -> None:
            text = writer.format(result)
            sink.write(item, click.unstyle(text) if is_plain else text)

        session.run(begin, write)
    session.finish()


def _source(given: str, target: str | None) -> Path | Query:
    if given == "-" or os.path.exists(given):
        return Path(given)
    if FILE_NAME.fullmatch(given) and not HEAD.search(given) and "[" not in given:
        raise InputError(f"{given}: no such file")
    query = checked_query(given, {"target": target})
    if isinstance(query, Unreadable):
        raise InputError(query.error)
    locate(query)  # a sentence without a clear target is a wrong call
    return query


def _with_defaults(item: Item, target: str | None, pos: str | None) -> Item:
    if not isinstance(item, Query) or not (target or pos):
        return item
    has_own = item.start is not None or item.target or HEAD.search(item.text)
    return replace(item, target=item.target if has_own else target, pos=item.pos or pos)


def _engine(config: Config, top: int, offline: bool, cluster: str | None) -> Engine:
    if cluster is None:
        return Engine(config=config, top=top, offline=offline)
    scheme, separator, address = cluster.partition("+")
    factory = Registry().find("clusters", scheme if separator else DEFAULT_CLUSTER).load()
    engine: Engine = factory(address or cluster, config, top, offline)
    return engine
