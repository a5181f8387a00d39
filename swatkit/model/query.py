"""What a user asks, and how its target is found."""

import re
import unicodedata
from collections.abc import Mapping
from itertools import islice
from typing import Annotated, Any

import msgspec
from msgspec.structs import astuple

from swatkit.errors import InputError
from swatkit.text import LETTER, normalise

LONGEST_TEXT = 1_000_000  # characters
LONGEST_TARGET = 200
LONGEST_ID = 1000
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


Name = Annotated[str, msgspec.Meta(max_length=LONGEST_TARGET)]
Id = Annotated[str, msgspec.Meta(max_length=LONGEST_ID)] | int


class Query(msgspec.Struct, frozen=True):
    """A text with one target: `start` and `end`, a <head> mark, `target`, or a [mark].

    `pos` and `lemma` are hints, worked out when not given. `to` and `top` override the engine's.
    `language`, which files and requests call `from`, is the text's. These fields and their limits
    serve CSV, JSON Lines and HTTP alike.
    """

    text: str
    start: int | None = None
    end: int | None = None
    target: Name | None = None
    id: Id | None = None
    pos: Name | None = None
    lemma: Name | None = None
    to: Name | None = None
    top: Annotated[int, msgspec.Meta(ge=1)] | None = None
    language: Name | None = msgspec.field(default=None, name="from")


class Unreadable(msgspec.Struct, frozen=True):
    """An input that is no query. In a stream it keeps its place, as a failed result."""

    id: str | int | None
    error: str


class Target(msgspec.Struct, frozen=True):
    """A query's text without its mark, and the target's span there, in code points."""

    text: str
    start: int
    end: int


FIELDS = Query.__struct_encode_fields__


def read_query(record: Mapping[str, Any]) -> Query | Unreadable:
    """Return the query in a record. Keys that name no field are passed over."""
    try:
        return msgspec.convert(record, Query, strict=False)
    except msgspec.ValidationError as error:
        its_id = record.get("id")
        is_fit = isinstance(its_id, int) or (isinstance(its_id, str) and len(its_id) <= LONGEST_ID)
        return Unreadable(its_id if is_fit else None, str(error))


def checked_query(given: object, fields: Mapping[str, Any]) -> Query | Unreadable:
    """Return marked text, a Query or a dict as a query within the limits, with `fields` on top."""
    for name in fields.keys() - FIELDS:
        raise InputError(f"a query has no field {name!r}")
    match given:
        case Unreadable():
            return given
        case str():
            return read_query({"text": given, **fields})
        case Query():
            return read_query({**dict(zip(FIELDS, astuple(given), strict=True)), **fields})
        case dict():
            return read_query({**given, **fields})
    return Unreadable(None, f"a query is text, a Query or a dict, not {type(given).__name__}")


def check_text(text: str) -> None:
    """Raise InputError if a text is empty or too long."""
    if len(text) > LONGEST_TEXT:
        raise InputError(f"the text has {len(text):,} characters; the limit is {LONGEST_TEXT:,}")
    if not text or text.isspace():
        raise InputError("the text is empty")


def locate(query: Query) -> Target:
    """Find a query's target. Raises InputError if it has none, or several."""
    check_text(query.text)
    text, start, end = _span(query)
    if end - start > LONGEST_TARGET:
        raise InputError(
            f"the target has {end - start:,} characters; the limit is {LONGEST_TARGET}"
        )
    return Target(text, *_trimmed(text, start, end))


def part_of_speech(name: str | None) -> str | None:
    """Return n, v, a or r for a name such as "noun" or "Adj.". Raises InputError for others."""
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
