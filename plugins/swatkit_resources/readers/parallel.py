"""Parallel text: two files line by line, one file with a tab, or a TMX memory."""

from collections.abc import Iterator
from itertools import zip_longest
from xml.etree import ElementTree

from swatkit import ConfigError, InputError
from swatkit.files import decompressed, read_lines
from swatkit_resources.readers.source import Request, Segment, Source

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
MARKUP = ("bpt", "ept", "it", "ph", "ut")  # their content is the original's formatting codes


def plain(request: Request) -> Source:
    """English comes first, unless --from names another language."""
    to, is_reversed = request.direction()

    def segments() -> Iterator[Segment]:
        files = [read_lines(path, request.encoding or "utf-8") for path in request.paths]
        for number, lines in enumerate(zip_longest(*files), 1):
            if None in lines and "".join(filter(None, lines)).strip():
                raise InputError(
                    f"{request.paths[lines.index(None)]} ends at line {number - 1}, "
                    "before the other side does: their lines must match"
                )
            cells = lines if len(lines) == 2 else lines[0].split("\t")[:2]
            sides = [cell for cell in cells if cell and cell.strip()]
            if len(sides) == 2:
                yield Segment(*sides[:: -1 if is_reversed else 1])
            elif sides:
                request.skip("only one side", number)

    return Source(("en", to), segments())


def tmx(request: Request) -> Source:
    to = request.language if request.language not in (None, "en") else request.to
    if to is None:
        others = next(
            (set(unit) - {"en"} for unit in _units(request) if unit.keys() - {"en"}), set()
        )
        if len(others) != 1:
            raise ConfigError(
                f"{request.path} has {', '.join(sorted(others)) or 'no translations'}: add --to"
            )
        to = others.pop()

    def segments(to: str) -> Iterator[Segment]:
        for unit in _units(request):
            if unit.get("en") and unit.get(to):
                yield Segment(unit["en"], unit[to])
            else:
                request.skip(f"a unit without both en and {to}", None)

    return Source(("en", to), segments(to))


def _units(request: Request) -> Iterator[dict[str, str]]:
    """Each unit's text by language. The XML names its own encoding; expat fetches nothing."""
    try:
        with decompressed(request.path) as stream:
            for _, element in ElementTree.iterparse(stream):
                element.tag = element.tag.rpartition("}")[2]
                if element.tag in MARKUP:
                    element[:], element.text = [], " "
                elif element.tag == "tu":
                    yield {
                        (variant.get(XML_LANG) or variant.get("lang", "")).lower()
                        .replace("_", "-").partition("-")[0]: "".join(segment.itertext()).strip()
                        for variant in element.iter("tuv")
                        for segment in variant.iter("seg")
                    }  # fmt: skip
                    element.clear()
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"{request.path}: malformed XML: {error}") from None
