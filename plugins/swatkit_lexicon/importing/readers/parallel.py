"""Text with its translation: two files line by line, or two columns of sentences or of words."""

import re
from collections.abc import Iterator
from itertools import islice, zip_longest

from swatkit import InputError
from swatkit.files import read_lines
from swatkit_lexicon.importing.readers.columns import SAMPLE, is_english_second, open_table
from swatkit_lexicon.importing.readers.source import Pair, Request, Segment, Source

Sides = Iterator[tuple[str, str]]


def plain(request: Request) -> Source:
    """Sentences, from which translations are learnt."""
    to, sides = _two_files(request) if request.paths[1:] else _two_columns(request)
    return Source(("en", to), map(Segment._make, sides))


def word_list(request: Request) -> Source:
    """Words. A cell may hold several, between commas, semicolons or slashes."""
    to, sides = _two_columns(request)

    def pairs() -> Iterator[Pair]:
        for english, translations in sides:
            for word in _listed(english):
                plain_word = re.sub(r"^to (?=\w+$)", "", word)
                yield from (Pair(plain_word, other) for other in _listed(translations))

    return Source(("en", to), pairs())


def _listed(cell: str) -> list[str]:
    parts = re.split(r"[,;|]| / ", re.sub(r"\([^()]*\)|\[[^][]*\]", "", cell[:1000]))
    return [part.strip() for part in parts if part.strip()]


def _direction(request: Request, firsts: list[str], seconds: list[str]) -> tuple[str, bool]:
    """The other language, and whether it comes first: as the words show, or else as was said."""
    to, is_reversed = request.direction()
    shown = is_english_second(firsts, seconds)
    return to, is_reversed if shown is None else shown


def _two_files(request: Request) -> tuple[str, Sides]:
    encoding = request.encoding or "utf-8"
    samples = [list(islice(read_lines(path, encoding), SAMPLE)) for path in request.paths]
    to, is_reversed = _direction(request, *samples)

    def sides() -> Sides:
        files = [read_lines(path, encoding) for path in request.paths]
        for number, lines in enumerate(zip_longest(*files), 1):
            present = [line for line in lines if line and line.strip()]
            if None in lines and present:
                raise InputError(
                    f"{request.paths[lines.index(None)]} ends at line {number - 1}, "
                    "before the other side does: their lines must match"
                )
            if len(present) == 2:
                yield (present[1], present[0]) if is_reversed else (present[0], present[1])
            elif present:
                request.skip("only one side", number)

    return to, sides()


def _two_columns(request: Request) -> tuple[str, Sides]:
    table = open_table(request.path, request.encoding or "utf-8")
    to, is_reversed = _direction(
        request, *([row[at] for row in table.sample] for at in table.columns)
    )
    english, other = table.columns[::-1] if is_reversed else table.columns

    def sides() -> Sides:
        for number, row in table.rows:
            if isinstance(row, str):
                request.skip(row, number)
            elif len(row) > max(table.columns) and row[english].strip() and row[other].strip():
                yield row[english], row[other]
            else:
                request.skip("only one side", number)

    return to, sides()
