"""The shipped dictionary, or one that a user has imported."""

import logging
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from swatkit import ConfigError, Entry, Limits, Word
from swatkit_lexicon.packs.layout import Role
from swatkit_lexicon.packs.reading import Pack, installed_paths, open_packs, signed
from swatkit_lexicon.storage import REMEMBERED, Closing
from swatkit_lexicon.translations import Translations, overall

MEMORY_WEIGHT = 8.0  # a user's own translations cast two thirds of the votes
log = logging.getLogger("swatkit")


def dictionary(
    path: Path | None = None,
    near_synonyms: bool = True,
    least_share: float = 0.0,
    installed: bool = True,
    packs: Sequence[Path] = (),
) -> "Shipped | Imported":
    """The shipped dictionary with the installed data, or else the imported lexicon at `path`."""
    if path is None:
        return Shipped(near_synonyms, least_share, installed, packs)
    imported = Imported([path], ("language", "dictionary", "memory"))
    if imported.is_idle:
        imported.files.close()
        raise ConfigError(f"{path} is a thesaurus: name it under [thesauri.NAME]")
    return imported


def memories() -> "Imported":
    """What has been learnt from your own translations, and installed."""
    return Imported(installed_paths(), ("memory",))


class Shipped(Translations):
    """Every pack of a language as one dictionary.

    Without `near_synonyms`, a meaning that has words of its own gets no others. `least_share`
    leaves out what has less than that part of the first entry's weight.
    """

    limits = Limits(batch_size=512, inline=True)
    signals = {"usage": "how often it translates the word, whatever the sentence"}

    def __init__(
        self, near_synonyms: bool, least_share: float, installed: bool, packs: Sequence[Path]
    ) -> None:
        super().__init__(packs, installed)
        self.version = signed(
            f"{'wide' if near_synonyms else 'direct'}-{least_share:g}", self.packs
        )
        self._near_synonyms, self._least_share = near_synonyms, least_share
        self._entries = lru_cache(REMEMBERED * (1 if near_synonyms else 4))(self._look_up)

    def lookup_batch(self, words: Sequence[Word]) -> list[list[Entry]]:
        """Return each word's translations, best first, into English or out of it."""
        return [self._entries(word) for word in words]

    def _note_unknown_region(self, code: str) -> None:
        log.warning(
            "The dictionary has no words for %s alone, and gives the most widely used.", code
        )

    def _look_up(self, word: Word) -> list[Entry]:
        if word.language != "en":
            return _backwards(word, self.packs)
        translated = self.translate(word.text, word.pos, word.to, word.region)
        entries = overall(translated)
        if not self._near_synonyms:
            own = {lemma for each in translated for lemma in each.own}
            entries = [entry for entry in entries if entry.lemma in own]
        return [entry for entry in entries if entry.weight >= self._least_share * entries[0].weight]


class Imported(Closing):
    """Those of the packs at `paths` that have one of the `roles`, word by word."""

    limits = Limits(batch_size=512, inline=True)

    def __init__(self, paths: Sequence[Path], roles: Sequence[Role]) -> None:
        super().__init__()
        self._packs = open_packs(paths, roles, self.files)
        self.languages = [pack.about.other_language for pack in self._packs]
        self.version, self.is_idle = signed("imported", self._packs), not self._packs
        is_memory = any(pack.about.role == "memory" for pack in self._packs)
        self.weight = MEMORY_WEIGHT if is_memory else 1.0

    def lookup_batch(self, words: Sequence[Word]) -> list[list[Entry]]:
        """Return each word's translations, best first, into English or out of it."""
        return [self._look_up(word) or _backwards(word, self._packs) for word in words]

    def _look_up(self, word: Word) -> list[Entry]:
        entries: dict[str, Entry] = {}
        for pack in self._packs:
            if (word.language, word.to) == pack.pair:
                for term, weight in pack.of_headword(word.text, word.pos):
                    weight += entries[term.text].weight if term.text in entries else 0
                    entries[term.text] = Entry(term.text, weight, None, term.gender, term.labels)
        return sorted(entries.values(), key=lambda entry: -entry.weight)


def _backwards(word: Word, packs: Sequence[Pack]) -> list[Entry]:
    own = (pack for pack in packs if (word.to, word.language) == pack.pair)
    found = dict.fromkeys(english for pack in own for english in pack.backwards(word.text))
    return [Entry(english, 1 / rank) for rank, english in enumerate(found, 1)]
