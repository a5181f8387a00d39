"""What an import takes from the shipped data: parts of speech, meanings, and known translations."""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import ClassVar

import swatkit
from swatkit import Answer, Job, Query, Substitute
from swatkit_lexicon.english.tables import Meaning
from swatkit_lexicon.packs.layout import headword_key
from swatkit_lexicon.translations import Translations, overall

LEAST_PLACE = 0.05  # the probability below which a gloss is not taken to describe a meaning
COMPARED_IN = ("es", "de", "fr")  # meanings are alike where these languages have the same words
Places = list[tuple[str, float]]  # the keys of meanings, each with its share


class _MeaningsOnly:
    """A system that answers with the key of each of the target's meanings."""

    builtins: ClassVar[swatkit.Builtins] = {"analysers": {"lexicon": {}, "encoder": {}}}

    @swatkit.inline
    async def answer(self, job: Job) -> Answer:
        reading = (await job.analyse()).readings[0]
        senses = {
            headword_key(reading.lemma, reading.pos or "", s): p for s, p in reading.senses.items()
        }
        places = (reading.meanings or senses).items()
        return Answer(reading, [Substitute(key, p) for key, p in places if p > LEAST_PLACE])

    @swatkit.hookimpl
    def register_systems(self, register: swatkit.Register) -> None:
        register("meanings", _MeaningsOnly)


class Knowledge(Translations):
    """The wheel's dictionary, as an import into the language `to` draws on it."""

    def __init__(self, to: str) -> None:
        super().__init__(installed=False)
        self.to = to
        self.translations = lru_cache(1024)(self._translations)
        self._profiles = lru_cache(4096)(self._find_profiles)

    def _translations(self, word: str) -> dict[str, list[str]]:
        """Each shipped translation, with the parts of speech for which it is one."""
        found: dict[str, list[str]] = {}
        for headword in self.headwords([word]):
            for entry in overall(self.translate(word, headword.pos, self.to)):
                found.setdefault(entry.lemma, []).append(headword.pos)
        return found

    def parts_of_speech(self, word: str, translation: str) -> list[str]:
        """Return them for a source that gives none. The empty one stands for any."""
        known = self.translations(word).get(translation, [""])
        return [""] if "" in known else known

    @cached_property
    def lemmas(self) -> set[str]:
        """Every shipped word of the language."""
        own = (pack for pack in self.packs if pack.about.other_language == self.to)
        return {term.text for pack in own for term in pack.terms()}

    @cached_property
    def _engine(self) -> swatkit.BlockingEngine:
        engine = swatkit.BlockingEngine("meanings", config={}, plugins=[_MeaningsOnly()], top=20)
        return self.files.enter_context(engine)

    def places_of(self, glossed: Iterable[tuple[str, str, str]]) -> Iterator[Places]:
        """Yield the meanings that each word, part of speech and English gloss describes."""
        asked = list(glossed)
        in_doubt = [
            bool(gloss and pos in tuple("nvar") and self.meanings(word, pos)[1:])
            for word, pos, gloss in asked
        ]
        # The encoder has learnt from lines of this very shape.
        queries = [
            Query(f"{word}: {gloss[:200]}", 0, len(word), pos=pos, lemma=word)
            for (word, pos, gloss), doubted in zip(asked, in_doubt, strict=True)
            if doubted
        ]
        results = self._engine.stream(queries) if queries else iter(())
        for doubted in in_doubt:
            yield (
                [(each.lemma, each.score) for each in next(results).substitutes] if doubted else []
            )

    def likeness(self, word: str, others: Iterable[str]) -> Places:
        """Return how near each of a word's meanings is to any of the other words, 0 to 1."""
        theirs = [profile for other in others for profile in self._profiles(other).values()]
        return [
            (
                key,
                max(
                    (sum(own[x] * each[x] for x in own.keys() & each.keys()) for each in theirs),
                    default=0,
                ),
            )
            for key, own in self._profiles(word).items()
        ]

    def _find_profiles(self, word: str) -> dict[str, dict[tuple[str, str], float]]:
        """Each meaning as a unit vector over its translations."""
        profiles: dict[str, dict[tuple[str, str], float]] = {}
        for headword in self.headwords([word]):
            for to in COMPARED_IN:
                for each in self.translate(word, headword.pos, to):
                    own = profiles.setdefault(_key(word, headword.pos, each.meaning), {})
                    own |= {
                        (to, x): math.sqrt(share / len(COMPARED_IN))
                        for x, share in each.shares.items()
                    }
        return profiles


def _key(word: str, pos: str, meaning: Meaning) -> str:
    return meaning.id or headword_key(word, pos, *meaning.senses[:1])
