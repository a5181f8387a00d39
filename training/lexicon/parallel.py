"""How often translators chose each word, in the Europarl sample."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache

import numpy as np
import simplemma

from swatkit.text import tokens
from training.lexicon import spanish
from training.paths import CORPORA

Bag = list[tuple[str, float]]  # lemmas, each with its place in the sentence from 0 to 1
Dictionary = Mapping[str, set[str]]


def aligned_counts(dictionary: Dictionary) -> tuple[Counter[tuple[str, str]], Counter[str]]:
    """Counts of linked lemma pairs, and of the English lemmas."""
    pairs = list(_sentence_pairs(dictionary))
    english = Counter(word for one, _ in pairs for word in dict(one))
    theirs = Counter(word for _, other in pairs for word in dict(other))
    together = Counter((e, s) for one, other in pairs for e in dict(one) for s in dict(other))
    links: Counter[tuple[str, str]] = Counter()
    for one, other in pairs:
        scored = []
        for i, (e, here) in enumerate(one):
            for j, (s, there) in enumerate(other):
                dice = 2 * together[e, s] / (english[e] + theirs[s] + 4)
                score = dice + 0.3 * (s in dictionary.get(e, ())) - 0.4 * abs(here - there)
                if score > 0.14:
                    scored.append((score, i, j))
        taken: set[int] = set()
        for _, i, j in sorted(scored, reverse=True):  # competitive linking
            if taken.isdisjoint((i, ~j)):
                taken |= {i, ~j}
                links[one[i][0], other[j][0]] += 1
    return links, english


def _sentence_pairs(dictionary: Dictionary) -> Iterator[tuple[Bag, Bag]]:
    """The sample is not aligned: pair the sentences that are each other's best match."""
    for path in sorted((CORPORA / "europarl_raw" / "english").glob("*.en")):
        partner = path.parent.parent / "spanish" / f"{path.stem}.es"
        if not partner.exists():
            continue
        ones = [_bag(line, "en") for line in path.read_text(encoding="utf-8").splitlines()]
        others = [_bag(line, "es") for line in partner.read_text(encoding="utf-8").splitlines()]
        holding: dict[str, list[int]] = {}
        for at, bag in enumerate(others):
            for word in dict(bag):
                holding.setdefault(word, []).append(at)
        shared = np.zeros((len(ones), len(others)), np.float32)
        for at, bag in enumerate(ones):
            for word in dict(bag):
                rows = {r for s in {word, *dictionary.get(word, ())} for r in holding.get(s, ())}
                if rows:
                    shared[at, list(rows)] += np.log(len(others) / len(rows))
        shared /= np.add.outer([len(bag) for bag in ones], [len(bag) for bag in others]) + 4
        backwards = shared.argmax(0)
        for at, best in enumerate(shared.argmax(1)):
            if backwards[best] == at and shared[at, best] > 0.45:
                yield ones[at], others[best]


def _bag(line: str, language: str) -> Bag:
    words = [word for word in tokens(line) if word.isalpha()]
    lemma = _english_lemma if language == "en" else spanish.lemma_of
    return [(lemma(word), at / len(words)) for at, word in enumerate(words)]


@cache
def _english_lemma(form: str) -> str:
    return simplemma.lemmatize(form, lang="en").lower()
