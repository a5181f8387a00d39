"""`swatkit ngrams`."""

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from swatkit import ConfigError, InputError
from swatkit.files import read_lines

OPENERS: dict[str, Callable[[Path], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


@click.group()
def ngrams() -> None:
    """Make an n-gram store from your own text."""


@ngrams.command()
@click.argument(
    "corpus",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path),
)
@click.option("-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--lang", default="es", show_default=True, help="The language of the text.")
@click.option(
    "--min-count",
    type=click.IntRange(1),
    default=1,
    help="Leave out rarer n-grams of two or more words.",
)
@click.option("--encoding", default="utf-8", show_default=True)
def build(corpus: Sequence[Path], output: Path, lang: str, min_count: int, encoding: str) -> None:
    """Count the 1- to 5-grams of text files: plain, .gz, .bz2 or .xz.

    No n-gram crosses the end of a line.
    """
    if not re.fullmatch("[a-z]{2,3}", lang := lang.lower()):
        raise ConfigError(f"--lang takes a language code such as es or en, not {lang!r}")
    if output.exists() and any(path.exists() and output.samefile(path) for path in corpus):
        raise ConfigError(f"{output} is part of the corpus: choose another output")
    if not find_spec("duckdb"):
        raise ConfigError('building needs DuckDB: in swatkit\'s folder, pip install ".[ngrams]"')
    from tqdm import tqdm

    from swatkit_ngram.builder import build_store

    lines = (line for path in corpus for line in _lines(path, encoding))
    with tqdm(lines, unit=" lines", disable=None, leave=False) as counted:
        header = build_store(counted, output, lang, min_count)
    click.echo(f"{output}: {header.size:,} n-grams from {header.tokens:,} tokens of {lang}")


def _lines(path: Path, encoding: str) -> Iterator[str]:
    opener = OPENERS.get(path.suffix.lower())
    try:
        yield from (
            read_lines(opener(path), encoding, str(path)) if opener else read_lines(path, encoding)
        )
    except (lzma.LZMAError, zlib.error) as error:
        raise InputError(f"{path}: {error}") from None
