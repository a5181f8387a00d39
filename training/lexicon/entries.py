"""One headword's candidates: P(translation | sense), and each candidate's standing evidence."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from rapidfuzz import process
from rapidfuzz.distance import Indel
from wordfreq import zipf_frequency

from swatkit.text import fold_accents
from training import teacher, wordnet
from training.choices import sense_prior
from training.lexicon import links, sense_meanings, spanish, vectors, wordnets
from training.lexicon.links import Headword, Strengths

RELATED_WEIGHT = {"alike": 0.16, "broader": 0.12, "narrower": 0.06}
NEAREST = 20  # lemmas from LaBSE, for the headword and for each of its senses
OWN_WEIGHT = 2.2  # of a WikDict translation of this very word in this sense
NEAR_WEIGHT = 0.4
COGNATE_WEIGHT = 0.15
ANIMATE_FILES = ("%1:18:", "%1:05:")  # WordNet's people and animals


@dataclass
class Candidates:
    lemmas: list[str]  # by falling weight
    weights: np.ndarray
    is_direct: np.ndarray
    signals: dict[str, np.ndarray]
    senses: list[int]
    by_sense: np.ndarray  # sense by candidate


class Compiler:
    def __init__(self) -> None:
        self.wordnet, self.links, stored = wordnet.load(), links.load(), vectors.load()
        self.spanish = stored["spanish"].tolist()
        self.spanish_rows = {lemma: row for row, lemma in enumerate(self.spanish)}
        self.spanish_vectors = stored["spanish_vectors"]
        self.english_vectors = dict(
            zip(map(tuple, stored["english"].tolist()), stored["english_vectors"], strict=True)
        )
        self.of_class = {
            pos: np.flatnonzero(column)
            for pos, column in zip("nvar", stored["classes"].T, strict=True)
        }
        self.class_vectors = {p: self.spanish_vectors[rows] for p, rows in self.of_class.items()}
        self.meanings, self.sisters = sense_meanings.load(), wordnets.sister_lemmas()
        self.classes = links.class_strengths()
        taught = torch.load(teacher.TEACHER, mmap=True)
        self.keys = dict(zip(taught["synsets"].tolist(), taught["keys"].numpy(), strict=True))
        self.headwords = sorted({*self.wordnet.headwords, *self.links.by_headword})

    def _own(self, headword: Headword, synset: int) -> Strengths:
        strengths = dict(self.links.by_synset.get(synset, {}))
        for word, strength in self.links.by_sense.get(headword, {}).get(synset, {}).items():
            strengths[word] = strengths.get(word, 0) + OWN_WEIGHT * strength
        return strengths

    def _listed(self, headword: Headword) -> Strengths:
        """WikDict's words. An adverb also takes those that it has as a preposition or a link."""
        listed = self.links.by_headword.get(headword, {})
        closed = self.links.by_headword.get((headword[0], ""), {}) if headword[1] == "r" else {}
        return {word: strength / 2 for word, strength in closed.items()} | listed

    def _pull(self, headword: Headword) -> Strengths:
        """How strongly the headword points to each direct translation."""
        senses = self.wordnet.headwords.get(headword, [])
        pull: Strengths = defaultdict(float, self._listed(headword))
        for sense, prior in zip(senses, sense_prior(senses), strict=True):
            for word, strength in self._own(headword, sense.synset).items():
                pull[word] += strength * math.sqrt(prior)
        return pull

    @cached_property
    def backwards(self) -> dict[str, dict[Headword, float]]:
        """P(headword | translation)."""
        found: dict[str, dict[Headword, float]] = defaultdict(dict)
        for headword in self.headwords:
            zipf = zipf_frequency(headword[0], "en") - 1.5 * headword[0].count(" ")
            for word, pull in self._pull(headword).items():
                found[word][headword] = pull**2 * 10 ** (0.3 * zipf)
        for shares in found.values():
            total = sum(shares.values())
            shares.update({headword: share / total for headword, share in shares.items()})
        return found

    def candidates(self, headword: Headword) -> Candidates | None:
        english, pos = headword
        senses = self.wordnet.headwords.get(headword, [])
        pull, aligned = self._pull(headword), self.links.aligned.get(english, {})
        is_common = headword in self.english_vectors
        is_widened = is_common or (not pull and english.islower() and pos != "n")
        related = [self._related(sense.synset) if is_widened else {} for sense in senses]
        words = self._words(headword, pull, related) if pull or any(related) else []
        if not words:
            return None

        def column(values: Mapping[str, float]) -> np.ndarray:
            return np.array([values.get(word, 0.0) for word in words])

        signals = {
            "listed": np.sqrt(column(self._listed(headword))),
            "back": np.sqrt([self.backwards.get(word, {}).get(headword, 0) for word in words]),
            "aligned": np.sqrt(column(aligned) / (self.links.seen.get(english, 0) + 5)),
        }
        rarity = np.maximum(4.6 - np.array([spanish.frequency(word) for word in words]), 0)
        affinity = np.exp(0.7 * (signals["back"] + signals["aligned"]) - 0.5 * rarity)
        strengths = np.zeros((len(senses), len(words)))
        for row, sense in enumerate(senses):
            likeness = self._likeness(self.meanings.get(sense.synset), words)
            strengths[row] = (
                column(self._own(headword, sense.synset))
                + column(related[row])
                + COGNATE_WEIGHT * self._cognates(sense.synset, words)
                + NEAR_WEIGHT * np.clip((likeness - 0.4) / 0.3, 0, 1) ** 2
            )
        # Agreeing sources count for more than their sum, and a word belongs most to its best sense.
        strengths **= 1.3
        strengths *= (strengths / (strengths.max(0, initial=0) + 1e-9)) ** 0.3
        fallback = (column(pull) + 0.03) * affinity
        by_sense = self._by_sense(senses, strengths * affinity, fallback)
        weights = 0.3 * fallback / fallback.sum() + 0.7 * np.array(sense_prior(senses)) @ by_sense
        # Each sense keeps its own best words, however rare the sense.
        worth = weights + 0.2 * by_sense.max(0, initial=0)
        worth += 0.01 * self._likeness(self.english_vectors.get(headword), words)
        room = np.clip((zipf_frequency(english, "en") - 2) * 14 + 2 * len(senses), 6, 100)
        kept = np.argsort(-worth, kind="stable")[: int(room) if is_widened else 8]
        kept = kept[np.argsort(-weights[kept], kind="stable")]
        return Candidates(
            [words[at] for at in kept],
            weights[kept] / weights.sum(),
            column(pull)[kept] > 0,
            {name: values[kept] for name, values in signals.items()},
            [sense.synset for sense in senses],
            by_sense[:, kept],
        )

    def _words(self, headword: Headword, pull: Strengths, related: list[Strengths]) -> list[str]:
        """The direct translations, then the near-synonyms that no dictionary lists."""
        english, pos = headword
        near = [word for strengths in related for word in strengths]
        if pos and headword in self.english_vectors:
            aligned = self.links.aligned.get(english, {})
            near += [word for word, count in aligned.items() if count > 1 and self._is_a(word, pos)]
            near += self._nearest(self.english_vectors[headword], pos)
            for sense in self.wordnet.headwords.get(headword, ()):
                near += self._nearest(self.meanings.get(sense.synset), pos)
        # LaBSE puts a word close to its opposite.
        opposites = {
            word
            for sense in self.wordnet.headwords.get(headword, ())
            for other in self.wordnet.synsets[sense.synset].opposites
            for word in self.links.by_synset.get(other, ())
        }
        words = dict.fromkeys(
            [*pull, *(w for w in near if spanish.is_lemma(w) and w not in opposites)]
        )
        return self._without_twins([w for w in words if not self._is_stray(w, pos)], headword, pull)

    def _by_sense(
        self, senses: list[wordnet.Sense], strengths: np.ndarray, fallback: np.ndarray
    ) -> np.ndarray:
        """A sense with few words of its own borrows from the headword's similar senses."""
        if not senses:
            return strengths
        keys = np.array([self.keys.get(s.synset, np.zeros(teacher.DIMENSIONS)) for s in senses])
        closeness = np.exp(7 * (keys @ keys.T - 0.6)) * (1 - np.eye(len(senses)))
        shares = strengths / (strengths.sum(1, keepdims=True) + 1)
        borrowed = closeness @ shares + 0.05 * fallback / fallback.sum()
        borrowed *= 0.4 / np.maximum(borrowed.sum(1, keepdims=True), 0.5)
        return np.asarray((strengths + borrowed) / (strengths + borrowed).sum(1, keepdims=True))

    def _related(self, synset: int) -> Strengths:
        found: Strengths = defaultdict(float)
        for kind, weight in RELATED_WEIGHT.items():
            others = self.wordnet.synsets[synset].related[kind]
            for other in (other for other in others if other // 10**8 == synset // 10**8):
                for word, strength in self.links.by_synset.get(other, {}).items():
                    if word.islower() and spanish.frequency(word) > 2.5:
                        found[word] += weight * min(strength, 2) / len(others) ** 0.7
        return found

    def _is_a(self, word: str, pos: str) -> bool:
        row = self.spanish_rows.get(word)
        return row is not None and bool(pos) and vectors.load()["classes"][row, "nvar".index(pos)]

    def _is_stray(self, word: str, pos: str) -> bool:
        """A verb that one source has filed under another part of speech."""
        strengths = self.classes.get(word)
        return bool(
            pos and strengths and strengths[pos] < 0.25 * strengths["v"] and strengths[pos] < 5
        )

    def _nearest(self, vector: np.ndarray | None, pos: str) -> list[str]:
        if vector is None or not vector.any():
            return []
        nearest = np.argpartition(-(self.class_vectors[pos] @ vector), NEAREST)[:NEAREST]
        return [self.spanish[row] for row in sorted(self.of_class[pos][nearest])]

    def _likeness(self, vector: np.ndarray | None, words: list[str]) -> np.ndarray:
        """Cosines in LaBSE, with a middling one wherever a vector is missing."""
        if vector is None or not vector.any():
            return np.full(len(words), 0.3)
        rows = np.array([self.spanish_rows.get(word, -1) for word in words])
        return np.where(rows < 0, 0.3, np.maximum(self.spanish_vectors[rows] @ vector, 0))

    def _cognates(self, synset: int, words: list[str]) -> np.ndarray:
        """For each word, how many sister languages have a look-alike of it for this sense."""
        found = np.zeros(len(words))
        for lemmas in self.sisters.get(synset, ()):
            alike = process.cdist(
                words, lemmas, scorer=Indel.normalized_similarity, processor=fold_accents
            )
            found += np.clip((alike.max(1) - 0.7) / 0.15, 0, 1)
        return found

    def _without_twins(self, words: list[str], headword: Headword, pull: Strengths) -> list[str]:
        """Drop inflected twins, unless a twin is the better translation, as "derecha" can be."""
        senses = self.wordnet.headwords.get(headword, [])
        is_animate = not senses or any(f in s.key for s in senses for f in ANIMATE_FILES)
        by_start: dict[str, set[str]] = defaultdict(set)
        for word in words:
            by_start[fold_accents(word)[:3]].add(word)
        dropped = set()
        for word in words:
            is_feminine = (
                headword[1] == "a" or (headword[1] == "n" and is_animate) or word not in pull
            )
            twin = spanish.twin_of(word, by_start[fold_accents(word)[:3]], is_feminine)
            if twin is None:
                continue
            if fold_accents(twin) == fold_accents(word) or pull.get(word, 0) <= pull.get(twin, 0):
                dropped.add(word)
            elif headword[1] == "a":
                dropped.add(word if twin in pull else twin)
            elif pull.get(twin, 0) < pull[word] / 3:
                dropped.add(twin)
        return [word for word in words if word not in dropped]
