"""What components are asked, and what they answer."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

import msgspec

Span = tuple[int, int]
Gender = Literal["m", "f", "n", "c"]  # "c" is common: a Dutch de-word, or either of m and f
Inflection = Literal["plural", "gerund", "participle"]
LONGEST_NGRAM = 5
DEFAULT_LANGUAGE = "es"


class Passage(msgspec.Struct, frozen=True, gc=False):
    """One sentence, and the span of its target."""

    text: str
    start: int
    end: int
    language: str = "en"

    @property
    def before(self) -> str:
        """The text before the target."""
        return self.text[: self.start]

    @property
    def word(self) -> str:
        """The target."""
        return self.text[self.start : self.end]

    @property
    def after(self) -> str:
        """The text after the target."""
        return self.text[self.end :]

    def narrowed(self, words: int) -> "Passage":
        """Return the passage with at most so many words on each side of the target."""
        before, after = self.before, self.after
        if len(parts := before.rsplit(None, words)) > words:
            before = before[len(parts[0]) :].lstrip()
        if len(parts := after.split(None, words)) > words:
            after = after[: -len(parts[-1])].rstrip()
        text = before + self.word + after
        return Passage(text, len(before), len(before + self.word), self.language)


class Reading(msgspec.Struct, frozen=True):
    """One way to read the target: a lemma, with a part of speech (n, v, a, r, or None).

    `meanings` maps the ids of the dictionary's meanings, such as "coach.noun.bus", to their
    probabilities. `senses` does so for WordNet 3.0's synsets, whose numbers are their offsets plus
    100,000,000 times 1, 2, 3 or 4, for a noun, verb, adjective or adverb. An analyser may give
    either. For a phrase, `spans` has the place of each of its words in the sentence.
    """

    lemma: str
    pos: str | None
    probability: float = 1.0
    senses: Mapping[int, float] = {}
    is_phrase: bool = False  # it reaches past the marked span, as "give up" does from "gave"
    meanings: Mapping[str, float] = {}
    spans: tuple[Span, ...] = ()


class SharedSentence:
    """What the targets of one sentence have in common. It is no part of a cache key."""

    def __init__(self) -> None:
        self.notes: dict[str, Any] = {}


class Analysis(msgspec.Struct, frozen=True):
    """What is known of a target. Each analyser in turn returns a better one.

    `lemma` and `pos` are the user's hints, which readings must respect.
    """

    passage: Passage
    lemma: str | None = None
    pos: str | None = None
    wants_senses: bool = True  # False where the lemma and part of speech are all that is needed
    readings: tuple[Reading, ...] = ()
    synonyms: Mapping[str, float] = {}  # English words that fit here, with their probabilities
    is_name: bool = False
    extras: Mapping[str, Any] = {}  # what an analyser leaves for its own plugin's rankers

    @property
    def shared(self) -> dict[str, Any] | None:
        """When a passage is glossed: one dict for all of a sentence's targets, to share work in."""
        sentence = self.extras.get("sentence")
        return sentence.notes if isinstance(sentence, SharedSentence) else None


class Word(msgspec.Struct, frozen=True, gc=False):
    """A word of `language`. For a dictionary, `to` is the language wanted, in `region` if any."""

    text: str
    pos: str | None = None
    language: str = "en"
    to: str = DEFAULT_LANGUAGE
    region: str | None = None  # such as "MX", "BR" or "419"


class Entry(msgspec.Struct, frozen=True, gc=False):
    """A translation. Only the ratios between the weights of one word's entries matter.

    A `rule` holds in every system: the word comes "first", or is "banned". `meaning` is a short
    English cue, `labels` are registers and regions such as "informal" or "MX", and `frequency` is
    the word's Zipf frequency in its own language. All but the weight reach the user.
    """

    lemma: str
    weight: float = 1.0
    rule: Literal["first", "banned"] | None = None
    gender: Gender | None = None
    labels: tuple[str, ...] = ()
    meaning: str | None = None
    plural: str | None = None
    frequency: float | None = None


class Gap(msgspec.Struct, frozen=True):
    """A place between lower-case tokens, and the words or phrases that might fill it."""

    before: tuple[str, ...]
    after: tuple[str, ...]
    fillers: tuple[str, ...]
    language: str
    shortest: int = 1  # the least n that is wanted

    def ngrams(self, filler: str) -> Iterator[tuple[str, ...]]:
        """Yield every n-gram that holds the whole filler, whose tokens are separated by spaces."""
        middle = tuple(filler.split())
        room = LONGEST_NGRAM - len(middle)
        for left in range(min(len(self.before), room) + 1):
            for right in range(min(len(self.after), room - left) + 1):
                if left + len(middle) + right >= self.shortest:
                    yield self.before[len(self.before) - left :] + middle + self.after[:right]


class Match(msgspec.Struct, frozen=True, gc=False):
    """An n-gram that fills a gap, and its count."""

    filler: str
    ngram: tuple[str, ...]
    count: int


class Message(msgspec.Struct, frozen=True):
    """Text to translate. With a `span`, a translator that can says where that went."""

    text: str
    language: str
    to: str
    span: Span | None = None
    region: str | None = None


class Translation(msgspec.Struct, frozen=True):
    """A message's translation and, if the translator knows it, the target's span there."""

    text: str
    span: Span | None = None


class Bitext(msgspec.Struct, frozen=True):
    """A passage and its translation, in which an aligner finds the target."""

    passage: Passage
    translation: str
    to: str


class Choice(msgspec.Struct, frozen=True):
    """The candidates for one reading of a target, for a ranker to score."""

    analysis: Analysis
    reading: Reading
    candidates: tuple[str, ...]
    to: str
    region: str | None = None


class Scores(msgspec.Struct, frozen=True):
    """Several signals at once: each of `columns` has a number for each of `candidates`.

    A ranker that knows meanings may also give, for each candidate: the `english` words that it
    stands for here; its entry for that meaning; and its `support`, from 0 where the sentence rules
    that meaning out to 1 where it says nothing against it.
    """

    candidates: Sequence[str]
    columns: Mapping[str, Any]
    english: Sequence[tuple[str, ...]] | None = None
    entries: Sequence[Entry | None] | None = None
    support: Any = None


class Slot(msgspec.Struct, frozen=True, gc=False):
    """Lemmas that are to take a target's place, and the form in which the target stands there."""

    lemmas: tuple[str, ...]
    pos: str
    inflection: Inflection | None
    to: str


class Form(msgspec.Struct, frozen=True, gc=False):
    """A lemma as its slot needs it. What cannot be known is left as the lemma, or as None."""

    text: str
    gender: Gender | None = None
