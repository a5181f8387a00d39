"""LibreOffice's MyThes files, and Moby-style lists."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from swatkit import ConfigError, InputError
from swatkit.files import read_lines
from swatkit_lexicon.importing.readers.columns import english_share
from swatkit_lexicon.importing.readers.source import PARTS_OF_SPEECH, Request, Sense, Source


def mythes(request: Request) -> Source:
    """A line that names the encoding; then `word|n`, each over n lines of `(pos)|a|b`."""
    if request.path.suffix == ".idx":
        request = replace(request, paths=[request.path.with_suffix(".dat")])
    declared = next(read_lines(request.path, "latin-1"), "").strip()
    if not (request.encoding or re.fullmatch(r"(?i)(?:utf|iso|koi|cp|windows)[\w-]+", declared)):
        raise InputError(f"{request.path}, line 1: a MyThes file starts with its encoding")
    request = replace(request, encoding=request.encoding or declared)
    named = re.match(r"th(?:es)?_([a-z]{2,3})[_.]", request.path.name)
    if not (language := request.language or (named and named[1]) or request.to):
        words = [
            line.partition("|")[0]
            for _, line in islice(request.lines(), 1, 400)
            if line[-1].isdigit()
        ]
        if english_share(words) < 0.5:
            raise ConfigError(f"{request.path} does not name its language: add --from")
        language = "en"

    def meanings() -> Iterator[Sense]:
        word = ""
        for number, line in islice(request.lines(), 1, None):
            first, *rest = line.split("|")
            if len(rest) == 1 and rest[0].isdecimal() and not first.startswith("("):
                word = first.strip()
            elif word and rest:
                kept = [each for each in rest if not each.endswith("(antonym)")]
                others = [re.sub(r"\([^()]*\)", "", each) for each in kept]
                yield Sense(word, PARTS_OF_SPEECH.get(first.strip("()").lower(), ""), others)
            else:
                request.skip("not `word|n` or `(pos)|a|b`", number)

    return Source((language, language), meanings())


def moby(request: Request) -> Source:
    """On each line a word and its synonyms, between commas."""
    language = request.language or "en"

    def meanings() -> Iterator[Sense]:
        for number, line in request.lines():
            word, *others = (part.strip() for part in line.split(","))
            if word and any(others):
                yield Sense(word, "", others)
            else:
                request.skip("not a word with its synonyms", number)

    return Source((language, language), meanings())
