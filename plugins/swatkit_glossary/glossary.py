"""Look a user's terms up, and find them in running text."""

import logging
import re
import zlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Literal

import simplemma
from msgspec.structs import replace

import swatkit
from swatkit import Analysis, Entry, Limits, Reading, Span, Word
from swatkit.files import Skipped
from swatkit_glossary.readers import read_terms
from swatkit_glossary.terms import Term

WORD = re.compile(r"\w+|[^\w\s-]")
LONGEST_TERM = 8  # words
TERM_ODDS = 2.0  # that a term's words are the term, against all other readings together
log = logging.getLogger("swatkit")


class Glossary:
    """Your own terms, from a table or a TBX file.

    With the `mode` "first" they come first, with "add" they are just candidates, and with "ban"
    they are never offered. `to` is their language, where the file does not name it.
    """

    limits = Limits(batch_size=512, inline=True)

    def __init__(
        self,
        path: Path,
        mode: Literal["first", "add", "ban"] = "first",
        to: str | None = None,
        encoding: str = "utf-8",
    ) -> None:
        skipped, language = Skipped(), swatkit.language_and_region(to) if to else None
        terms = list(read_terms(path, encoding, language, skipped))
        terms = [term for term in terms if not language or term.language == language[0]]
        for line in skipped.lines():
            log.warning("%s", line)
        if not terms:
            log.warning(
                "%s has no terms%s, so it changes nothing.", path, f" in {to}" if to else ""
            )
        self.languages = sorted({term.language for term in terms})
        self.is_idle = not terms
        self.version = f"{mode}-{zlib.crc32(ascii(terms).encode()):08x}"
        self._mode, self._cased = mode, _with_meant_capitals(terms)
        self._terms: dict[str, list[Term]] = {}
        for term in terms:
            self._terms.setdefault(_key(term.source), []).append(term)

    def lookup_batch(self, words: Sequence[Word]) -> list[list[Entry]]:
        """Return each word's terms: in its region, if the glossary has any for that."""
        return [self._entries(word) if word.language == "en" else [] for word in words]

    def _entries(self, word: Word) -> list[Entry]:
        fitting = [
            term
            for term in self._terms.get(_key(word.text), ())
            if term.language == word.to
            and (term.pos in (None, word.pos) or not word.pos)
            and (term.source not in self._cased or term.source == word.text)
        ]
        local = [term for term in fitting if word.region and term.region == word.region]
        return [
            Entry(term.target, 1 / rank, self._rule(term), term.gender, plural=term.plural)
            for rank, term in enumerate(
                {term.target: term for term in local or fitting}.values(), 1
            )
        ]

    def _rule(self, term: Term) -> Literal["first", "banned"] | None:
        if self._mode == "ban" or term.is_deprecated:
            return "banned"
        return "first" if self._mode == "first" else None

    def analyse_batch(self, analyses: Sequence[Analysis]) -> list[Analysis]:
        """Add a reading for the longest term that holds each target, in whatever form."""
        return [
            each if self._mode == "ban" or each.lemma else self._recognised(each)
            for each in analyses
        ]

    def _recognised(self, analysis: Analysis) -> Analysis:
        passage = analysis.passage
        words = [word.span() for word in WORD.finditer(passage.text)]
        marked = [
            at
            for at, (start, end) in enumerate(words)
            if start < passage.end and end > passage.start
        ]
        runs = (
            [
                words[first:last]
                for first in range(max(marked[-1] + 1 - LONGEST_TERM, 0), marked[0] + 1)
                for last in range(marked[-1] + 1, min(first + LONGEST_TERM, len(words)) + 1)
            ]
            if marked
            else []
        )
        for spans in sorted(runs, key=len, reverse=True):
            if terms := self._written_as([passage.text[start:end] for start, end in spans]):
                return _with_term(analysis, terms, spans, len(spans) > len(marked))
        return analysis

    def _written_as(self, words: list[str]) -> list[Term]:
        """A term inflects on its first word, as a verb, or on its last."""
        spellings = [words]
        for at in {0, len(words) - 1}:
            spellings += [[*words[:at], base, *words[at + 1 :]] for base in _bases(words[at])]
        for spelling in map("".join, spellings):
            for term in (found := self._terms.get(spelling.casefold(), [])):
                if term.source not in self._cased or spelling == "".join(WORD.findall(term.source)):
                    return [each for each in found if each.source == term.source]
        return []


def _with_term(
    analysis: Analysis, terms: list[Term], spans: list[Span], is_phrase: bool
) -> Analysis:
    source, classes = terms[0].source, {term.pos for term in terms}
    likeliest = max(analysis.readings, key=lambda each: each.probability, default=Reading("", None))
    if (
        is_phrase
        and " " not in source.replace("-", " ")
        and "-" not in analysis.passage.text[spans[0][0] : spans[-1][1]]
    ):
        return analysis  # "a part" is not the term "apart"
    if len(spans) == 1 and analysis.readings:
        is_other_class = None not in classes and likeliest.pos not in classes
        is_as_written = _key(analysis.passage.word) == _key(source)
        is_known = any(_key(each.lemma) == _key(source) for each in analysis.readings)
        # Where the lexicon knows the term's lemma, the sentence decides whether it is meant.
        if (
            is_other_class
            or likeliest.is_phrase
            or (source.islower() and (is_known or not is_as_written))
        ):
            return replace(analysis, is_name=analysis.is_name and not is_known)
    pos = analysis.pos or terms[0].pos or (likeliest.pos if len(spans) == 1 else None)
    same = next(
        (each for each in analysis.readings if each.lemma.lower() == source.lower() and each.spans),
        None,
    )
    reading = replace(
        same or Reading(source, pos, is_phrase=is_phrase, spans=tuple(spans) if spans[1:] else ()),
        lemma=source,
        probability=TERM_ODDS,
    )
    readings = reading, *(each for each in analysis.readings if each is not same)
    total = sum(each.probability for each in readings)
    weighed = tuple(replace(each, probability=each.probability / total) for each in readings)
    return replace(analysis, readings=weighed, is_name=False)


def _with_meant_capitals(terms: Sequence[Term]) -> set[str]:
    """Those in all capitals, and any with a capital in a list that is mostly in lower case."""
    if all(term.source.isupper() and term.target.isupper() for term in terms):
        return set()
    sources = {term.source for term in terms}
    acronyms = {source for source in sources if source.isupper() and len(source) > 1}
    capitalised = {source for source in sources - acronyms if source != source.lower()}
    return acronyms | (capitalised if 2 * len(capitalised) <= len(sources - acronyms) else set())


def _key(term: str) -> str:
    """Open, closed or hyphenated, a term is the same."""
    return "".join(WORD.findall(term)).casefold()


@lru_cache(2**14)
def _bases(word: str) -> set[str]:
    """By the word list, and by rule for the terms that only a glossary knows."""
    lemma = simplemma.lemmatize(word.lower(), "en")
    by_rule = {
        re.sub(ending, base, word) for ending, base in (("s$", ""), ("es$", ""), ("ies$", "y"))
    }
    return ({word[0] + lemma[1:] if lemma[0] == word[0].lower() else lemma} | by_rule) - {word, ""}
