"""Write the shipped table of the five languages: each sense's words, and each headword's own."""

import sqlite3
from collections import Counter, defaultdict
from typing import Any

import numpy as np
from wordfreq import zipf_frequency

from swatkit_lexicon import storage
from swatkit_lexicon.bilingual import Bilingual
from training import wordnet
from training.languages import europarl, vectors, wordnets
from training.languages.words import LANGUAGES, frequency, looks_english
from training.lexicon import sense_meanings
from training.lexicon.entries import RELATED_WEIGHT
from training.lexicon.links import Headword, Strengths
from training.lexicon.tables import database_for

NEAREST = 6  # lemmas from LaBSE, for each common sense
# How many words a sense keeps, by the Zipf frequency of its commonest English word.
ROOM = ((4.0, 7), (3.0, 4), (2.2, 2), (0.0, 1))
BARE_ADVERBS = ("de", "nl")  # where an adjective is its own adverb
LEAST_EVIDENCE = 0.3  # for a rare sense, which takes no words from its neighbours


class Compiler:
    def __init__(self, language: str) -> None:
        self.language, self.synsets = language, wordnet.load().synsets
        self.gathered, self.counted = wordnets.load()[language], europarl.load()[language]
        stored = vectors.load(language)
        self.lemmas, self.vectors = stored["lemmas"].tolist(), stored["vectors"]
        self.rows = {lemma: row for row, lemma in enumerate(self.lemmas)}
        self.of_class = {
            pos: [word for word in self.lemmas if self._is_a(word, pos) and self._is_native(word)]
            for pos in "nvar"
        }
        self.class_vectors = {
            pos: self.vectors[[self.rows[word] for word in words]]
            for pos, words in self.of_class.items()
        }
        self.uses: Counter[str] = Counter()
        for counts in self.counted.by_headword.values():
            self.uses.update(counts)

    def of_sense(self, number: int, zipf: float) -> Strengths:
        pos, meaning = self.synsets[number].pos, sense_meanings.load().get(number)
        is_common = zipf >= ROOM[1][0]
        evidence = self._direct(number)
        counts = {
            w: c for w, c in self.counted.by_synset.get(number, {}).items() if self._is_a(w, pos)
        }
        for word, count in counts.items():
            if count > 1.5 or word in evidence:
                evidence[word] += 0.95 * count / (sum(counts.values()) + 2) ** 0.57
        if is_common:
            for word, strength in self._related(number).items():
                evidence[word] += strength
            if meaning is not None and meaning.any():
                opposites = self._opposites(number)  # LaBSE puts a word close to its opposite
                for row in np.argsort(-(self.class_vectors[pos] @ meaning))[:NEAREST]:
                    if (word := self.of_class[pos][row]) not in opposites:
                        evidence[word] += 0
        strengths = {}
        for word, strength in evidence.items():
            row = self.rows.get(word)
            likeness = 0.3 if row is None or meaning is None else float(self.vectors[row] @ meaning)
            strength += 0.32 * min(max(likeness - 0.4, 0) / 0.3, 1) ** 2
            if strength > (0.1 if is_common else LEAST_EVIDENCE):
                strengths[word] = strength**0.62 * np.exp(0.7 * (likeness - 0.4))
        room = next(room for least, room in ROOM if zipf >= least)
        best = sorted(strengths, key=lambda w: (-strengths[w] * 2 ** self._commonness(w), w))[:room]
        return {word: strengths[word] / storage.STRONGEST for word in best}

    def of_headword(self, headword: Headword, spanish: Strengths) -> Strengths:
        """What translators chose for it, and what any Spanish that is given leads to."""
        pos, counts = headword[1], self.counted.by_headword.get(headword, {})
        counts = {w: c for w, c in counts.items() if c > 1 and (not pos or self._is_a(w, pos))}
        pull = {
            word: 0.67 * (count / (sum(counts.values()) + 5)) ** 0.5
            + 0.33 * (count / (self.uses[word] + 3)) ** 0.5
            for word, count in counts.items()
        }
        bridge = wordnets.bridges()["es", self.language]
        bridged = wordnets.across(spanish, pos, bridge) or wordnets.across(spanish, "", bridge)
        pull = bridged | pull
        best = sorted(pull, key=lambda word: (-pull[word], word))[:5]
        return {word: pull[word] for word in best if pull[word] > 0.17}

    def _direct(self, number: int) -> Strengths:
        evidence = defaultdict(float, self.gathered.listed.get(number, {}))
        for word, votes in self.gathered.pivoted.get(number, {}).items():
            evidence[word] += 0.52 * votes**1.15
        synset = self.synsets[number]
        if synset.pos == "r" and self.language in BARE_ADVERBS:
            for adjective in (n for n in synset.related["derived"] if n // 10**8 == 3):
                for word, strength in self._direct(adjective).items():
                    evidence[word] += 0.4 * strength
        return evidence

    def _opposites(self, number: int) -> set[str]:
        near = [number, *self.synsets[number].related["derived"]]
        return {w for n in near for other in self.synsets[n].opposites for w in self._direct(other)}

    def _related(self, number: int) -> Strengths:
        found: Strengths = defaultdict(float)
        for kind, weight in RELATED_WEIGHT.items():
            others = self.synsets[number].related[kind]
            for other in (other for other in others if other // 10**8 == number // 10**8):
                for word, strength in self._direct(other).items():
                    if frequency(word, self.language) > 2.5:
                        found[word] += 1.7 * weight * strength / len(others) ** 0.7
        return found

    def _is_a(self, word: str, pos: str) -> bool:
        strengths = self.gathered.classes.get(word)
        kinds = "ar" if pos == "r" and self.language in BARE_ADVERBS else pos
        return bool(
            strengths and sum(map(strengths.__getitem__, kinds)) > 0.15 * sum(strengths.values())
        )

    def _is_native(self, word: str) -> bool:
        return (word.islower() or self.language == "de") and not looks_english(word, self.language)

    def _commonness(self, word: str) -> float:
        return min(frequency(word, self.language), 4.6)


def build() -> None:
    commonest: dict[int, float] = defaultdict(float)
    spanish: dict[Headword, Strengths] = {}
    senses: dict[Headword, list[int]] = {}
    with Bilingual(installed=False) as shipped:
        for lemma, pos in shipped.query("en", "SELECT lemma, pos FROM headwords"):
            zipf = zipf_frequency(lemma, "en") - (1 if pos == "v" else 2) * lemma.count(" ")
            senses[lemma, pos] = list(shipped.senses(lemma, pos))
            for sense in senses[lemma, pos]:
                commonest[sense] = max(commonest[sense], zipf)
            record = shipped.record(lemma, pos, "es") if zipf > 2.5 else None
            best = zip(record.lemmas[:3], record.weights, strict=False) if record else ()
            spanish[lemma, pos] = {word: 2 * weight for word, weight in best}
    with database_for(f"{storage.WORDNETS}.sqlite", storage.WORDNETS_SCHEMA) as database:
        for language in LANGUAGES:
            compiler = Compiler(language)
            synsets = {(n,): compiler.of_sense(n, zipf) for n, zipf in sorted(commonest.items())}
            headwords = {}
            for each, words in spanish.items():
                is_bare = not any(synsets[sense,] for sense in senses[each])
                headwords[each] = compiler.of_headword(each, words if is_bare else {})
            _write(database, language, {"synsets": synsets, "headwords": headwords})


def _write(
    database: sqlite3.Connection, language: str, tables: dict[str, dict[Any, Strengths]]
) -> None:
    uses = Counter(word for table in tables.values() for words in table.values() for word in words)
    lemmas = sorted(uses, key=lambda lemma: (uses[lemma] < 3, lemma))
    numbers = {lemma: number for number, lemma in enumerate(lemmas)}
    # In steps of 0.2, like the strengths' of 30%: finer ones only cost room in the wheel.
    frequencies = bytes(2 * round(frequency(lemma, language) * 5) for lemma in lemmas)
    row = language, "\n".join(lemmas), frequencies
    database.execute("INSERT INTO vocabulary VALUES (?, ?, ?)", row)
    for (name, table), key in zip(tables.items(), ("id", "lemma, pos"), strict=True):
        database.execute(f"ALTER TABLE {name} ADD COLUMN {language}")
        for values, words in table.items():
            steps = storage.packed(np.minimum(list(words.values()), 1)) // 2 * 2
            links = np.array(list(zip(map(numbers.get, words), steps, strict=True)), storage.LINK)
            if words:
                database.execute(
                    f"INSERT INTO {name} ({key}, {language}) VALUES ({'?, ' * len(values)}?) "
                    f"ON CONFLICT DO UPDATE SET {language} = excluded.{language}",
                    (*values, links.tobytes()),
                )
    print(f"{language}: {len(lemmas)} words, {uses.total()} links")
