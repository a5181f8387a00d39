"""Words related to a word: its synonyms, its stem's family, and its lemmas."""

from collections.abc import Sequence
from functools import lru_cache

from swatkit import Limits, Word
from swatkit_lexicon.english import English
from swatkit_lexicon.storage import REMEMBERED


class Thesaurus(English):
    """WordNet's synonyms, with its broader and similar words."""

    def __init__(self, related: bool = True) -> None:
        """Without `related`, only words of the very same synsets."""
        super().__init__()
        self._related = related
        self._synonyms = lru_cache(REMEMBERED)(self._find)

    def synonyms_batch(self, words: Sequence[Word]) -> list[list[str]]:
        return [self._synonyms(word) if word.language == "en" else [] for word in words]

    def _find(self, word: Word) -> list[str]:
        senses = [sense for pos in word.pos or "nvar" for sense in self.senses(word.text, pos)]
        synsets = self.synsets(senses)
        listed = [synsets[sense] for sense in senses if sense in synsets]
        found = [lemma for own, _ in listed for lemma in own]
        found += [lemma for _, related in listed for lemma in related if self._related]
        return [lemma for lemma in dict.fromkeys(found) if lemma != word.text]


class Lancaster(English):
    """English words by their stem under NLTK's Lancaster stemmer."""

    limits = Limits(batch_size=2048)

    def __init__(self) -> None:
        super().__init__()
        self._family = lru_cache(REMEMBERED * 4)(self._find)

    def family_batch(self, words: Sequence[Word]) -> list[list[str]]:
        return [
            self._family(word.text, word.pos) if word.language == "en" else [] for word in words
        ]

    def _find(self, text: str, pos: str | None) -> list[str]:
        """In a phrase only the head varies: a verb's first word, or else the last."""
        parts = text.lower().split()
        at = 0 if pos == "v" else len(parts) - 1
        statement = "SELECT word FROM stems WHERE stem = (SELECT stem FROM stems WHERE word = ?)"
        family = self.query("en", statement, parts[at])
        return [" ".join([*parts[:at], head, *parts[at + 1 :]]) for (head,) in family]


class Lemmatiser(English):
    """English lemmas from the shipped lexicon."""

    limits = Limits(batch_size=2048)

    def lemmas_batch(self, words: Sequence[Word]) -> list[list[str]]:
        return [self._find(word) if word.language == "en" else [] for word in words]

    def _find(self, word: Word) -> list[str]:
        forms = sorted(self.forms(word.text.lower()), key=lambda form: -form.weight)
        return list(dict.fromkeys(form.lemma for form in forms if word.pos in (None, form.pos)))


class Simplemma:
    """Lemmas of the other languages, from the simplemma package."""

    limits = Limits(batch_size=2048)

    def lemmas_batch(self, words: Sequence[Word]) -> list[list[str]]:
        from simplemma import lemmatize

        return [[] if w.language == "en" else [lemmatize(w.text, w.language)] for w in words]
