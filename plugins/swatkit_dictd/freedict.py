"""The text of a FreeDict entry: a headword line, then translations, numbered if there are several.

WikDict's editions put a definition under each line of translations.
"""

import re
from typing import NamedTuple

HEADER = re.compile(r"(?P<word>.+?)(?: /.*/)?(?: +<(?P<pos>[^>]+)>)?\s*")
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
            words = re.sub(r" \d+\.$|<[^>]*>", "", numbered[1] if numbered else line)
            meanings.append(([word.strip() for word in words.split(",") if word.strip()], []))
        elif not re.fullmatch(r"\s*(\d+\.)?", line):
            meanings[-1][1].append(re.sub(r"^\(.*?\) ", "", line))
    return Article(header["word"], PARTS_OF_SPEECH.get(header["pos"]), meanings)
