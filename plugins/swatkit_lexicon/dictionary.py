"""The shipped dictionary, or one that a user has imported."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from swatkit import ConfigError, Entry, Limits, Word
from swatkit_lexicon.bilingual import Bilingual
from swatkit_lexicon.files import REMEMBERED, Files
from swatkit_lexicon.imported import installed_paths

MEMORY_WEIGHT = 8.0  # a user's own translations cast two thirds of the votes


def dictionary(
    path: Path | None = None,
    near_synonyms: bool = True,
    least_share: float = 0.0,
    installed: bool = True,
) -> "Shipped | Imported":
    """The shipped dictionary with the installed data, or else the imported lexicon at `path`."""
    if path is None:
        return Shipped(near_synonyms, least_share, installed)
    imported = Imported([path], "dictionary", "memory")
    if imported.is_idle:
        raise ConfigError(f"{path} is a thesaurus: name it under [thesauri.NAME]")
    return imported


def memories() -> "Imported":
    """What has been learnt from your own translations, and installed."""
    return Imported(installed_paths(), "memory")


class Shipped(Bilingual):
    limits = Limits(batch_size=512)

    def __init__(self, near_synonyms: bool, least_share: float, installed: bool) -> None:
        """`least_share` leaves out what has less than that part of the first entry's weight."""
        super().__init__(installed)
        self.version = self.signed(f"{'wide' if near_synonyms else 'direct'}-{least_share:g}")
        self._near_synonyms, self._least_share = near_synonyms, least_share
        self._entries = lru_cache(REMEMBERED * (1 if near_synonyms else 4))(self._look_up)

    def lookup_batch(self, words: Sequence[Word]) -> list[list[Entry]]:
        return [self._entries(word) for word in words]

    def _look_up(self, word: Word) -> list[Entry]:
        if word.language != "en":
            found = self.english_for(word.text, word.language) if word.to == "en" else []
            return [Entry(english, 1 / rank) for rank, english in enumerate(found, 1)]
        record = self.record(word.text, word.pos, word.to)
        if record is None:
            return []
        weights = record.weights
        if not self._near_synonyms and record.is_direct.any():
            weights = weights * record.is_direct
        least = max(self._least_share * weights.max(), 1e-30)
        pairs = zip(record.lemmas, weights.tolist(), strict=True)
        return [Entry(lemma, weight) for lemma, weight in pairs if weight >= least]


class Imported(Files):
    limits = Limits(batch_size=512)

    def __init__(self, paths: Sequence[Path], *roles: str) -> None:
        super().__init__()
        self._imported = self.opened(paths, *roles)
        self.languages = [lexicon.about.other_language for lexicon in self._imported]
        self.version, self.is_idle = self.signed("imported"), not self._imported
        self.weight = MEMORY_WEIGHT if any(x.role == "memory" for x in self._imported) else 1.0

    def lookup_batch(self, words: Sequence[Word]) -> list[list[Entry]]:
        return [self._look_up(word) for word in words]

    def _look_up(self, word: Word) -> list[Entry]:
        found = []
        for lexicon in self._imported:
            if (word.language, word.to) == lexicon.pair:
                links = lexicon.links(word.text, word.pos)
                found += [(link.other, link.weight) for link in links if not link.synset]
            elif (word.to, word.language) == lexicon.pair:
                found += lexicon.backwards(word.text)
        weights: dict[str, float] = {}
        for lemma, weight in found:
            weights[lemma] = weights.get(lemma, 0) + weight
        return sorted(map(Entry, weights, weights.values()), key=lambda entry: -entry.weight)
