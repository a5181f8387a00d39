"""Tell a resource's format from its name and first lines, and open it with that format's reader."""

import re
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

from swatkit import InputError
from swatkit.files import format_suffix, read_lines
from swatkit_resources.readers import dictionaries, parallel, thesauri
from swatkit_resources.readers.source import Request, Source

READERS: dict[str, Callable[[Request], Source]] = {
    "wiktionary": dictionaries.wiktionary,
    "wiktextract": dictionaries.wiktextract,
    "dictd": dictionaries.dictd,
    "omw": dictionaries.omw,
    "mythes": thesauri.mythes,
    "moby": thesauri.moby,
    "tmx": parallel.tmx,
    "parallel": parallel.plain,
}
SUFFIXES = {".tmx": "tmx", ".index": "dictd", ".dict": "dictd", ".dz": "dictd", ".idx": "mythes"}
LINES = {
    "wiktextract": r'\{\s*".*',
    "omw": r"\d{8}-[nvasr]\t.*",
    "wiktionary": r"[^{]+\{.*::.*",
    "mythes": r"[^|]+\|\d+|[^|]*\|.+",
    "parallel": r"[^\t]+\t[^\t]+(?:\t.*)?",
    "moby": r"(?:[^,]{1,40},)+[^,]{0,40}[^,.!?],?",
}


def format_of(path: Path) -> str | None:
    """None for running text."""
    if form := SUFFIXES.get(format_suffix(path)):
        return form
    # The patterns are all ASCII, so this reading serves whatever the file's encoding is.
    top = [line.replace("\0", "").strip() for line in islice(read_lines(path, "latin-1"), 100)]
    if "<tmx" in "".join(top)[:2000]:
        return "tmx"
    lines = [line for line in top if line and not line.startswith("#")]
    for form, pattern in LINES.items():
        if sum(bool(re.fullmatch(pattern, line)) for line in lines) >= max(len(lines) * 0.6, 1):
            return form
    return None


def grouped(paths: Sequence[Path], form: str | None) -> list[tuple[str, list[Path]]]:
    """Each source's format and files. Two files of running text are the sides of a parallel one."""
    forms = [format_of(path) if form in (None, "parallel") else form for path in paths]
    if len(paths) == 2 and "parallel" not in forms and (form == "parallel" or not any(forms)):
        return [("parallel", list(paths))]
    for path, found in zip(paths, forms, strict=True):
        if not (form or found):
            raise InputError(
                f"{path}: its format is not known. Name it with --format ({', '.join(READERS)}); "
                "a table of your own terms needs no import, only a `glossary` in the config"
            )
    return [(form or str(found), [path]) for path, found in zip(paths, forms, strict=True)]
