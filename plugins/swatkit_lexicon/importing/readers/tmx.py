"""TMX, the format in which translation memories are exchanged."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from swatkit import ConfigError
from swatkit.files import language_of, read_elements
from swatkit_lexicon.importing.readers.source import Request, Segment, Source

# The content of these is the original's formatting codes. Only a lone one can stand for a space.
PAIRED, LONE = ("bpt", "ept", "it", "ut"), "ph"
NOT_A_SPACE = re.compile(r"[&_~]?|</?(?:b|i|u|em|strong|span)\b.*")
Unit = list[tuple[str, str | None, str]]  # each variant's language, region and text


def tmx(request: Request) -> Source:
    """Of a unit with several regions, the one that --to names is taken, or else the first."""
    to = request.language if request.language not in (None, "en") else request.to
    if to is None:
        languages = ({language for language, _, _ in unit} - {"en"} for unit in _units(request))
        others = next(filter(None, languages), set())
        if len(others) != 1:
            raise ConfigError(
                f"{request.path} has {', '.join(sorted(others)) or 'no translations'}: add --to"
            )
        to = others.pop()

    def segments() -> Iterator[Segment]:
        for unit in _units(request):
            english = [text for language, _, text in unit if language == "en" and text]
            fitting = [
                (region != request.region, at, text)
                for at, (language, region, text) in enumerate(unit)
                if language == to and text
            ]
            if english and fitting:
                yield Segment(english[0], min(fitting)[-1])
            else:
                request.skip(f"a unit without both en and {to}", None)

    return Source(("en", to), segments())


def _units(request: Request) -> Iterator[Unit]:
    for unit in read_elements(request.path, {"tu"}, request.encoding):
        yield [
            (*language_of(variant), _text(segment).strip())
            for variant in unit.iter("tuv")
            for segment in variant.iter("seg")
        ]


def _text(segment: Element) -> str:
    for code in list(segment.iter()):
        if code.tag in (*PAIRED, LONE):
            is_space = code.tag == LONE and not (code.text and NOT_A_SPACE.fullmatch(code.text))
            code[:], code.text = [], " " if is_space else ""
    return "".join(segment.itertext())
