"""Find the files of a corpus, tell their formats apart, and read each as text or as counts."""

import glob
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from pathlib import Path
from typing import NamedTuple

from swatkit import InputError
from swatkit.files import Skipped, decompressed, read_lines

FORMATS = ("text", "counts", "google-books", "parquet")
SAMPLE = 200  # lines that decide a file's format
GOOGLE_LINE = re.compile(r"[^\t]+(?:\t\d{3,4}(?:\t\d+){2,3}|(?:\t\d{3,4},\d+,\d+)+)\s*")
COUNT_LINE = re.compile(r"\s*\S.*\s\d+(?:\.\d*)?(?:[eE][-+]?\d+)?\s*")
GOOGLE_TAG = re.compile(r"_(?:NOUN|VERB|ADJ|ADV|PRON|DET|ADP|NUM|CONJ|PRT|X|ROOT|\.)_?(?: |$)")
# On Web1T's discs, vocab_cs repeats vocab. The others are indexes, sums and Spark's bookkeeping.
NOT_DATA = re.compile(
    r"[._].*|.*\.(?:idx|crc)|(?:vocab_cs|total|readme)(?:\..*)?|.*totalcounts.*", re.IGNORECASE
)
WEB1T_FOLDER = re.compile(r"[1-5]gms", re.IGNORECASE)
COUNT_COLUMNS = ("count", "counts", "count(1)", "sum(count)", "match_count", "freq", "frequency")
REFUSED = {
    b"SRILM_BINARY": "holds SRILM's binary counts: write them as text, with ngram-count -write",
    b"mmap lm ": "is a KenLM model: it has probabilities, and swatkit needs counts",
    b"swatkit-ngrams": "is a store already: name it in the config",
}


class Source(NamedTuple):
    """An open file. Unless it is text, each line is an n-gram and then its count."""

    path: Path
    format: str
    lines: Iterator[str]


def corpus_files(paths: Sequence[Path]) -> list[Path]:
    """A folder stands for the data files under it; on a Web1T disc, for those in 1gms to 5gms."""
    found: list[Path] = []
    for path in paths:
        inside = [
            file
            for file in sorted(path.rglob("*"))
            if file.is_file()
            and not NOT_DATA.fullmatch(file.name)
            and not any(part[0] in "._" for part in file.relative_to(path).parts)
        ]
        if path.is_dir() and not inside:
            raise InputError(f"{path} has no corpus files")
        found += [file for file in inside if WEB1T_FOLDER.fullmatch(file.parent.name)] or inside
        found += [] if path.is_dir() else [path]
    vocabularies = {path.parent for path in found if path.name.split(".")[0].lower() == "vocab"}
    return [
        path
        for path in {path.resolve(): path for path in found}.values()
        if not (path.parent in vocabularies and NOT_DATA.fullmatch(path.name))
        and path.suffix != ".idx"
    ]


def opened(path: Path, form: str | None, encoding: str, skipped: Skipped) -> Source:
    """A file as a source of lines, in the format that is given or else detected."""
    if path.is_file():
        with decompressed(path) as stream:
            start = stream.read(20)
        for magic, reason in REFUSED.items():
            if start.startswith(magic):
                raise InputError(f"{path} {reason}")
        if form == "parquet" or start.startswith(b"PAR1"):
            return Source(path, "parquet", _parquet_lines(path))
    lines = read_lines(path, encoding)
    top = list(islice(lines, SAMPLE))
    if any(line.strip() == "\\data\\" for line in top):
        raise InputError(f"{path} is an ARPA model: it has probabilities, and swatkit needs counts")
    form = form or _format_of([line for line in top if line.strip()])
    if form == "counts" and top and top[0].strip().isdecimal():
        top[0] = "\n"  # tongrams starts with the number of n-grams
    if form == "google-books":
        return Source(path, form, _summed_years(chain(top, lines), path, skipped))
    return Source(path, form, chain(top, lines))


def _format_of(lines: Sequence[str]) -> str:
    """A header or a stray line does not change what a file is."""
    for form, pattern in ("google-books", GOOGLE_LINE), ("counts", COUNT_LINE):
        fitting = sum(bool(pattern.fullmatch(line)) for line in lines)
        if fitting > len(lines) / 2:
            return form
    return "text"


def _summed_years(lines: Iterable[str], path: Path, skipped: Skipped) -> Iterator[str]:
    """Version 2 has a line for each year, version 3 a triple; the count is second in both."""
    split = ((number, *line.partition("\t")) for number, line in enumerate(lines, 1))
    for ngram, rows in groupby(split, key=lambda row: row[1]):
        is_tagged, total = "_" in ngram and GOOGLE_TAG.search(ngram), 0
        for number, _, _, years in rows:
            counts = [] if is_tagged else years.replace("\t", ",").split(",")[1::3]
            if counts and all(map(str.isdecimal, counts)):
                total += sum(map(int, counts))
            elif is_tagged:
                skipped.add("a tagged copy of another n-gram", path, number)
            elif ngram.strip():
                skipped.add("no years and counts", path, number)
        if total:
            yield f"{ngram}\t{total}\n"


def _parquet_lines(path: Path) -> Iterator[str]:
    """The n-gram is a column of text or of lists, or a column for each word."""
    import duckdb

    try:
        with duckdb.connect() as database:
            name = glob.escape(str(path.absolute()))
            table = database.read_parquet(name)
            words, count = _parquet_columns(path, table.columns, list(map(str, table.types)))
            line = f"concat_ws(' ', {words}, coalesce({count}::VARCHAR, 'NULL'))"
            rows = database.execute(
                f"SELECT replace({line}, chr(10), ' ') || chr(10) FROM read_parquet(?)", [name]
            )
            while chunk := rows.fetchmany(100_000):
                yield from (text for (text,) in chunk)
    except duckdb.Error as error:
        raise InputError(f"{path} cannot be read as Parquet: {error}") from None


def _parquet_columns(path: Path, names: Sequence[str], types: Sequence[str]) -> tuple[str, str]:
    quoted = {name: '"' + name.replace('"', '""') + '"' for name in names}
    texts = {
        name: quoted[name] if kind == "VARCHAR" else f"array_to_string({quoted[name]}, ' ')"
        for name, kind in zip(names, types, strict=True)
        if kind in ("VARCHAR", "VARCHAR[]")
    }
    others = [name for name in names if name not in texts]
    counts = [name for name in others if name.lower() in COUNT_COLUMNS] or others
    words = (
        [name for name in texts if re.fullmatch(r"n[-_]?grams?|words|tokens", name.lower())]
        or sorted(name for name in texts if re.fullmatch(r"\D*\d", name))
        or list(texts)[: len(texts) == 1]
    )
    if len(counts) != 1 or not words:
        raise InputError(f"{path} needs the columns ngram and count; it has {', '.join(names)}")
    return ", ".join(texts[name] for name in words), quoted[counts[0]]
