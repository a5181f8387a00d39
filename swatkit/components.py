"""The kinds of component, each a protocol with one method.

In place of that method, a component may define `<method>_batch`, which takes a list of requests
and returns a list of answers in the same order. A batch method is `async def` if it waits, and a
plain `def` if it computes: the engine then runs it in a worker thread.
"""

from collections.abc import Mapping, Sequence
from typing import Protocol

import msgspec

from swatkit.values import (
    Analysis,
    Bitext,
    Choice,
    Entry,
    Form,
    Gap,
    Match,
    Message,
    Scores,
    Slot,
    Span,
    Translation,
    Word,
)


class Analyser(Protocol):
    async def analyse(self, analysis: Analysis) -> Analysis:
        """Add to, or weigh again, the readings that earlier analysers found."""


class Dictionary(Protocol):
    async def lookup(self, word: Word) -> Sequence[Entry | str]:
        """Translations, best first; none for a word or a language pair that it lacks."""


class Thesaurus(Protocol):
    async def synonyms(self, word: Word) -> Sequence[str]:
        """Words of the same language that can mean the same."""


class Stemmer(Protocol):
    async def family(self, word: Word) -> Sequence[str]:
        """The words that have the same stem."""


class Lemmatiser(Protocol):
    async def lemmas(self, word: Word) -> Sequence[str]:
        """The lemmas that a word can be a form of, likeliest first."""


class NgramCounts(Protocol):
    async def count(self, gap: Gap) -> Sequence[Match]:
        """Those of `gap.ngrams(filler)`, for each filler, that occur in the corpus."""


class Translator(Protocol):
    async def translate(self, message: Message) -> Translation | str | None:
        """The translation, or None if it does not translate in that direction."""


class Aligner(Protocol):
    async def align(self, bitext: Bitext) -> Span | None:
        """The target's span in the translation, or None if it has no counterpart."""


class Ranker(Protocol):
    async def rank(self, choice: Choice) -> Mapping[str, float] | Scores:
        """A score for any candidates, higher for better. Other words become candidates."""


class Inflector(Protocol):
    async def inflect(self, slot: Slot) -> Sequence[Form] | None:
        """A form for each of the slot's lemmas, or None for a language that it lacks."""


class Limits(msgspec.Struct, frozen=True, kw_only=True):
    """A component's `limits` attribute: how the engine may call it. Users can override each."""

    batch_size: int = 32
    batch_bytes: int | None = None  # of the requests' text, in UTF-8
    concurrency: int | None = None  # 1 for a method that computes, 4 for one that waits
    timeout: float = 30.0  # seconds, for a method that waits
    rate: float | None = None  # calls a second
    retries: int = 7
    remote: bool = False  # cached and retried; implied by taking the `http` option
