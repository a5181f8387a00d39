"""Find the dictionary's phrases in a sentence: inflected, and split by their objects."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import msgspec

from swatkit import Span

OBJECT, POSSESSIVE, REFLEXIVE = "*", "one's", "oneself"
WIDEST_OBJECT = 4  # words
LONGEST = 12  # words of a sentence that one phrase can cover
SPLIT_ODDS = 0.5  # how much less likely a phrase is for each word past one that splits it
WORD = re.compile(
    r"\w+?(?=n't\b)|n't\b|'(?:s|re|ve|ll|d|m)\b|\w+|[^\w\s-]|(?<!\w)-|-(?!\w)", re.IGNORECASE
)
POSSESSIVES = frozenset("my your his her its our their".split())
DETERMINERS = POSSESSIVES.union("a an the this that these those some".split())
REFLEXIVES = frozenset(
    "myself yourself himself herself itself oneself ourselves yourselves themselves".split()
)
# None of these is part of an object: what follows belongs to something else.
BREAKS = frozenset(
    """about across along apart around aside away back down in off on out over through together up
    and or but to at by for from of with into as if when while because which who than
    is was are were be been""".split()
)
# Before a noun phrase, these are prepositions and no particles: "put it on the table".
PREPOSITIONS = frozenset(
    "about across along around by down in into off on over through to up".split()
)


class Phrase(msgspec.Struct, array_like=True, frozen=True):
    """A headword of several words. `rest` has the forms that each word after the first may take.

    `odds` are those that these words, side by side, are the phrase.
    """

    lemma: str
    pos: str
    odds: float
    rest: tuple[tuple[str, ...], ...]

    def last_words(self) -> Sequence[str]:
        """Return the forms of its last fixed word, which a sentence must have for it to match."""
        fixed = (
            forms for forms in self.rest[::-1] if forms[0] not in (OBJECT, POSSESSIVE, REFLEXIVE)
        )
        return next(fixed, ("",))


class Found(NamedTuple):
    """A phrase in a sentence, with the span of each of its words."""

    phrase: Phrase
    spans: tuple[Span, ...]
    odds: float


def words_of(text: str) -> list[str]:
    """Return lower-case words, clitics and punctuation. A hyphen parts words as a space does."""
    return WORD.findall(text.lower())


def find_phrases(
    sentence: str, starting: Callable[[str], Mapping[str, list[Phrase]]]
) -> list[Found]:
    """Return every match. `starting` gives the phrases that a word starts, by their last word."""
    tokens = list(WORD.finditer(sentence))
    words = [token[0].lower() for token in tokens]
    found = {}
    for first, word in enumerate(words):
        if by_last := starting(word):
            for last in ("", *words[first + 1 : first + LONGEST]):
                for phrase in by_last.get(last, ()):
                    if places := next(_matches(phrase.rest, words, first + 1, (first,)), None):
                        spans = tuple(tokens[at].span() for at in places)
                        odds = phrase.odds * _split_odds(phrase, words, places)
                        found[phrase.lemma, phrase.pos, first] = Found(phrase, spans, odds)
    return list(found.values())


def _matches(
    rest: Sequence[Sequence[str]], words: Sequence[str], at: int, places: tuple[int, ...]
) -> Iterator[tuple[int, ...]]:
    """Each way for `rest` to go on from `at`, as the places of the phrase's own words."""
    if not rest or rest == ((OBJECT,),):
        yield places
    elif at < len(words):
        forms, word = rest[0], words[at]
        if forms[0] == OBJECT:
            for width in range(min(WIDEST_OBJECT + 1, len(words) - at)):
                yield from _matches(rest[1:], words, at + width, places)
                if words[at + width] in BREAKS or not words[at + width][-1].isalnum():
                    return
        elif forms[0] == POSSESSIVE:
            if word in POSSESSIVES:
                yield from _matches(rest[1:], words, at + 1, places)
            for width in 2, 3:  # "John's", "my brother's"
                if words[at + width - 1 : at + width] == ["'s"]:
                    yield from _matches(rest[1:], words, at + width, places)
        elif word in (REFLEXIVES if forms[0] == REFLEXIVE else forms):
            yield from _matches(rest[1:], words, at + 1, (*places, at))


def _split_odds(phrase: Phrase, words: Sequence[str], places: Sequence[int]) -> float:
    between = places[-1] - places[0] + 1 - len(places)
    if not between or (OBJECT,) not in phrase.rest:
        return 1
    following = "".join(words[places[-1] + 1 : places[-1] + 2])
    takes_an_object = following in DETERMINERS or (
        words[places[-1]] in ("in", "on", "about", "to")
        and following.isalnum()
        and following not in BREAKS
    )
    is_preposition = len(places) == 2 and words[places[-1]] in PREPOSITIONS and takes_an_object
    return SPLIT_ODDS ** max(between - 2, 0) * (0.02 if is_preposition else 1)
