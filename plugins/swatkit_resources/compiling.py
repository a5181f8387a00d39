"""Turn what the readers find into the links of one lexicon."""

import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any

from tqdm import tqdm

from swatkit import ConfigError
from swatkit.text import normalise
from swatkit_lexicon.imported import About, Kind, Link, write_lexicon
from swatkit_resources.knowledge import Knowledge
from swatkit_resources.learning import learnt
from swatkit_resources.readers import READERS
from swatkit_resources.readers.source import Meaning, Member, Request, Segment


def compile_lexicon(requests: Sequence[tuple[str, Request]], output: Path, is_own: bool) -> About:
    """Each request comes with its format. All must be for one pair of languages."""
    sources = [READERS[form](request) for form, request in requests]
    pair = sources[0].pair
    for (_, request), source in zip(requests, sources, strict=True):
        if source.pair != pair:
            raise ConfigError(
                f"{request.path} is for {'-'.join(source.pair)}, and {requests[0][1].path} for "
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
                    yield from learnt(run, known, requests[0][1])
                elif kind is Member:
                    yield from _from_wordnet(run, known, requests[0][1])
                elif pair[0] == pair[1]:
                    yield from _from_thesaurus(run)
                else:
                    yield from _from_dictionary(run, known)

        is_memory = is_own and any(form in ("tmx", "parallel") for form, _ in requests)
        return write_lexicon(output, links(), pair, is_memory)


def _tidy(word: str) -> str:
    return " ".join(normalise(word).split())


def _ranked(meaning: Meaning) -> Iterator[tuple[str, float]]:
    """Dictionaries give the best equivalent first."""
    others = dict.fromkeys(filter(None, map(_tidy, meaning.others)))
    return ((other, place**-0.5) for place, other in enumerate(others, 1))


def _from_thesaurus(meanings: Iterable[Meaning]) -> Iterator[Link]:
    for meaning in meanings:
        word = _tidy(meaning.word).lower()
        for other, weight in _ranked(meaning):
            if other.lower() != word:
                yield Link(word, meaning.pos, Kind.LISTED, other, 0, weight)


def _from_dictionary(meanings: Iterable[Meaning], known: Knowledge) -> Iterator[Link]:
    def placed(meaning: Meaning, senses: dict[int, float]) -> list[tuple[int, float]]:
        return list(known.glossed(meaning.word, meaning.pos, meaning.gloss, senses))

    meanings = (meaning._replace(word=_tidy(meaning.word)) for meaning in meanings)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        while batch := list(islice(meanings, 2000)):
            senses = [
                known.senses(m.word, m.pos) if m.gloss and not m.is_reversed else {} for m in batch
            ]
            for meaning, own in zip(batch, pool.map(placed, batch, senses), strict=True):
                yield from _links(meaning, own, known)


def _links(meaning: Meaning, senses: list[tuple[int, float]], known: Knowledge) -> Iterator[Link]:
    ranked = list(_ranked(meaning)) if meaning.word else []
    for other, weight in ranked:
        word, kind = meaning.word, Kind.LISTED
        if meaning.is_reversed:
            word, other, kind = other, word, Kind.REVERSED
            weight /= sum(share for _, share in ranked) ** 0.5
        for pos in [meaning.pos] if meaning.pos else known.parts_of_speech(word, other):
            for synset, share in [(0, 1.0), *senses]:
                yield Link(word, pos, kind, other, synset, weight * share)


def _from_wordnet(members: Iterable[Member], known: Knowledge, request: Request) -> Iterator[Link]:
    english = known.members()
    for synset, written in members:
        if synset not in english:
            request.skip("a synset that is not WordNet 3.0's, or is too rare to be shipped", None)
        lemma = _tidy(written)
        for word, pos in english.get(synset, ()) if lemma else ():
            if known.to != "en":
                prior = known.senses(word, pos)[synset]
                yield Link(word, pos, Kind.WORDNET, lemma, 0, prior)
                yield Link(word, pos, Kind.WORDNET, lemma, synset)
            elif lemma != word:
                yield Link(word.lower(), pos, Kind.WORDNET, lemma)
