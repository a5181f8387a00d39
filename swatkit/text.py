"""Words and sentences: the one tokenisation that queries and n-gram stores share."""

import re
import unicodedata

__all__ = [
    "LANGUAGE_NAMES",
    "TOKEN",
    "fold_accents",
    "normalise",
    "rough_stem",
    "sentence_around",
    "tokens",
]

LANGUAGE_NAMES = {
    "es": "spanish",
    "fr": "french",
    "it": "italian",
    "de": "german",
    "nl": "dutch",
    "pt": "portuguese",
}
LETTER = r"[\w\u0300-\u036f]"
TOKEN = re.compile(
    rf"{LETTER}+(?=n't\b)|n't\b|'(?:s|re|ve|ll|d|m)\b|{LETTER}+(?:-{LETTER}+)*|\S", re.IGNORECASE
)
REACH = 400  # characters of context on each side of a target
SENTENCE_END = re.compile(r"""(?P<stop>[.!?…]+)(?P<close>["'”’)\]]*)\s+|\n\s*\n\s*""")
ABBREVIATION = re.compile(
    r"(?:\b(?:mrs?|ms|dr|prof|st|jr|sr|vs|etc|inc|ltd|fig|approx|gen|sen|rev|mt)|(?<!['’])\b[^\W\d])$",
    re.IGNORECASE,
)
CONTROL = re.compile(r"[\x00-\x1f\x7f-\xa0\u2000-\u200a\u2028\u2029\u202f\u3000\ud800-\udfff]")
INVISIBLE = re.compile("[\u00ad\u200b\ufeff]")
ACCENT = re.compile("[\u0300-\u036f]")


def normalise(text: str) -> str:
    """Composed accents, straight apostrophes, and plain spaces for odd ones and for controls."""
    text = CONTROL.sub(" ", text)
    if text.isascii():
        return text
    text = INVISIBLE.sub("", text).replace("’", "'").replace("‘", "'")
    return unicodedata.normalize("NFC", text)


def tokens(text: str) -> list[str]:
    """Lower-case words, clitics and punctuation marks."""
    return TOKEN.findall(normalise(text).lower())


def fold_accents(text: str) -> str:
    return text if text.isascii() else ACCENT.sub("", unicodedata.normalize("NFD", text))


def rough_stem(word: str) -> str:
    """What a Romance noun shares with its plural and its adjective: "banc" of "bancario"."""
    return fold_accents(word).removesuffix("s").rstrip("aeo")[:4]


def sentence_around(text: str, start: int, end: int) -> tuple[int, int]:
    """The bounds of the sentence that holds a span, within REACH of it."""
    first, last = max(0, start - REACH), min(len(text), end + REACH)
    if first > 0:
        first = text.find(" ", first, start) + 1 or first
    if last < len(text):
        last = max(text.rfind(" ", end, last), end)
    for stop in SENTENCE_END.finditer(text, first, last):
        if not _ends_sentence(text, stop):
            continue
        if stop.end() <= start:
            first = stop.end()
        elif stop.start() >= end:
            return first, stop.end()
    return first, last


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    if stop["stop"] is None:
        return True
    if stop["stop"] == "." and not stop["close"]:
        return not ABBREVIATION.search(text, max(0, stop.start() - 8), stop.start())
    return not text[stop.end() : stop.end() + 1].islower()
