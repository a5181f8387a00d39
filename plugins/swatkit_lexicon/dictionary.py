"""The shipped dictionary."""

from collections.abc import Sequence
from functools import lru_cache

from swatkit import Entry, Limits, Word
from swatkit_lexicon.bilingual import Bilingual
from swatkit_lexicon.storage import REMEMBERED


class Dictionary(Bilingual):
    """The shipped English-Spanish dictionary."""

    limits = Limits(batch_size=512)

    def __init__(self, near_synonyms: bool = True, least_share: float = 0.0) -> None:
        """`least_share` leaves out what has less than that part of the first entry's weight."""
        super().__init__()
        self.version = f"{'wide' if near_synonyms else 'direct'}-{least_share:g}"
        self._near_synonyms, self._least_share = near_synonyms, least_share
        self._entries = lru_cache(REMEMBERED * (1 if near_synonyms else 4))(self._look_up)

    def lookup_batch(self, words: Sequence[Word]) -> list[list[Entry]]:
        return [self._entries(word) for word in words]

    def _look_up(self, word: Word) -> list[Entry]:
        if word.language != "en":
            return self._in_reverse(word)
        record = self.record(word.text, word.pos, word.to)
        if record is None:
            return []
        numbers, weights = record.numbers, record.weights
        if not self._near_synonyms and len(direct := record.is_direct.nonzero()[0]):
            numbers, weights = numbers[direct], weights[direct]
        kept = weights >= self._least_share * weights[0]
        return list(map(Entry, self.named(numbers[kept], word.to), weights[kept].tolist()))

    def _in_reverse(self, word: Word) -> list[Entry]:
        if word.to != "en" or word.language not in self.languages:
            return []
        statement = "SELECT english FROM reverse WHERE lemma = ?"
        rows = self.query(f"en-{word.language}", statement, word.text)
        found = [english for (joined,) in rows for english in joined.split("|") if english]
        return [Entry(english, 1 / rank) for rank, english in enumerate(found, 1)]
