"""What an import takes from the shipped data: parts of speech, senses, and known translations."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from swatkit import Analysis, Passage, Reading
from swatkit_encoder.analyser import Analyser
from swatkit_lexicon.bilingual import Bilingual


class Knowledge(Bilingual):
    def __init__(self, to: str) -> None:
        super().__init__(installed=False)
        self.to, self._encoder = to, Analyser()
        self.translations = lru_cache(1024)(self._translations)

    def _translations(self, word: str) -> dict[str, list[str]]:
        """Each shipped translation, with the parts of speech for which it is one."""
        found: dict[str, list[str]] = {}
        for form in self.headwords([word]):
            record = self.record(word, form.pos, self.to)
            for lemma in record.lemmas if record else ():
                found.setdefault(lemma, []).append(form.pos)
        return found

    def parts_of_speech(self, word: str, translation: str) -> list[str]:
        """For a source that gives none. The empty one stands for any."""
        known = self.translations(word).get(translation, [""])
        return [""] if "" in known else known

    def members(self) -> dict[int, list[tuple[str, str]]]:
        """Each synset's English headwords."""
        found: dict[int, list[tuple[str, str]]] = {}
        for lemma, pos, senses in self.query("en", "SELECT lemma, pos, senses FROM headwords"):
            for synset in np.frombuffer(senses, "<u4").tolist():
                found.setdefault(synset, []).append((lemma, pos))
        return found

    def glossed(
        self, word: str, pos: str, gloss: str, senses: dict[int, float]
    ) -> Iterator[tuple[int, float]]:
        """The senses that a dictionary's gloss describes. The encoder learnt from such lines."""
        if len(senses) > 1:
            passage = Passage(f"{word}: {gloss[:200]}", 0, len(word))
            analysis = Analysis(passage, word, pos, readings=(Reading(word, pos, 1, senses),))
            senses = dict(self._encoder.analyse_batch([analysis])[0].readings[0].senses)
        return ((sense, share) for sense, share in senses.items() if share > 0.05)
