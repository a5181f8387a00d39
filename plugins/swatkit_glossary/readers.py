"""Read glossaries as spreadsheets, OmegaT, Weblate and memoQ save them, and TBX."""

import re
from collections.abc import Iterator
from itertools import chain, islice, product
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

import simplemma

from swatkit import InputError
from swatkit.files import Skipped, format_suffix, language_of, read_elements, read_lines, read_rows
from swatkit.text import LANGUAGE_NAMES
from swatkit_glossary.terms import Term, known_part_of_speech, terms_in

TOP = 30  # lines among which a header may be
DELIMITERS = "\t;,|"
CODES = {name: code for code, name in LANGUAGE_NAMES.items()} | {
    **{"inglés": "en", "español": "es", "français": "fr", "italiano": "it", "deutsch": "de"},
    **{"nederlands": "nl", "português": "pt"},
}
REGIONS = {"brazil": "BR", "portugal": "PT", "mexico": "MX", "spain": "ES", "latin": "419"}
TERM_WORDS: tuple[list[str], ...] = ([], ["term"], ["terms"], ["text"], ["word"], ["string"])
Language = tuple[str, str | None]  # with its region


class Layout(NamedTuple):
    """Which of a table's cells hold what. `header` is its line, or 0 if it has none."""

    delimiter: str
    header: int
    width: int
    sources: list[int]
    targets: dict[int, Language]
    pos: int | None = None


def read_terms(path: Path, encoding: str, to: Language | None, skipped: Skipped) -> Iterator[Term]:
    """Yield a file's terms. `to` is the language of a column that names none; Spanish if None.

    Rows that cannot be used are added to `skipped`. Raises InputError if the file cannot be read.
    """
    if format_suffix(path) in (".tbx", ".xml"):
        yield from _from_tbx(path, None if encoding == "utf-8" else encoding, skipped)
        return
    numbered = enumerate(read_lines(path, encoding), 1)
    lines = ((number, line) for number, line in numbered if line.strip(DELIMITERS + " \n"))
    top = list(islice(lines, TOP))
    if not top:
        return
    layout = _under_a_header(top, to) or _with_no_header(top, to or ("es", None), path)
    below = ((number, line) for number, line in chain(top, lines) if number > layout.header)
    is_spaced = f"{layout.delimiter} " in dict(top).get(layout.header, "")
    for number, row in read_rows(below, layout.delimiter, layout.width, is_spaced):
        if isinstance(row, str):
            skipped.add(row, path, number)
        elif layout.header and any(cell.strip() for cell in row[layout.width :]):
            skipped.add(
                f"more cells than columns: put text that has a {layout.delimiter!r} in quotes",
                path,
                number,
            )
        elif layout.header or not _is_comment(row[0]):
            found = list(_in_row(row + [""] * layout.width, layout))
            if not found:
                skipped.add("a row without both a term and its translation", path, number)
            yield from found


def _in_row(row: list[str], layout: Layout) -> Iterator[Term]:
    pos = None if layout.pos is None else known_part_of_speech(row[layout.pos])
    for source, (target, language) in product(layout.sources, layout.targets.items()):
        yield from terms_in(row[source], row[target], Term("", "", *language, pos))


def _under_a_header(top: list[tuple[int, str]], to: Language | None) -> Layout | None:
    for line, delimiter in product(top, DELIMITERS):
        for number, cells in read_rows([line], delimiter, 1):
            headings = [
                re.findall(r"[^\W_]+", cell.lower()) for cell in cells if isinstance(cells, list)
            ]
            named = {
                at: found for at, words in enumerate(headings) if (found := _language(words, to))
            }
            sources = [at for at, (language, _) in named.items() if language == "en"]
            targets = {at: language for at, language in named.items() if at not in sources}
            if sources and targets:
                pos = (
                    at
                    for at, words in enumerate(headings)
                    if words in (["pos"], ["part", "of", "speech"])
                )
                return Layout(delimiter, number, len(cells), sources, targets, next(pos, None))
    return None


def _language(heading: list[str], to: Language | None) -> Language | None:
    """The language of a column of terms, such as "Source term", "es-MX" or "Spanish (Spain)"."""
    first, *rest = heading or [""]
    if rest in TERM_WORDS and first in ("source", "term", "target", "translation"):
        return ("en", None) if first in ("source", "term") else to or ("es", None)
    if first in CODES and not {
        "def",
        "definition",
        "note",
        "notes",
        "example",
        "info",
        "comment",
    } & set(rest):
        return CODES[first], next((REGIONS[word] for word in rest if word in REGIONS), None)
    is_code = first in LANGUAGE_NAMES or (to and first == to[0])
    if is_code and (rest in TERM_WORDS or re.fullmatch(r"[a-z]{2}|\d{3}", "".join(rest))):
        return first, None if rest in TERM_WORDS else rest[0].upper()
    return None


def _with_no_header(top: list[tuple[int, str]], to: Language, path: Path) -> Layout:
    """As OmegaT has it: the term, its translation, and maybe a comment."""
    lines = [(number, line) for number, line in top if not _is_comment(line)]
    for delimiter in DELIMITERS:
        rows = [
            row for _, row in read_rows(lines, delimiter, 2) if isinstance(row, list) and row[1:]
        ]
        if 2 * len(rows) >= len(lines):
            first, second = (sum(_is_english(row[at]) for row in rows) for at in (0, 1))
            if 2 * first < len(rows) and second > first:
                break
            return Layout(delimiter, 0, 2, [0], {1: to})
    raise InputError(
        f"{path}: no header row names the columns source and target, and the first two columns are "
        "not English terms and their translations"
    )


def _is_english(cell: str) -> bool:
    words = re.findall(r"[^\W\d_]+", cell.lower())
    return bool(words) and all(simplemma.is_known(word, "en") for word in words)


def _is_comment(text: str) -> bool:
    return text.startswith("#")


def _from_tbx(path: Path, encoding: str | None, skipped: Skipped) -> Iterator[Term]:
    """The 2008 form has termEntry, langSet and tig or ntig; the 2019 one has other names."""
    for concept in read_elements(path, {"termEntry", "conceptEntry"}, encoding):
        listed = [
            (language_of(section), group)
            for section in concept
            for group in section
            if group.tag in ("tig", "ntig", "termSec")
        ]
        sources = [group for (language, _), group in listed if language == "en"]
        found = [
            term
            for source, (language, group) in product(sources, listed)
            if language[0] != "en"
            for term in terms_in(_text(source), _text(group), _described(source, group, language))
        ]
        if not found:
            skipped.add("an entry without both an English term and its translation", path, None)
        yield from found


def _text(group: Element) -> str:
    return "".join(text for term in group.iter("term") for text in term.itertext())


def _described(source: Element, target: Element, language: Language) -> Term:
    def note(group: Element, kind: str) -> str:
        own = (each for each in group.iter() if kind in (each.get("type"), each.tag))
        return next((each.text or "" for each in own), "")

    status = note(target, "administrativeStatus") + note(target, "normativeAuthorization")
    is_deprecated = "deprecated" in status or "superseded" in status
    pos = known_part_of_speech(note(source, "partOfSpeech"))
    return Term("", "", *language, pos, is_deprecated=is_deprecated)
