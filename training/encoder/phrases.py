"""The phrases that one marked word could be part of, in their dictionary spelling."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

LONGEST = 5  # words
WIDEST_OBJECT = 4  # words between a verb and its particle

PARTICLES = frozenset(
    "about across along apart around aside away back down forward in off on out over "
    "round through together up".split()
)
DETERMINERS = frozenset("a an the my your his her its our their this that these those some".split())
# Any of these ends the search for a particle: what follows belongs to something else.
BREAKS = PARTICLES | frozenset(
    "and or but to at by for from of with into as if when while because which who than "
    "is was are were be been".split()
)
PLACEHOLDERS = {
    **dict.fromkeys("my your his her its our their".split(), "one's"),
    **dict.fromkeys(
        "myself yourself himself herself itself ourselves yourselves themselves".split(), "oneself"
    ),
}

Lemmas = Callable[[str, str], Sequence[str]]


class Phrase(NamedTuple):
    text: str
    pos: str | None  # what it must be, if a word in it was inflected
    split: bool = False


def phrases_around(words: Sequence[str], at: int, lemmas: Lemmas) -> Iterator[Phrase]:
    """Guesses, most of them in no dictionary. `lemmas(form, pos)` undoes inflection."""
    for first in range(max(0, at - LONGEST + 1), at + 1):
        for end in range(max(at + 1, first + 2), min(len(words), first + LONGEST) + 1):
            if not words[end - 1][-1].isalpha() or not words[first][-1].isalpha():
                break  # no phrase runs over punctuation
            yield from spellings(words[first:end], lemmas)
    for verb in lemmas(words[at], "v"):
        if particle := _separated_particle(words[at + 1 :]):
            yield Phrase(f"{verb} {particle}", "v", split=True)


def spellings(words: Sequence[str], lemmas: Lemmas) -> Iterator[Phrase]:
    """A run of words as written, and as a verb phrase or a noun phrase with its head undone."""
    first, *middle, last = words
    yield Phrase(" ".join(words), None)
    for verb in lemmas(first, "v"):
        if verb != first:
            yield Phrase(" ".join([verb, *middle, last]), "v")
        if not PLACEHOLDERS.keys().isdisjoint(words):
            yield Phrase(" ".join([verb, *(PLACEHOLDERS.get(w, w) for w in words[1:])]), "v")
    for noun in lemmas(last, "n"):
        if noun != last:
            yield Phrase(" ".join([first, *middle, noun]), "n")


def _separated_particle(following: Sequence[str]) -> str | None:
    for gap, word in enumerate(following[: WIDEST_OBJECT + 1]):
        if word in BREAKS or not word[0].isalpha():
            after = following[gap + 1] if gap + 1 < len(following) else ""
            # "in" and "on" before a noun phrase are prepositions: "put it on the table".
            is_preposition = after in DETERMINERS or (
                word in ("in", "on", "about") and after.isalnum() and after not in BREAKS
            )
            return word if gap and word in PARTICLES and not is_preposition else None
    return None
