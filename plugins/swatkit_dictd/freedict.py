"""The text of a FreeDict entry: a headword line, then translations, numbered if there are several.

WikDict's editions put a definition under each line of translations.
"""

import base64
import gzip
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from swatkit import InputError
from swatkit.files import read_lines

HEADER = re.compile(r"(?P<word>.+?)(?: /.*/)?(?: +<(?P<pos>[^>,]+)[^>]*>)?\s*")
NUMBERED = re.compile(r"\d+\. (.*)")
PARTS_OF_SPEECH = {"n": "n", "pn": "n", "v": "v", "vt": "v", "vi": "v", "adj": "a", "adv": "r"}


class Article(NamedTuple):
    word: str
    pos: str | None
    meanings: list[tuple[list[str], list[str]]]  # translations, and their definitions


def parse(text: str) -> Article | None:
    first, *lines = text.strip().splitlines() or [""]
    header = HEADER.fullmatch(first)
    if not header or not lines:
        return None
    meanings: list[tuple[list[str], list[str]]] = []
    for line in lines:
        numbered = NUMBERED.fullmatch(line)
        if numbered or not meanings:
            words = re.sub(r" \d+\.$|<[^<>]*>", "", numbered[1] if numbered else line)
            meanings.append(([word.strip() for word in words.split(",") if word.strip()], []))
        elif not re.fullmatch(r"\s*(\d+\.)?", line):
            meanings[-1][1].append(re.sub(r"^\(.*?\) ", "", line))
    return Article(header["word"], PARTS_OF_SPEECH.get(header["pos"]), meanings)


def read_database(index: Path, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    """Each entry of a dictd database, with a line of the index that points to it.

    An entry that cannot be found or decoded is empty.
    """
    packed = index.with_suffix(".dict.dz")
    try:
        plain = index.with_suffix(".dict")
        content = gzip.decompress(packed.read_bytes()) if packed.exists() else plain.read_bytes()
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{index} needs a whole {packed.name} beside it: {error}") from None
    seen = set()
    for number, line in enumerate(read_lines(index, encoding), 1):
        word, *place = line.rstrip("\n").split("\t")[:3]
        if line.isspace() or word.replace("-", "").startswith("00database") or tuple(place) in seen:
            continue
        try:
            start, size = (int.from_bytes(base64.b64decode(n.rjust(8, "A"))) for n in place)
            yield number, content[start : start + size].decode(encoding)
            seen.add(tuple(place))
        except ValueError:
            yield number, ""
