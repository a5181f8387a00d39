"""`swatkit lexicon`."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import click

from swatkit import ConfigError, data_folder, language_and_region, language_code
from swatkit.files import Skipped, note_input, printable
from swatkit_lexicon.importing.readers import READERS, grouped
from swatkit_lexicon.importing.readers.source import Request


@click.group()
def lexicon() -> None:
    """Import dictionaries, thesauri, word lists and translation memories."""


@lexicon.command("import")
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write here, to be named in a config. Without it, the lexicon is installed.",
)
@click.option("--name", help="To install it under; by default, the first file's.")
@click.option("--format", "form", type=click.Choice(list(READERS)), help="If it cannot be told.")
@click.option("--from", "language", metavar="LANGUAGE", help="Of the headwords, or the first side.")
@click.option("--to", metavar="LANGUAGE", help="Of the translations, if the file does not say.")
@click.option("--encoding", help="UTF-8, or what the file declares, by default.")
def import_(
    files: Sequence[Path],
    output: Path | None,
    name: str | None,
    form: str | None,
    language: str | None,
    to: str | None,
    encoding: str | None,
) -> None:
    """Compile FILES into one lexicon.

    Reads Wiktionary text files, Wiktextract JSON Lines, dictd databases, OMW tab files, MyThes
    and Moby thesauri. Two columns of words make a language. Learns from TMX, from two parallel
    files, or from two columns of sentences.
    """
    from swatkit_lexicon.importing.compiling import compile_lexicon
    from swatkit_lexicon.packs.layout import SUFFIX

    for file in files:
        note_input(file)
    skipped = Skipped()
    to, region = language_and_region(to) if to else (None, None)
    language = language and language_code(language)
    requests = [
        (found, Request(paths, skipped, encoding, language, to, region))
        for found, paths in grouped(files, form, encoding or "utf-8")
    ]
    label = re.sub(r"[^\w-]+", "-", name or (output or files[0]).name.split(".")[0] or "mine")
    path = output or data_folder() / f"{label}{SUFFIX}"
    if not output:
        if path.exists() and not name:
            raise ConfigError(f"{label} is installed already: to replace it, add --name {label}")
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        about = compile_lexicon(requests, path, is_own=True)
    finally:
        for line in skipped.lines():
            click.echo(line, err=True)
    forms = ", ".join(dict.fromkeys(found for found, _ in requests))
    click.echo(
        printable(
            f"{path}: {about.size:,} pairs, {about.language}-{about.other_language}, "
            f"read as {forms}"
        )
    )
    if output:
        kind = "thesauri" if about.language == about.other_language else "dictionaries"
        where = json.dumps(str(output.absolute()), ensure_ascii=False)
        click.echo(
            f'To use it, add to your config:\n\n[{kind}.mine]\nplugin = "lexicon"\npath = {where}'
        )
    else:
        click.echo(f"It is in use from now on. To undo that: swatkit data remove {label}")
