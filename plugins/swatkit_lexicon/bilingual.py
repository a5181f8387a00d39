"""Each headword's record: from the shipped tables, and from whatever lexicons are installed."""

from functools import lru_cache

import numpy as np

from swatkit_lexicon import wordnets
from swatkit_lexicon.english import English
from swatkit_lexicon.enriching import FIRST_OPINION, SECOND_OPINION, enriched
from swatkit_lexicon.imported import CLOSED, installed_paths
from swatkit_lexicon.record import Floats, Record
from swatkit_lexicon.storage import DATA, SIGNAL_STEPS, UNPACKED, WORDNETS, unpacked

UNKNOWN_ZIPF = 2.3  # of a word too rare for the shipped tables


class Bilingual(English):
    def __init__(self, installed: bool = True) -> None:
        super().__init__()
        self._tabled = [path.stem[3:] for path in DATA.glob("en-*.sqlite")]
        self._linked = [row[0] for row in self.query(WORDNETS, "SELECT language FROM vocabulary")]
        self.installed = self.opened(installed_paths() if installed else [], "dictionary")
        added = [lexicon.about.other_language for lexicon in self.installed]
        self.languages = sorted({*self._tabled, *self._linked, *added})
        self.vocabulary = lru_cache(None)(self._vocabulary)
        self.frequencies = lru_cache(None)(self._frequencies)

    def _vocabulary(self, to: str) -> tuple[list[str], Floats]:
        """Every translation, and its Zipf frequency."""
        statement = "SELECT lemmas, frequencies FROM vocabulary"
        if to in self._tabled:
            ((lemmas, tenths),) = self.query(f"en-{to}", statement)
        elif to in self._linked:
            ((lemmas, tenths),) = self.query(WORDNETS, f"{statement} WHERE language = ?", to)
        else:
            return [], np.zeros(0)
        return lemmas.split("\n"), np.frombuffer(tenths, np.uint8) / 10

    def _frequencies(self, to: str) -> dict[str, float]:
        lemmas, zipf = self.vocabulary(to)
        return dict(zip(lemmas, zipf.tolist(), strict=True))

    def record(self, lemma: str, pos: str | None, to: str) -> Record | None:
        """With no part of speech: the word's closed-class entry, or else its commonest."""
        found = self._shipped(lemma, pos or "", to)
        if not (found or pos) and (
            own := [f for f in self.forms(lemma.lower()) if f.lemma == lemma and f.pos]
        ):
            return self.record(lemma, max(own, key=lambda form: form.weight).pos, to)
        links = [
            link
            for lexicon in self.installed
            if lexicon.about.other_language == to
            for link in lexicon.links(lemma, pos or (CLOSED if found else None))
        ]
        if not links:
            return found
        frequencies = self.frequencies(to)
        return enriched(
            found,
            links,
            self.senses(lemma, pos),
            lambda word: frequencies.get(word, UNKNOWN_ZIPF),
            SECOND_OPINION if to in self._tabled else FIRST_OPINION,
        )

    def english_for(self, lemma: str, language: str) -> list[str]:
        statement = "SELECT english FROM reverse WHERE lemma = ?"
        rows = self.query(f"en-{language}", statement, lemma) if language in self._tabled else []
        found = [english for (joined,) in rows for english in joined.split("|") if english]
        for lexicon in self.installed:
            if lexicon.about.other_language == language:
                found += [word for word, _ in sorted(lexicon.backwards(lemma), key=lambda x: -x[1])]
        return list(dict.fromkeys(found))

    def _shipped(self, lemma: str, pos: str, to: str) -> Record | None:
        if to in self._tabled:
            return self._from_table(lemma, pos, to)
        if to not in self._linked:
            return None
        senses = self.senses(lemma, pos)
        marks = ",".join("?" * len(senses))
        rows = dict(
            self.query(WORDNETS, f"SELECT id, {to} FROM synsets WHERE id IN ({marks})", *senses)
        )
        statement = f"SELECT {to} FROM headwords WHERE lemma = ? AND pos = ?"
        (own,) = next(iter(self.query(WORDNETS, statement, lemma, pos)), [None])
        return wordnets.from_links(list(map(rows.get, senses)), own, senses, self.vocabulary(to))

    def _from_table(self, lemma: str, pos: str, to: str) -> Record | None:
        statement = "SELECT lemmas, columns, by_sense FROM entries WHERE lemma = ? AND pos = ?"
        for places, packed, by_sense in self.query(f"en-{to}", statement, lemma, pos):
            numbers, (lemmas, zipf) = np.frombuffer(places, "<u4"), self.vocabulary(to)
            columns = np.frombuffer(packed, np.uint8).reshape(-1, len(numbers))
            weights = UNPACKED[columns[0]]
            return Record(
                tuple(map(lemmas.__getitem__, numbers.tolist())),
                weights,
                columns[1] > 0,
                zipf[numbers],
                columns[2:] / SIGNAL_STEPS,
                unpacked(by_sense).reshape(-1, len(numbers))
                if by_sense
                else weights[None][: len(self.senses(lemma, pos))],
            )
        return None
