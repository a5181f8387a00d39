"""A headword's translations, meaning by meaning, from every pack of a language."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from swatkit import Entry
from swatkit_lexicon.english.tables import English, Meaning
from swatkit_lexicon.packs.layout import CLOSED, Term, headword_key
from swatkit_lexicon.packs.reading import Pack, Weighted, installed_paths, open_packs, shipped_paths

# Where a meaning has words of its own, these are the shares that other sources get beside them.
WORDNET_SHARE = 0.06
IMPORTED_SHARE = 0.04
UNPLACED = 0.3  # what a word for no meaning in particular counts in each
BORROWED = 0.02  # and a word that is for another of its meanings, so that none is left empty
FAVOUR = 4.0  # how far a sense's word gains by being listed for this very headword
# What a regional word's weight is multiplied by: with no region asked for, in its own, elsewhere.
ANYWHERE, AT_HOME, ABROAD = 0.8, 3.0, 0.08
COARSE = frozenset({"vulgar", "offensive"})


class Translated(NamedTuple):
    """One meaning with its words. `shares` add up to 1, and `own` are those written for it."""

    meaning: Meaning
    shares: dict[str, float]
    terms: dict[str, Term]
    own: frozenset[str]

    def entry(self, word: str, weight: float) -> Entry:
        """Return a word's entry in this meaning."""
        _, gender, labels, plural, frequency = self.terms[word]
        return Entry(
            word, weight, None, gender, labels, self.meaning.cue or None, plural, frequency
        )


class Translations(English):
    """The wheel's packs, the plugins' `packs` and, if `installed`, those in the data folder."""

    def __init__(self, packs: Sequence[Path] = (), installed: bool = True) -> None:
        super().__init__()
        paths = [*shipped_paths(), *packs, *(installed_paths() if installed else [])]
        self.packs = open_packs(paths, ("language", "dictionary"), self.files)
        self.languages = sorted({pack.about.other_language for pack in self.packs})
        self._labels_for = cache(self._labels_in)

    def translate(
        self, lemma: str, pos: str | None, to: str, region: str | None = None
    ) -> list[Translated]:
        """Return each meaning that has any words. With no `pos`: those outside the four classes,
        or else those of the lemma's commonest class."""
        meanings = self.meanings(lemma, pos)
        if not (pos or meanings) and (
            own := [x for x in self.forms(lemma.lower()) if x.lemma == lemma and x.pos]
        ):
            return self.translate(lemma, max(own, key=lambda each: each.weight).pos, to, region)
        meanings = meanings or [Meaning("", 1, "", ())]
        sources = [
            _Source(pack, lemma, pos, meanings)
            for pack in self.packs
            if pack.about.other_language == to
        ]
        local = self._labels_for(to, region)
        found = [_merged(meaning, sources, local) for meaning in meanings]
        return [each for each in found if each.shares]

    def _labels_in(self, to: str, region: str | None) -> "_Region":
        packs = [pack for pack in self.packs if pack.about.other_language == to]
        regions = {name: labels for pack in packs for name, labels in pack.about.regions.items()}
        if region and region not in regions:
            self._note_unknown_region(f"{to}-{region}")
        every = frozenset(label for labels in regions.values() for label in labels)
        return _Region(every, frozenset(regions.get(region or "", ())))

    def _note_unknown_region(self, code: str) -> None:
        """Left to the dictionary, so that it is said once."""


class _Region(NamedTuple):
    """A language's regional labels, and those that fit the region asked for."""

    every: frozenset[str]
    own: frozenset[str]

    def factor(self, term: Term) -> float:
        if self.every.isdisjoint(term.labels):
            return 1
        if not self.own:
            return ANYWHERE
        return ABROAD if self.own.isdisjoint(term.labels) else AT_HOME


class _Source:
    """All that one pack has for one headword."""

    def __init__(
        self, pack: Pack, lemma: str, pos: str | None, meanings: Sequence[Meaning]
    ) -> None:
        self.is_language = pack.about.role == "language"
        self._prefix = "" if pack.is_shipped else headword_key(lemma, pos or CLOSED)
        keys = [meaning.id for meaning in meanings if meaning.id]
        keys += [f"{self._prefix}#{sense}" for meaning in meanings for sense in meaning.senses]
        self._entries = pack.entries(keys)
        is_written = pack.is_shipped and meanings[0].id
        self._overall = [] if is_written else pack.of_headword(lemma, pos)
        self._favour = {term.text: 1 + FAVOUR * min(weight, 1) for term, weight in self._overall}
        self._placed = {term.text for links in self._entries.values() for term, _ in links}

    def written(self, meaning: Meaning) -> Weighted:
        return self._entries.get(meaning.id, [])

    def by_senses(self, meaning: Meaning) -> Weighted:
        """A meaning's first senses are its commonest."""
        return [
            (term, weight / rank * self._favour.get(term.text, 1))
            for rank, sense in enumerate(meaning.senses, 1)
            for term, weight in self._entries.get(f"{self._prefix}#{sense}", ())
        ]

    def unplaced(self) -> Weighted:
        return [
            (term, weight * (BORROWED if term.text in self._placed else UNPLACED))
            for term, weight in self._overall
        ]


def _merged(meaning: Meaning, sources: Sequence[_Source], region: _Region) -> Translated:
    own = [link for source in sources if source.is_language for link in source.written(meaning)]
    links = list(own)
    for source in sources:
        others = source.by_senses(meaning) + source.unplaced()
        if not source.is_language:
            others += source.written(meaning)
        scale = 1.0
        if own:
            share = WORDNET_SHARE if source.is_language else IMPORTED_SHARE
            scale = share * sum(w for _, w in own) / max(sum(w for _, w in others), 1)
        is_coarse = not (meaning.id and COARSE.isdisjoint(meaning.labels))
        links += [(t, w * scale) for t, w in others if is_coarse or COARSE.isdisjoint(t.labels)]
    terms: dict[str, Term] = {}
    weights: dict[str, float] = {}
    for term, weight in links:
        factor = region.factor(terms.setdefault(term.text, term))
        weights[term.text] = weights.get(term.text, 0) + weight * factor
    total = sum(weights.values())
    shares = {word: weight / total for word, weight in weights.items()}
    return Translated(meaning, shares, terms, frozenset(term.text for term, _ in own or links))


def overall(translated: Sequence[Translated]) -> list[Entry]:
    """Return the words of all the meanings, best first, each in the meaning that it serves most."""
    weights: dict[str, float] = {}
    homes: dict[str, tuple[float, Translated]] = {}
    for each in translated:
        for word, share in each.shares.items():
            weight = share * each.meaning.share
            weights[word] = weights.get(word, 0) + weight
            if word not in homes or weight > homes[word][0]:
                homes[word] = weight, each
    best_first = sorted(weights, key=weights.__getitem__, reverse=True)
    return [homes[word][1].entry(word, weights[word]) for word in best_first]
