"""SemEval's lexical-sample XML, read as a stream."""

import io
from collections.abc import Iterable, Iterator
from xml.parsers import expat

from swatkit.errors import InputError
from swatkit.files.reading import CHUNK, LONGEST_LINE
from swatkit.model.query import LONGEST_TEXT, PARTS_OF_SPEECH, Query, Unreadable

DEEPEST = 200
Placed = tuple[int, Query | Unreadable]


def split_lexelt(lexelt: str) -> tuple[str, str | None]:
    """Return the lemma and part of speech in "side.n", "stand.n.v" or "coach.n.es"."""
    lemma, *tags = lexelt.split(".")
    known = [PARTS_OF_SPEECH[tag] for tag in map(str.lower, tags) if tag in PARTS_OF_SPEECH]
    return (lemma, known[-1]) if known else (lexelt, None)


def read_semeval(lines: Iterable[str], name: str) -> Iterator[Placed]:
    """Yield each instance with its line. Raises InputError, with the file's `name`."""
    reader = _Reader(name)
    try:
        for line in lines:
            reader.feed(line)
            yield from reader.take()
        reader.parse(is_last=True)
    except expat.ExpatError as error:
        yield from reader.take()
        place = f"{name}, line {error.lineno + reader.skipped}, column {error.offset + 1}"
        raise InputError(f"{place}: malformed XML: {expat.ErrorString(error.code)}") from None
    yield from reader.take()
    if not reader.has_instances:
        raise InputError(f"{name} has no <instance>: it is not SemEval XML")


class _Reader:
    """expat fetches nothing unless told to, and entity declarations are refused outright."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.skipped = 0  # blank lines above the XML declaration, which expat forbids
        self.has_instances = False
        self._has_begun = False
        self._unparsed = io.StringIO()
        self._stalled = 0  # characters since the parser last moved on
        self._found: list[Placed] = []
        self._lexelt, self._id, self._line = "", "", 0
        self._parts: list[str] = []
        self._length = self._depth = 0
        self._in_context = False
        self._heads: list[int] = []
        self.parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        parser.EntityDeclHandler = lambda entity, *_: self._refuse(f"declares the entity {entity}")
        parser.SkippedEntityHandler = lambda entity, _: self._refuse(f"has no entity &{entity};")

    def feed(self, line: str) -> None:
        if self._has_begun or (line := line.lstrip()):
            self._has_begun = True
            # In large pieces, since expat reads an unfinished comment again with each.
            self._unparsed.write(line)
            if self._unparsed.tell() > CHUNK:
                self.parse(is_last=False)
        else:
            self.skipped += 1

    def parse(self, is_last: bool) -> None:
        text, self._unparsed = self._unparsed.getvalue(), io.StringIO()
        place = self.parser.CurrentByteIndex
        self.parser.Parse(text, is_last)
        self._stalled = self._stalled + len(text) if self.parser.CurrentByteIndex == place else 0
        if self._stalled > LONGEST_LINE:
            self._refuse(f"has a tag or a comment of over {LONGEST_LINE:,} characters")

    def take(self) -> list[Placed]:
        found, self._found = self._found, []
        return found

    def _refuse(self, what: str) -> None:
        line = self.parser.CurrentLineNumber + self.skipped
        raise InputError(f"{self.name}, line {line}: the XML {what}, which is not supported")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > DEEPEST:
            self._refuse(f"nests over {DEEPEST} elements")
        match tag.lower():
            case "lexelt":
                self._lexelt = attributes.get("item", "").strip()
            case "instance":
                self._id = attributes.get("id", "").strip()
                self._line = self.parser.CurrentLineNumber + self.skipped
                self._parts, self._length, self._heads = [], 0, []
            case "context":
                self._in_context = True
            case "head" if self._in_context:
                self._heads.append(self._length)

    def _text(self, text: str) -> None:
        if self._in_context and self._length <= LONGEST_TEXT:
            self._parts.append(text)
            self._length += len(text)

    def _end(self, tag: str) -> None:
        self._depth -= 1
        match tag.lower():
            case "head" if self._in_context:
                self._heads.append(self._length)
            case "context":
                self._in_context = False
            case "instance":
                self.has_instances = True
                self._found.append((self._line, self._instance()))

    def _instance(self) -> Query | Unreadable:
        its_id = self._id or None
        if len(self._heads) < 2:
            return Unreadable(its_id, "the instance has no <head>")
        lemma, pos = split_lexelt(self._lexelt)
        start, end = self._heads[:2]
        text = "".join(self._parts)
        words = {text[at : at + 3].lower() for at in self._heads[::2]}
        # Task 3 marks every use of its word, in a few sentences that have two.
        if len(words) > 1 or (self._heads[2:] and not lemma):
            return Unreadable(its_id, "the instance has more than one <head>")
        return Query(text, start, end, id=its_id, pos=pos, lemma=lemma or None)
