"""Words: the one tokenisation that queries and n-gram stores share."""

import re
import unicodedata
from typing import Literal

__all__ = [
    "LANGUAGE_NAMES",
    "TOKEN",
    "fold_accents",
    "normalise",
    "tokens",
]

LANGUAGE_NAMES = {
    "en": "english",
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
CONTROL = re.compile(r"[\x00-\x1f\x7f-\xa0\u2000-\u200a\u2028\u2029\u202f\u3000\ud800-\udfff]")
INVISIBLE = re.compile("[\u00ad\u200b\ufeff]")
# Normalising takes quadratic time over a run of combining marks, and no script has 30 in a row.
FEW_MARKS = re.compile(r"[\w\x00-\x7f]*[^\w\x00-\x7f]{0,30}")
MANY_MARKS = re.compile(r"[^\w\x00-\x7f]{31}")
ACCENT = re.compile("[\u0300-\u036f]")


def normalise(text: str) -> str:
    """Return text with composed accents, straight apostrophes, and no odd spaces or controls."""
    text = CONTROL.sub(" ", text)
    if text.isascii():
        return text
    text = INVISIBLE.sub("", text).replace("’", "'").replace("‘", "'")
    return _normal_form("NFC", text)


def tokens(text: str) -> list[str]:
    """Return a text's lower-case words, clitics and punctuation marks."""
    return TOKEN.findall(normalise(text).lower())


def fold_accents(text: str) -> str:
    """Return text without its accents: "nino" for "niño"."""
    return text if text.isascii() else ACCENT.sub("", _normal_form("NFD", text))


def _normal_form(form: Literal["NFC", "NFD"], text: str) -> str:
    pieces = FEW_MARKS.findall(text) if MANY_MARKS.search(text) else [text]
    return "".join(unicodedata.normalize(form, piece) for piece in pieces)
