"""Give rare senses and rare parts of speech their examples, by swapping words into sentences.

"The bus was late" becomes "The coach was late", labelled with the sense that the two words share.
"""

import random
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from wordfreq import zipf_frequency

from training import inflection, wordnet
from training.encoder import sample, teacher
from training.encoder.judgements import Judgements

DRILLS = 50_000  # words swapped in each epoch only to teach their part of speech
TAGGED = ("semcor", "framenet", "masc")


class Swap(NamedTuple):
    word: str
    sense: int  # a row of the sense table, or -1 in a drill


class Swaps:
    def __init__(self, judged: Judgements) -> None:
        self.judged, self.wordnet = judged, wordnet.load()
        self.forms = [s.text[t.start : t.end].lower() for s in sample.load() for t in s.tokens]
        self.sources = [teacher.SOURCES[at] for at in judged.targets.source.tolist()]
        self.uses: dict[int, list[int]] = defaultdict(list)
        for row, sense in enumerate(judged.reliable.tolist()):
            if sense >= 0:
                self.uses[judged.synsets[sense]].append(row)
        self.words = [
            (lemma, pos)
            for lemma, pos in self.wordnet.headwords
            if lemma.isalpha()
            and lemma.islower()
            and len(lemma) > 2
            and zipf_frequency(lemma, "en") >= 3
        ]

    def plan(self, rng: random.Random) -> dict[int, Swap]:
        """What to put in place of which target words, for one epoch."""
        wanted = list(self._senses(rng))
        rng.shuffle(wanted)
        return dict(self._drills(rng)) | dict(wanted)

    def _senses(self, rng: random.Random) -> Iterator[tuple[int, Swap]]:
        """A few uses of every sense of every common word, borrowed from its nearest relatives."""
        for lemma, pos in self.words:
            senses = self.wordnet.headwords[lemma, pos]
            count = 8 if zipf_frequency(lemma, "en") >= 3.8 else 4
            for sense in senses if len(senses) > 1 else ():
                label = self.judged.choices.rows.get(sense.synset)
                hosts = self._hosts(sense.synset, lemma, count, rng) if label is not None else []
                for row in hosts:
                    if label is not None and (word := self._inflected_like(row, lemma, pos)):
                        yield row, Swap(word, label)

    def _hosts(self, synset: int, lemma: str, count: int, rng: random.Random) -> list[int]:
        related = self.wordnet.synsets[synset].related
        hosts: list[int] = []
        for group in [synset], related["narrower"] + related["alike"], related["broader"]:
            rows = [row for other in group for row in self.uses.get(other, ())]
            rows = rng.sample(rows, min(len(rows), 4 * count))
            rows = [row for row in rows if not self.forms[row].startswith(lemma[:4])]
            rows.sort(key=lambda row: self.sources[row] == "gloss")
            hosts += rows[: (count - len(hosts)) // (1 if group == [synset] else 2)]
        return hosts

    def _drills(self, rng: random.Random) -> Iterator[tuple[int, Swap]]:
        """Any word that could be several parts of speech, where only one of them fits."""
        forms = self.judged.choices.forms
        by_class = defaultdict(list)
        for lemma, pos in self.words:
            by_class[pos].append(lemma)
        rows = [row for row, source in enumerate(self.sources) if source in TAGGED]
        for row in rng.sample(rows, DRILLS * 3 // 2):
            pos = self.judged.classes[row]
            for lemma in rng.choices(by_class[pos], k=8) if by_class[pos] else ():
                word = self._inflected_like(row, lemma, pos)
                if word and len({its_pos for _, its_pos in forms.get(word, ())}) > 1:
                    yield row, Swap(word, -1)
                    break

    def _inflected_like(self, row: int, lemma: str, pos: str) -> str | None:
        form = self.forms[row]
        for own in self.judged.choices.lemmas(form, pos) if self.judged.classes[row] == pos else ():
            for tag, spellings in inflection.inflections(own.lower(), pos).items():
                if form in spellings:
                    return inflection.inflections(lemma, pos).get(tag, (None,))[0]
        return lemma if pos in "ar" and self.judged.classes[row] == pos else None
