"""Make text from PDFs, e-books and subtitles read like clean text."""

import re
import unicodedata
from collections.abc import Iterator

from swatkit import Span
from swatkit.text import normalise

LETTERS = r"[^\W\d_]{1,40}"
HYPHENS = "\\-\u2010\u2011"
INVISIBLE = "\u00ad\u200b\u2060\ufeff"
UNCLEAN = re.compile(
    rf"""
    (?<!\w)(?P<broken>
        (?P<head>{LETTERS}) (?P<gap>[{HYPHENS}\u00ad](?:[ \t]*\r?\n[ \t]*|[ ])) (?P<tail>{LETTERS})
    )
    | (?<!\w)(?P<dropped_g>[A-Za-z]{{2,30}}[iI][nN])['’](?!\w)
    | (?P<ligature>[\ufb00-\ufb06])
    | (?P<hyphen>[\u2010\u2011\ufe63\uff0d])
    | (?P<invisible>[{INVISIBLE}]+)
    | (?P<line_break>[ \t\r]{{0,80}}\n\s*)
    | (?P<accented>\w[\u0300-\u036f]{{1,30}})
    | (?P<odd>[\x00-\x1f\x7f-\xa0\u2000-\u200a\u2028\u2029\u202f\u3000\ud800-\udfff‘’])
    """,
    re.VERBOSE,
)
MAY_BE_UNCLEAN = re.compile(r"[^ -~]|- |[nN]'(?!\w)")


def edits(sentence: str) -> Iterator[tuple[Span, str]]:
    """Yield each span that clean text would have otherwise, with its replacement."""
    for found in UNCLEAN.finditer(sentence) if MAY_BE_UNCLEAN.search(sentence) else ():
        if (replacement := _replacement(found)) != found[0]:
            yield found.span(), replacement


def _replacement(found: re.Match[str]) -> str:
    match found.lastgroup:
        case "broken":
            head, tail = (unicodedata.normalize("NFKC", found[part]) for part in ("head", "tail"))
            if found["gap"][0] == "\u00ad" or (tail.islower() and _is_word(head + tail)):
                return head + tail
            # "pre- and post-war" has its space by right.
            return f"{head}-{tail}" if "\n" in found["gap"] else f"{head}- {tail}"
        case "dropped_g":
            stem = found["dropped_g"]
            is_quoted = re.search(r"(?<!\w)['‘]\w", found.string[: found.start() + 1])
            if _is_word(f"{stem}g") and not (is_quoted and _is_word(stem)):
                return stem + ("G" if stem.isupper() else "g")
            return f"{stem}'"
        case "ligature":
            return unicodedata.normalize("NFKC", found[0])
        case "hyphen":
            return "-"
        case "invisible":
            return ""
        case "line_break":
            return " "
    return normalise(found[0])


def _is_word(word: str) -> bool:
    import simplemma  # its word list takes a moment to load, and most text never needs it

    return simplemma.is_known(word.lower(), "en")
