"""Turn what the readers find into the links of one pack."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any

from tqdm import tqdm

from swatkit import ConfigError
from swatkit.text import normalise
from swatkit_lexicon.importing.knowledge import Knowledge, Places
from swatkit_lexicon.importing.learning import learnt
from swatkit_lexicon.importing.readers import READERS
from swatkit_lexicon.importing.readers.source import Member, Pair, Request, Segment, Sense
from swatkit_lexicon.packs.compiling import compile_pack
from swatkit_lexicon.packs.layout import About, Link, Role, Term, headword_key
from swatkit_lexicon.translations import UNPLACED

LONGEST_WORD = 200  # characters
BACKWARDS, FROM_WORDNET = 0.5, 0.3  # how far each is trusted, beside a dictionary out of English
# In a word list: how alike two meanings must be for a shared word to belong to them, and what such
# a word then counts there and in its headword's other meanings.
ALIKE, AT_HOME, ELSEWHERE = 0.12, 4.0, 0.2


def compile_lexicon(requests: Sequence[tuple[str, Request]], output: Path, is_own: bool) -> About:
    """Compile sources, each with its format and all for one pair of languages, into a pack.

    Parallel text that `is_own` makes a memory. Raises ConfigError and InputError.
    """
    sources = [READERS[form](request) for form, request in requests]
    pair, first = sources[0].pair, requests[0][1]
    for (_, request), source in zip(requests, sources, strict=True):
        if source.pair != pair:
            raise ConfigError(
                f"{request.path} is for {'-'.join(source.pair)}, and {first.path} for "
                f"{'-'.join(pair)}: import them one at a time"
            )
    items: Iterable[Any] = chain.from_iterable(source.items for source in sources)
    with (
        Knowledge(pair[1]) as known,
        tqdm(items, unit=" entries", unit_scale=True, disable=None, leave=False) as counted,
    ):

        def links() -> Iterator[Link]:
            for kind, run in groupby(counted, type):
                if kind is Segment:
                    yield from learnt(run, known, first)
                elif kind is Member:
                    yield from _from_wordnet(run, known, first)
                elif kind is Pair:
                    yield from _from_word_list(run, known)
                elif pair[0] == pair[1]:
                    yield from _from_thesaurus(run)
                else:
                    yield from _from_dictionary(run, known)

        forms = {form for form, _ in requests}
        role: Role = "dictionary"
        if pair[0] == pair[1]:
            role = "thesaurus"
        elif is_own and forms & {"tmx", "parallel"}:
            role = "memory"
        elif is_own and forms == {"wordlist"} and pair[1] in known.languages:
            role = "memory"  # a user's own words, in a language that has others already
        return compile_pack(output, About(*pair, role), links())


def _tidy(word: str) -> str:
    return " ".join(normalise(word).split()) if len(word) <= LONGEST_WORD else ""


def _ranked(others: Iterable[str]) -> list[tuple[str, float]]:
    """Dictionaries give the best equivalent first."""
    distinct = dict.fromkeys(filter(None, map(_tidy, others)))
    return [(other, place**-0.5) for place, other in enumerate(distinct, 1)]


def _from_thesaurus(senses: Iterable[Sense]) -> Iterator[Link]:
    for sense in senses:
        word = _tidy(sense.word).lower()
        for other, weight in _ranked(sense.others):
            if other.lower() != word:
                yield Link(headword_key(word, sense.pos), Term(other), weight)


def _from_dictionary(senses: Iterable[Sense], known: Knowledge) -> Iterator[Link]:
    senses = (sense._replace(word=word) for sense in senses if (word := _tidy(sense.word)))
    while batch := list(islice(senses, 2000)):
        glossed = ((each.word, each.pos, "" if each.is_reversed else each.gloss) for each in batch)
        for sense, places in zip(batch, known.places_of(glossed), strict=True):
            yield from _links(sense, places, known)


def _links(sense: Sense, places: Places, known: Knowledge) -> Iterator[Link]:
    ranked = _ranked(sense.others)
    for other, weight in ranked:
        word = sense.word
        if sense.is_reversed:
            word, other = other, word
            weight *= BACKWARDS / sum(share for _, share in ranked) ** 0.5
        for pos in [sense.pos] if sense.pos else known.parts_of_speech(word, other):
            yield Link(headword_key(word, pos), Term(other), weight, word)
        yield from (Link(key, Term(other), weight * share) for key, share in places)


def _from_word_list(pairs: Iterable[Pair], known: Knowledge) -> Iterator[Link]:
    """A list has no glosses, but a word given for "bank" and for "shore" is the river's."""
    translations: dict[str, list[str]] = {}
    english: dict[str, set[str]] = {}
    for pair in pairs:
        if (word := _tidy(pair.english)) and (other := _tidy(pair.translation)):
            word = word if known.headwords([word]) else word.lower()
            translations.setdefault(word, []).append(other)
            english.setdefault(other, set()).add(word)
    for word, others in translations.items():
        for other, weight in _ranked(others):
            yield Link(headword_key(word, ""), Term(other), weight, word)
            siblings = english[other] - {word}
            places = known.likeness(word, siblings) if siblings and others[1:] else []
            if (most := max((alike for _, alike in places), default=0)) > ALIKE:
                for key, alike in places:
                    factor = AT_HOME * (alike / most) ** 2 + ELSEWHERE
                    yield Link(key, Term(other), UNPLACED * factor)


def _from_wordnet(members: Iterable[Member], known: Knowledge, request: Request) -> Iterator[Link]:
    headwords = known.every_synset()
    for synset, written in members:
        if synset not in headwords:
            request.skip("a synset that is not WordNet 3.0's, or is too rare to be shipped", None)
        term = Term(_tidy(written))
        for word, pos, _ in headwords.get(synset, ()) if term.text else ():
            if known.to != "en":
                prior = known.senses(word, pos)[synset]
                yield Link(headword_key(word, pos), term, FROM_WORDNET * prior, word)
                yield Link(headword_key(word, pos, synset), term, FROM_WORDNET)
            elif term.text != word:
                yield Link(headword_key(word.lower(), pos), term)
