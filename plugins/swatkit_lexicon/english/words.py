"""Words related to a word: its synonyms, its stem's family, and its lemmas."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from swatkit import ConfigError, Limits, Word
from swatkit_lexicon.english.tables import English
from swatkit_lexicon.packs.reading import installed_paths, open_packs, signed
from swatkit_lexicon.storage import REMEMBERED


class Thesaurus(English):
    """WordNet's synonyms with the installed data, or else the imported thesaurus at `path`."""

    limits = Limits(batch_size=2048, inline=True)

    def __init__(self, path: Path | None = None, related: bool = True, installed: bool = True):
        """Without `related`, only words of the very same synsets, not broader and similar ones."""
        super().__init__()
        self._related, self._has_wordnet = related, path is None
        paths = [path] if path else installed_paths() if installed else []
        self._imported = open_packs(paths, ["thesaurus"], self.files)
        if path and not self._imported:
            self.files.close()
            raise ConfigError(f"{path} is a dictionary: name it under [dictionaries.NAME]")
        self.version = signed("lexicon", self._imported)
        self._synonyms = lru_cache(REMEMBERED)(self._find)

    def synonyms_batch(self, words: Sequence[Word]) -> list[list[str]]:
        """Return each word's synonyms."""
        return [self._synonyms(word) for word in words]

    def _find(self, word: Word) -> list[str]:
        found = self._in_wordnet(word) if self._has_wordnet and word.language == "en" else []
        for pack in self._imported:
            if pack.about.language == word.language:
                found += [term.text for term, _ in pack.of_headword(word.text.lower(), word.pos)]
        return [lemma for lemma in dict.fromkeys(found) if lemma != word.text]

    def _in_wordnet(self, word: Word) -> list[str]:
        senses = [sense for pos in word.pos or "nvar" for sense in self.senses(word.text, pos)]
        synsets = self.synsets(senses)
        listed = [synsets[sense] for sense in senses if sense in synsets]
        found = [lemma for own, _ in listed for lemma in own]
        return found + [lemma for _, related in listed for lemma in related if self._related]


class Lancaster(English):
    """English words by their stem under NLTK's Lancaster stemmer."""

    limits = Limits(batch_size=2048, inline=True)

    def __init__(self) -> None:
        super().__init__()
        self._family = lru_cache(REMEMBERED * 4)(self._find)

    def family_batch(self, words: Sequence[Word]) -> list[list[str]]:
        """Return the words that share each word's stem."""
        return [
            self._family(word.text, word.pos) if word.language == "en" else [] for word in words
        ]

    def _find(self, text: str, pos: str | None) -> list[str]:
        """In a phrase only the head varies: a verb's first word, or else the last."""
        parts = text.lower().split()
        at = 0 if pos == "v" else len(parts) - 1
        statement = "SELECT word FROM stems WHERE stem = (SELECT stem FROM stems WHERE word = ?)"
        family = self.wordnet.query(statement, parts[at])
        return [" ".join([*parts[:at], head, *parts[at + 1 :]]) for (head,) in family]


class Lemmatiser(English):
    """English lemmas from the shipped lexicon."""

    limits = Limits(batch_size=2048, inline=True)

    def lemmas_batch(self, words: Sequence[Word]) -> list[list[str]]:
        """Return each English word's lemmas, likeliest first."""
        return [self._find(word) if word.language == "en" else [] for word in words]

    def _find(self, word: Word) -> list[str]:
        forms = sorted(self.forms(word.text.lower()), key=lambda form: -form.weight)
        return list(dict.fromkeys(form.lemma for form in forms if word.pos in (None, form.pos)))
