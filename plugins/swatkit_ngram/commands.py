"""`swatkit ngrams`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

import click

from swatkit import ConfigError, language_code
from swatkit.files import Skipped, note_input, printable
from swatkit_ngram import sources


@click.group()
def ngrams() -> None:
    """Make an n-gram store from your own text or counts."""


@ngrams.command()
@click.argument(
    "corpus", nargs=-1, required=True, type=click.Path(exists=True, allow_dash=True, path_type=Path)
)
@click.option("-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--lang", default="es", show_default=True, help="The language of the corpus.")
@click.option(
    "--format", "form", type=click.Choice(sources.FORMATS), help="If the first lines mislead."
)
@click.option(
    "--min-count",
    type=click.IntRange(1),
    default=1,
    help="Leave out rarer n-grams of two or more words.",
)
@click.option("--encoding", default="utf-8", show_default=True)
def build(
    corpus: Sequence[Path], output: Path, lang: str, form: str | None, min_count: int, encoding: str
) -> None:
    """Count the 1- to 5-grams of text, or import Web1T, Google Books, SRILM or Parquet counts.

    Give files (plain, .gz, .bz2 or .xz) or folders. No n-gram crosses the end of a line.
    """
    lang, paths = language_code(lang), sources.corpus_files(corpus)
    # An earlier store inside a corpus folder is there to be replaced. Any other file is corpus.
    paths = [path for path in paths if path in corpus or not _is_store(path, output)]
    for path in paths:
        note_input(path)
    if not find_spec("duckdb"):
        raise ConfigError('building needs DuckDB: in swatkit\'s folder, pip install ".[ngrams]"')
    from tqdm import tqdm

    from swatkit_ngram.builder import build_store
    from swatkit_ngram.tallies import CountReader, Tally, tally_text

    skipped, formats = Skipped(), Counter[str]()

    def tallies() -> Iterator[Tally]:
        reader = CountReader(skipped)
        for number, path in enumerate(paths, 1):
            bar.set_description(f"file {number} of {len(paths)}")
            source = sources.opened(path, form, encoding, skipped)
            formats[source.format] += 1
            is_text = source.format == "text"
            for tally in tally_text(source.lines) if is_text else reader.tally(source):
                bar.update(len(tally.key))
                yield tally

    try:
        with tqdm(unit=" n-grams", unit_scale=True, disable=None, leave=False) as bar:
            header = build_store(tallies(), output, lang, min_count, bar.set_description)
    finally:
        for line in skipped.lines():
            click.echo(line, err=True)
    read = ", ".join(f"{count} read as {name}" for name, count in formats.items())
    summary = f"{header.size:,} n-grams from {header.tokens:,} tokens of {lang} (files: {read})"
    click.echo(printable(f"{output}: {summary}"))


def _is_store(path: Path, output: Path) -> bool:
    from swatkit_ngram.layout import MAGIC

    if not (output.is_file() and path.is_file() and path.samefile(output)):
        return False
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


@ngrams.command()
@click.argument("store", type=click.Path(path_type=Path))
def check(store: Path) -> None:
    """Read a whole store against its checksums."""
    from swatkit_ngram.store import Store

    opened = Store(store)
    opened.verify(range(opened.header.blocks))
    state = "whole" if opened.header.blocks else "of format 1, which has no checksums"
    click.echo(
        printable(f"{store}: {opened.header.size:,} n-grams of {opened.header.language}, {state}")
    )
