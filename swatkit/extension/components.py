"""The kinds of component, each a protocol with one method.

In place of that method, a component may define `<method>_batch`, which takes a list of requests
and returns a list of answers in the same order. A batch method is `async def` if it waits, and a
plain `def` if it computes: the engine then runs it in a worker thread.

All of these attributes are optional:

    provides, needs  Names for what it adds to an analysis, and for what it must find there
    signals          A ranker's or a dictionary's signals, each with a few words that explain it
    languages        What a dictionary translates into
    limits           A `Limits`
    version          Shows in score signatures, and is part of the cache's keys
    weight           Its say in `fusion`, unless the config gives one
    is_idle          True if it has nothing to do, and should be left out
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

import msgspec

from swatkit.model.values import (
    Analysis,
    Bitext,
    Choice,
    Entry,
    Form,
    Gap,
    Inflection,
    Match,
    Message,
    Passage,
    Reading,
    Scores,
    Slot,
    Span,
    Translation,
    Word,
)


class Analyser(Protocol):
    """Works out the target's lemma, part of speech and meaning."""

    async def analyse(self, analysis: Analysis) -> Analysis:
        """Add to, or weigh again, the readings that earlier analysers found."""


class Dictionary(Protocol):
    """Translates a lemma, whatever its sentence."""

    async def lookup(self, word: Word) -> Sequence[Entry | str]:
        """Translations, best first; none for a word or a language pair that it lacks."""


class Thesaurus(Protocol):
    """Lists a lemma's synonyms."""

    async def synonyms(self, word: Word) -> Sequence[str]:
        """Words of the same language that can mean the same."""


class Stemmer(Protocol):
    """Lists the words that share a stem."""

    async def family(self, word: Word) -> Sequence[str]:
        """The words that have the same stem."""


class Lemmatiser(Protocol):
    """Undoes the inflection of a word out of context."""

    async def lemmas(self, word: Word) -> Sequence[str]:
        """The lemmas that a word can be a form of, likeliest first."""


class NgramCounts(Protocol):
    """Tells how often a word has stood between others."""

    async def count(self, gap: Gap) -> Sequence[Match]:
        """Those of `gap.ngrams(filler)`, for each filler, that occur in the corpus."""


class Translator(Protocol):
    """Translates a sentence."""

    async def translate(self, message: Message) -> Translation | str | None:
        """The translation, or None if it does not translate in that direction."""


class Aligner(Protocol):
    """Finds the target in a translation."""

    async def align(self, bitext: Bitext) -> Span | None:
        """The target's span in the translation, or None if it has no counterpart."""


class Ranker(Protocol):
    """Scores candidates in their sentence, and may add more."""

    async def rank(self, choice: Choice) -> Mapping[str, float] | Scores:
        """A score for any candidates, higher for better. Other words become candidates."""


class Inflector(Protocol):
    """Puts substitutes into the form that the sentence needs."""

    async def inflect(self, slot: Slot) -> Sequence[Form] | None:
        """A form for each of the slot's lemmas, or None for a language that it lacks."""


class Grammar(Protocol):
    """What the engine must know of a source language. Its methods compute, in worker threads."""

    def sentences(self, text: str) -> Iterable[Span]:
        """The sentences of a text, in order, without the white space round them."""

    def edits(self, sentence: str) -> Iterable[tuple[Span, str]]:
        """The spans, in order, that clean text would have otherwise, each with its replacement."""

    def words(self, sentence: str) -> Iterable[Span]:
        """The words of a cleaned sentence that are worth a gloss."""

    def inflection(self, passage: Passage, reading: Reading) -> Inflection | None:
        """The form in which the target stands, where its substitutes should take that form."""


class Limits(msgspec.Struct, frozen=True, kw_only=True):
    """A component's `limits` attribute: how the engine may call it. Users can override each."""

    batch_size: int = 32
    batch_bytes: int | None = None  # of the requests' text, in UTF-8
    concurrency: int | None = None  # 1 for a method that computes, 4 for one that waits
    timeout: float = 30.0  # seconds, for one call
    rate: float | None = None  # calls a second
    retries: int = 7
    remote: bool = False  # cached and retried; implied by taking the `http` option
    # For a method that computes and always returns soon: it runs in one step with the recipe and
    # with the others of its sort, with no queue between them, and so with no time-out.
    inline: bool = False
