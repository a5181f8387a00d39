"""The text of a FreeDict entry: a headword line, then translations, numbered if there are several.

WikDict's editions put a definition under each line of translations. The German ones have labels in
brackets, and put their tags after each translation.
"""

import base64
import gzip
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from swatkit import InputError
from swatkit.files import note_input, read_lines

HEADER = re.compile(r"(?P<word>[^<]+?)(?: +/[^ ].*/)?(?: +\(.*\))?(?P<tags>(?: *<[^<>]*>)*) *")
NUMBERED = re.compile(r"\d+\. (.*)")
TAG = re.compile(r"<([^<>]*)>")
ASIDE = re.compile(r"<[^<>]*>|\[[^][]*\]|\([^()]*\)|\{[^{}]*\}| \d+\.$")
# An abbreviation follows its word's tag, and has a pronunciation of its own.
ABBREVIATION = re.compile(r"(?<=[>\]])[^\s,<[][^,]*|, +/[^/]*/")
PLACEHOLDER = re.compile(r"\b(?:s(?:th|b)\.(?:'s)?|etw\.|jd[mns]?\.)/?")
PARTS_OF_SPEECH = {
    **dict.fromkeys(("n", "s", "pn", "masc", "fem", "neut"), "n"),
    **dict.fromkeys(("v", "vt", "vi"), "v"),
    "adj": "a",
    "adv": "r",
}
LONGEST_LINE = 5000  # characters
LARGEST_ENTRY = 2**20  # bytes


class Article(NamedTuple):
    """A headword with its meanings. `pos` is None unless the entry gives exactly one."""

    word: str
    pos: str | None
    meanings: list[tuple[list[str], list[str]]]  # translations, and their definitions


def parse(text: str) -> Article | None:
    """Return the entry, or None if the text is none."""
    first, *lines = (line[:LONGEST_LINE] for line in text.strip().splitlines() or [""])
    header = HEADER.fullmatch(first[:300])
    if not header or not lines:
        return None
    meanings: list[tuple[list[str], list[str]]] = []
    for line in lines:
        numbered = NUMBERED.fullmatch(line)
        if numbered or not meanings:
            words = _plain(ABBREVIATION.sub("", numbered[1] if numbered else line)).split(",")
            meanings.append(([word.strip() for word in words if word.strip()], []))
        elif not re.fullmatch(r"\s*(\d+\.)?|\s.*", line):  # notes and examples are indented
            meanings[-1][1].append(re.sub(r"^\(.*?\) ", "", line))
    tags = {
        tag.strip() for each in TAG.findall(header["tags"] or lines[0]) for tag in each.split(",")
    }
    classes = {PARTS_OF_SPEECH[tag] for tag in tags if tag in PARTS_OF_SPEECH}
    pos = classes.pop() if len(classes) == 1 else None
    return Article(_plain(header["word"]), pos, meanings)


def _plain(text: str) -> str:
    words = PLACEHOLDER.sub("", ASIDE.sub("", ASIDE.sub("", text))).replace("\u0133", "ij")
    return " ".join(words.split())


def read_database(index: Path, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    """Yield each entry of a dictd database, with a line of the index that points to it.

    An entry that cannot be found or decoded is empty.
    """
    places: dict[tuple[int, int], int] = {}
    for number, line in enumerate(read_lines(index, encoding), 1):
        word, *place = line.rstrip("\n").split("\t")[:3]
        if not (line.isspace() or word.replace("-", "").startswith("00database")):
            try:
                start, size = (int.from_bytes(base64.b64decode(n.rjust(8, "A"))) for n in place)
                places.setdefault((start, min(size, LARGEST_ENTRY)), number)
            except ValueError:
                yield number, ""
    packed, plain = index.with_suffix(".dict.dz"), index.with_suffix(".dict")
    note_input(packed if packed.exists() else plain)
    try:
        with gzip.open(packed) if packed.exists() else plain.open("rb") as content:
            for (start, size), number in sorted(places.items()):
                is_ahead = content.tell() <= start < 2**40  # going back would unpack it all again
                if is_ahead:
                    content.seek(start)
                try:
                    yield number, content.read(size).decode(encoding) if is_ahead else ""
                except UnicodeError:
                    yield number, ""
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{index} needs a whole {packed.name} beside it: {error}") from None
