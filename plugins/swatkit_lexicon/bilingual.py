"""What the lexicon knows of each headword's translations."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import numpy.typing as npt

from swatkit_lexicon.english import English
from swatkit_lexicon.storage import DATA, UNPACKED

Bytes = npt.NDArray[np.uint8]


@dataclass(frozen=True)
class Record:
    numbers: npt.NDArray[np.uint32]  # places in the vocabulary, by falling weight
    columns: Bytes
    by_sense: bytes | None

    @property
    def weights(self) -> npt.NDArray[np.float64]:
        return np.asarray(UNPACKED[self.columns[0]])

    @property
    def is_direct(self) -> Bytes:
        return np.asarray(self.columns[1])


class Bilingual(English):
    def __init__(self) -> None:
        super().__init__()
        self.languages = sorted(path.stem[3:] for path in DATA.glob("en-*.sqlite"))
        self.vocabulary = lru_cache(None)(self._vocabulary)

    def _vocabulary(self, to: str) -> tuple[list[str], Bytes]:
        """Every translation, and its Zipf frequency in tenths."""
        ((lemmas, frequencies),) = self.query(f"en-{to}", "SELECT * FROM vocabulary")
        return lemmas.split("\n"), np.frombuffer(frequencies, np.uint8)

    def named(self, numbers: npt.NDArray[np.uint32], to: str) -> tuple[str, ...]:
        return tuple(map(self.vocabulary(to)[0].__getitem__, numbers.tolist()))

    def record(self, lemma: str, pos: str | None, to: str) -> Record | None:
        """With no part of speech: the word's closed-class entry, or else its commonest."""
        if to not in self.languages:
            return None
        statement = "SELECT lemmas, columns, by_sense FROM entries WHERE lemma = ? AND pos = ?"
        for numbers, columns, by_sense in self.query(f"en-{to}", statement, lemma, pos or ""):
            table = np.frombuffer(columns, np.uint8).reshape(-1, len(numbers) // 4)
            return Record(np.frombuffer(numbers, "<u4"), table, by_sense)
        own = [] if pos else [f for f in self.forms(lemma.lower()) if f.lemma == lemma and f.pos]
        return self.record(lemma, max(own, key=lambda f: f.weight).pos, to) if own else None
