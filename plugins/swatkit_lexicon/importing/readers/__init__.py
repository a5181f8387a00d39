"""Tell a resource's format from its name and first lines, and open it with that format's reader."""

import re
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

from swatkit import InputError
from swatkit.files import format_suffix, read_lines, read_text
from swatkit_lexicon.importing.readers import columns, dictionaries, parallel, thesauri, tmx
from swatkit_lexicon.importing.readers.source import Request, Source

READERS: dict[str, Callable[[Request], Source]] = {
    "wiktionary": dictionaries.wiktionary,
    "wiktextract": dictionaries.wiktextract,
    "dictd": dictionaries.dictd,
    "omw": dictionaries.omw,
    "mythes": thesauri.mythes,
    "moby": thesauri.moby,
    "tmx": tmx.tmx,
    "parallel": parallel.plain,
    "wordlist": parallel.word_list,
}
SUFFIXES = {".tmx": "tmx", ".index": "dictd", ".dict": "dictd", ".dz": "dictd", ".idx": "mythes"}
LINES = {
    "wiktextract": r'\{\s*".*',
    "omw": r"\d{8}-[nvasr]\t.*",
    "wiktionary": r"[^{]+\{.*::.*",
    "mythes": r"[^|]+\|\d+|[^|]*\|.+",
    "moby": r"(?:[^,\t]{1,40},){2,}[^,]{0,40}[^,.!?],?",
}


def format_of(path: Path, encoding: str) -> str | None:
    """Return a file's format, or None for running text."""
    if form := SUFFIXES.get(format_suffix(path)):
        return form
    # The patterns are all ASCII, so this reading serves whatever the file's encoding is.
    if "<tmx" in next(read_text(path, "latin-1"), "")[:2000]:
        return "tmx"
    top = [
        line.replace("\0", "").strip()[:2000] for line in islice(read_lines(path, "latin-1"), 100)
    ]
    lines = [line for line in top if line and not line.startswith("#")]
    is_table = format_suffix(path) in (".csv", ".tsv")
    for form, pattern in () if is_table else LINES.items():
        if sum(bool(re.fullmatch(pattern, line)) for line in lines) >= max(len(lines) * 0.6, 1):
            return form
    try:
        return "parallel" if columns.open_table(path, encoding).has_sentences() else "wordlist"
    except InputError:
        return None


def grouped(
    paths: Sequence[Path], form: str | None, encoding: str = "utf-8"
) -> list[tuple[str, list[Path]]]:
    """Return each source's format and files. Two of running text are a parallel one's sides."""
    forms = [format_of(path, encoding) if form in (None, "parallel") else form for path in paths]
    # Running text has commas too, so only a tab or the name shows that one of two files is a table.
    if (
        len(paths) == 2
        and set(forms) <= {None, "parallel", "wordlist", form}
        and form in (None, "parallel")
        and not any(map(_is_plainly_a_table, paths))
    ):
        return [("parallel", list(paths))]
    for path, found in zip(paths, forms, strict=True):
        if not (form or found):
            raise InputError(
                f"{path}: its format is not known. Name it with --format ({', '.join(READERS)}); "
                "a table of your own terms needs no import, only a `glossary` in the config"
            )
    return [(form or str(found), [path]) for path, found in zip(paths, forms, strict=True)]


def _is_plainly_a_table(path: Path) -> bool:
    lines = [line for line in islice(read_lines(path, "latin-1"), 100) if line.strip()]
    return (
        format_suffix(path) in (".csv", ".tsv")
        or sum("\t" in line for line in lines) > len(lines) / 2
    )
