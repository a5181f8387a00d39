"""Wiktionary as text and as Wiktextract's JSON, FreeDict, and the Open Multilingual Wordnet."""

import re
from collections.abc import Iterator
from itertools import groupby, islice

import msgspec

from swatkit import ConfigError
from swatkit_lexicon.dictd import freedict
from swatkit_lexicon.importing.readers.source import (
    PARTS_OF_SPEECH,
    Member,
    Request,
    Sense,
    Source,
    code_of,
)
from swatkit_lexicon.packs.layout import CLOSED

HEADER = re.compile(r"#\s*(\w+) :: (\w+) dictionary")
ASIDE = re.compile(r"\{[^{}]*\}|\[[^\[\]]*\]|\([^()]*\)|/[^/ ]*[ˈˌ.][^/ ]*/")
DESCRIPTION = re.compile(
    r"(?:form|spelling|plural|participle|abbreviation|name|compound|synonym|initialism|acronym"
    r"|clipping|contraction|ellipsis|diminutive|augmentative|equivalent|inflection|gerund) of\b"
    r"|^An? .* (?:of|in) [A-Z]"  # "A department of Colombia"
)
OMW_LINE = re.compile(r"(\d{8})-([nvasr])\t(?:(\w+):)?(\w+)\t([^\t]+).*")
MOST_WORDS = 5  # a longer equivalent is a definition


def wiktionary(request: Request) -> Source:
    """Lines of `word {pos} (gloss) :: translations`, in either direction."""
    header = next(filter(None, (HEADER.match(x) for _, x in islice(request.lines(), 5))), None)
    to, is_reversed = request.direction(*(header.groups() if header else ()))

    def meanings() -> Iterator[Sense]:
        for number, line in request.lines():
            head, colons, body = line.partition("::")
            word, _, rest = head.partition("{")
            tag, brace, notes = rest.partition("}")
            if line.startswith("#"):
                continue
            if not (colons and brace and word.strip()):
                request.skip("not `word {pos} :: translations`", number)
            elif not (others := _english(body) if is_reversed else _equivalents(body)):
                request.skip("a reference, a form or a definition, with no translation", number)
            else:
                gloss = notes.partition("(")[2].rpartition(")")[0]
                yield Sense(
                    word.strip(), PARTS_OF_SPEECH.get(tag, CLOSED), others, gloss, is_reversed
                )

    return Source(("en", to), meanings())


def _equivalents(text: str) -> list[str]:
    parts = (part.split() for part in re.split("[,;]", ASIDE.sub("", ASIDE.sub("", text))))
    return [" ".join(words) for words in parts if 0 < len(words) <= MOST_WORDS]


def _english(definition: str) -> list[str]:
    """The headwords in a foreign word's definition: "to equip, to supply"."""
    found = [] if DESCRIPTION.search(definition) else _equivalents(definition)
    return [re.sub(r"^(?:[Tt]o|[Aa]n?|[Tt]he) (?=\w)|\.$", "", each) for each in found]


class _Translation(msgspec.Struct):
    word: str | None = None
    code: str | None = None
    lang_code: str | None = None
    sense: str | None = None


class _Sense(msgspec.Struct):
    glosses: list[str] = []
    translations: list[_Translation] = []
    form_of: list[object] = []
    alt_of: list[object] = []


class _Article(msgspec.Struct):
    word: str
    lang_code: str
    pos: str = ""
    senses: list[_Sense] = []
    translations: list[_Translation] = []


def wiktextract(request: Request) -> Source:
    """The English Wiktionary: English words' translations, and the other language's glosses."""
    to = request.direction()[0]
    decode = msgspec.json.Decoder(_Article).decode

    def meanings() -> Iterator[Sense]:
        for number, line in request.lines():
            try:
                found = list(_article_meanings(decode(line), to))
            except (msgspec.DecodeError, RecursionError):
                request.skip("not an entry with a word and a lang_code", number)
                continue
            if not found:
                request.skip(f"no translation between en and {to}", number)
            yield from found

    return Source(("en", to), meanings())


def _article_meanings(article: _Article, to: str) -> Iterator[Sense]:
    word, pos = article.word, PARTS_OF_SPEECH.get(article.pos, CLOSED)
    if article.lang_code == "en":
        listed = [*article.translations, *(t for s in article.senses for t in s.translations)]
        wanted = (each for each in listed if to in (each.code, each.lang_code))
        for gloss, group in groupby(wanted, key=lambda each: each.sense or ""):
            if others := [each.word for each in group if each.word]:
                yield Sense(word, pos, others, gloss)
    for sense in article.senses if article.lang_code == to else ():
        is_own = sense.glosses and not (sense.form_of or sense.alt_of)
        if is_own and (others := _english(sense.glosses[-1])):
            yield Sense(word, pos, others, is_reversed=True)


def dictd(request: Request) -> Source:
    """A FreeDict database, in either direction."""
    name = re.sub(r"\.(?:index|dict|dict\.dz)$", "", request.path.name)
    index = request.path.with_name(f"{name}.index")
    named = re.search(r"(?:^|-)([a-z]{3})-([a-z]{3})$", name)
    to, is_reversed = request.direction(*(named.groups() if named else ()))

    def meanings() -> Iterator[Sense]:
        for number, text in freedict.read_database(index, request.encoding or "utf-8"):
            if not (article := freedict.parse(text)) or not any(m[0] for m in article.meanings):
                request.skipped.add("not a FreeDict entry", index, number)
                continue
            for others, glosses in article.meanings:
                yield Sense(
                    article.word, article.pos or "", others, "; ".join(glosses), is_reversed
                )

    return Source(("en", to), meanings())


def omw(request: Request) -> Source:
    """Lines of a WordNet 3.0 offset, `lemma` and a word. An English file makes a thesaurus."""
    fields = next(request.lines(), (0, ""))[1].split("\t")
    stated = code_of(fields[1]) if fields[0].startswith("#") and fields[1:] else None
    if not (to := request.to or stated):
        raise ConfigError(f"{request.path} does not name its language: add --to")

    def members() -> Iterator[Member]:
        for number, line in request.lines():
            if (found := OMW_LINE.fullmatch(line)) and found[4] == "lemma":
                pos = "nvar".index(found[2].replace("s", "a")) + 1
                yield Member(pos * 10**8 + int(found[1]), found[5].replace("_", " "))
            elif not line.startswith("#"):
                request.skip("a definition or an example" if found else "not an OMW row", number)

    return Source(("en", to), members())
