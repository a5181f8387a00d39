"""A dictionary from a user's own table of terms."""

import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

import swatkit
from swatkit import Entry, InputError, Word
from swatkit.files import read_lines, read_table
from swatkit.text import LANGUAGE_NAMES, normalise

COLUMNS = {
    "source": ("english", "en"),
    "pos": ("part of speech",),
}

SEPARATOR = re.compile(r" ?[;|] ?| ?, | / ")  # between translations in one cell


@swatkit.hookimpl
def register_dictionaries(register: swatkit.Register) -> None:
    register("glossary", Glossary)


class Glossary:
    """Your own terms, from a CSV or TSV file with the columns source, target and maybe pos."""

    def __init__(
        self,
        path: Path,
        mode: Literal["first", "add", "ban"] = "first",
        to: str = "es",
        encoding: str = "utf-8",
    ) -> None:
        """Its terms come `first`, or just `add` to the candidates, or are under a `ban`."""
        self.languages = [to := swatkit.language_code(to)]
        self._standing: Literal["first", "banned"] | None = None
        if mode != "add":
            self._standing = "first" if mode == "first" else "banned"
        self._terms: dict[str, list[tuple[str, str | None]]] = {}
        for source, target, pos in _rows(path, encoding, to):
            self._terms.setdefault(source.lower(), []).append((target, pos))
        self.version = f"{mode}-{zlib.crc32(ascii(self._terms).encode()):08x}"

    def lookup_batch(self, words: Sequence[Word]) -> list[list[Entry]]:
        return [self._entries(word) for word in words]

    def _entries(self, word: Word) -> list[Entry]:
        if word.language != "en" or word.to not in self.languages:
            return []
        # The lexicon cannot undo the plural of a term that only the glossary knows.
        text = word.text.lower()
        spellings = [text] if word.pos else [text, text.removesuffix("s"), text.removesuffix("es")]
        terms = next((self._terms[each] for each in spellings if each in self._terms), [])
        fitting = dict.fromkeys(
            term for term, pos in terms if not (pos and word.pos) or pos == word.pos
        )
        return [Entry(term, 1 / rank, self._standing) for rank, term in enumerate(fitting, 1)]


def _rows(path: Path, encoding: str, to: str) -> Iterator[tuple[str, str, str | None]]:
    columns = COLUMNS | {"target": ("translation", to, LANGUAGE_NAMES.get(to, to))}
    for line, row in read_table(
        read_lines(path, encoding), columns, ["source", "target"], str(path)
    ):
        try:
            if isinstance(row, str):
                raise InputError(row)
            if "source" not in row or "target" not in row:
                raise InputError("a row needs both a source and a target")
            source, target = (
                " ".join(normalise(row[name]).split()) for name in ("source", "target")
            )
            for term in filter(None, SEPARATOR.split(target)):
                yield source, term, swatkit.part_of_speech(row.get("pos"))
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
