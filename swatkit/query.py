"""What a user asks, and how its target is found."""

import re
import unicodedata
from itertools import islice
from typing import Annotated

import msgspec

from swatkit.errors import InputError
from swatkit.text import LETTER, normalise, sentence_around
from swatkit.values import Passage

LONGEST_TEXT = 1_000_000  # characters
LONGEST_TARGET = 200
HEAD = re.compile(r"<head>((?:(?!<head>).){0,1000}?)</head>", re.IGNORECASE | re.DOTALL)
BRACKETS = re.compile(r"\[([^\[\]]*)\]")
INSIDE_WORD = re.compile(r"(?<=[A-Za-z])[A-Za-z](?!['’]t\b)")
HOW_TO_MARK = "mark it as <head>word</head>, or name it with --target or with start and end"
PARTS_OF_SPEECH = {
    **dict.fromkeys(("n", "noun"), "n"),
    **dict.fromkeys(("v", "verb"), "v"),
    **dict.fromkeys(("a", "adj", "adjective", "j", "s"), "a"),
    **dict.fromkeys(("r", "adv", "adverb"), "r"),
}


class Query(msgspec.Struct, frozen=True):
    """A text with one target: `start` and `end`, a <head> mark, `target`, or a [mark].

    `pos` and `lemma` are hints, worked out when not given. `to` and `top` override the engine's.
    """

    text: str
    start: int | None = None
    end: int | None = None
    target: str | None = None
    id: str | int | None = None
    pos: str | None = None
    lemma: str | None = None
    to: str | None = None
    top: Annotated[int, msgspec.Meta(ge=1)] | None = None


class Unreadable(msgspec.Struct, frozen=True):
    """An input that is no query. In a stream it keeps its place, as a failed result."""

    id: str | int | None
    error: str


class Target(msgspec.Struct, frozen=True):
    """A target as written. Offsets count code points of the text without its mark."""

    text: str
    start: int
    end: int
    passage: Passage


def check_text(text: str) -> None:
    if len(text) > LONGEST_TEXT:
        raise InputError(f"the text has {len(text):,} characters; the limit is {LONGEST_TEXT:,}")
    if not text or text.isspace():
        raise InputError("the text is empty")


def locate(query: Query) -> Target:
    check_text(query.text)
    text, start, end = _span(query)
    if end - start > LONGEST_TARGET:
        raise InputError(
            f"the target has {end - start:,} characters; the limit is {LONGEST_TARGET}"
        )
    start, end = _trimmed(text, start, end)
    first, last = sentence_around(text, start, end)
    before, word = normalise(text[first:start]).lstrip(), normalise(text[start:end])
    sentence = before + word + normalise(text[end:last]).rstrip()
    return Target(text[start:end], start, end, Passage(sentence, len(before), len(before + word)))


def part_of_speech(name: str | None) -> str | None:
    if not name:
        return None
    try:
        return PARTS_OF_SPEECH[name.strip(" .").lower()]
    except KeyError:
        raise InputError(f"unknown part of speech {name!r}: use n, v, a or r") from None


def _span(query: Query) -> tuple[str, int, int]:
    text = query.text
    if query.start is not None or query.end is not None:
        return text, *_checked_offsets(query)
    marks = list(islice(HEAD.finditer(text), 6))
    if query.target and not marks:
        return text, *_search(text, query.target)
    marks = marks or list(islice(BRACKETS.finditer(text), 6))
    if not marks:
        raise InputError(f"no word is marked: put the target in [brackets], {HOW_TO_MARK}")
    if len(marks) > 1:
        named = ", ".join(mark[0][:40] for mark in marks[:5]) + (", ..." if marks[5:] else "")
        raise InputError(f"more than one mark ({named}): to choose the target, {HOW_TO_MARK}")
    (mark,) = marks
    if query.target:
        _check_same(mark[1], query.target)
    unmarked = text[: mark.start()] + mark[1] + text[mark.end() :]
    return unmarked, mark.start(), mark.start() + len(mark[1])


def _checked_offsets(query: Query) -> tuple[int, int]:
    start, end = query.start, query.end
    if start is None or end is None:
        raise InputError("start and end must be given together")
    if not 0 <= start < end <= len(query.text):
        raise InputError(
            f"start {start} and end {end} are no span of a text of {len(query.text)} characters"
        )
    if query.target:
        _check_same(query.text[start:end], query.target)
    elif not query.lemma and any(INSIDE_WORD.match(query.text, at) for at in (start, end)):
        raise InputError(
            f"start {start} and end {end} cut a word, at {query.text[start:end][:40]!r}: they "
            "count code points from 0, and end is exclusive. If that is meant, add it as target"
        )
    return start, end


def _check_same(spanned: str, target: str) -> None:
    if normalise(spanned).strip().casefold() != normalise(target).strip().casefold():
        raise InputError(f"the target is given twice, as {spanned[:40]!r} and as {target[:40]!r}")


def _search(text: str, target: str) -> tuple[int, int]:
    if len(target) > LONGEST_TARGET:
        raise InputError(
            f"the target has {len(target):,} characters; the limit is {LONGEST_TARGET}"
        )
    spellings = {unicodedata.normalize(form, normalise(target)) for form in ("NFC", "NFD")}
    either = "|".join(r"\s+".join(map(re.escape, each.split())) for each in sorted(spellings))
    either = either.replace("'", "['’]")
    pattern = re.compile(rf"(?<!{LETTER})(?:{either})(?!{LETTER})", re.IGNORECASE)
    found = [match.span() for match in islice(pattern.finditer(text), 6) if match[0]]
    if not found:
        raise InputError(f"the target {target!r} is not a word of the text")
    if len(found) > 1:
        times = "twice" if len(found) == 2 else "several times"
        raise InputError(
            f"the target {target!r} occurs {times}: choose one by marking it as [word] or "
            f"<head>word</head>, or with start and end, such as {found[0][0]} and {found[0][1]}"
        )
    return found[0]


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    marked = text[start:end]
    while start < end and not text[start].isalnum():
        start += 1
    while start < end and unicodedata.category(text[end - 1])[0] not in "LNM":
        end -= 1
    if start == end:
        raise InputError(f"the mark holds no word: {marked!r}" if marked else "the mark is empty")
    return start, end
