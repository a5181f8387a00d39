"""XML files of any size, such as TMX and TBX, as a stream of elements."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from swatkit.errors import InputError
from swatkit.files.reading import LONGEST_LINE, read_text

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
DECLARED = re.compile(r"""<\?xml[^>]*encoding=["']([\w.-]+)""")
# XML forbids these, but tools copy them in from the documents that they translate.
CONTROL = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f]|&#(?:x0*(?:[0-8bcef]|1[0-9a-f])|0*(?:[0-8]|1[124-9]|2\d|3[01]));",
    re.IGNORECASE,
)


def read_elements(
    path: Path, tags: Collection[str], encoding: str | None = None
) -> Iterator[Element]:
    """Yield each element that has one of the tags, whole, and then forget it.

    Tags lose their namespaces, and nothing that the file refers to is fetched. Without `encoding`,
    the file's own declaration holds. Raises InputError, with the place, if it is malformed.
    """
    parser: Any = XMLPullParser()
    held, stalled = "", 0
    try:
        for text in read_text(path, encoding or _declared(path)):
            # A character reference may be cut in two, so the last few characters wait.
            text = CONTROL.sub(" ", held + text)
            parser.feed(text[:-16])
            held, stalled = text[-16:], stalled + len(text)
            for element in _ended(parser):
                stalled = 0
                if element.tag in tags:
                    yield element
                    element.clear()
            if stalled > LONGEST_LINE:
                raise InputError(
                    f"{path} has a text or a comment of over {LONGEST_LINE:,} characters"
                )
        parser.feed(held)
        # Read before closing, which would report an error again at the wrong line.
        yield from (element for element in _ended(parser) if element.tag in tags)
        parser.close()
        yield from (element for element in _ended(parser) if element.tag in tags)
    except ParseError as error:
        raise InputError(f"{path}: malformed XML: {error}") from None


def _ended(parser: Any) -> Iterator[Element]:
    for _, element in parser.read_events():
        element.tag = element.tag.rpartition("}")[2]
        yield element


def _declared(path: Path) -> str:
    """A file that says UTF-16 has a byte-order mark, or else has been saved again as UTF-8."""
    found = DECLARED.match(next(read_text(path, "latin-1"), ""))
    return found[1] if found and "16" not in found[1] else "utf-8"


def language_of(element: Element) -> tuple[str, str | None]:
    """Return the language and the region in an element's xml:lang: ("pt", "BR") for "pt_br"."""
    language, *rest = re.split("[-_]", element.get(XML_LANG) or element.get("lang", ""))
    return language.lower(), rest[-1].upper() if rest else None
