"""English lemmas in order of frequency, which is the order in which the dictionary is written."""

import re
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import lemminflect
import wordfreq

from training import wordnet

# Debian's wamerican: it tells words from names and fragments, where WordNet has neither.
WORD_LIST = Path("/usr/share/dict/american-english")
_TAGS = {"NOUN": "n", "VERB": "v", "AUX": "v", "ADJ": "a", "ADV": "r"}
_BRITISH = (
    ("our", "or"),
    ("is(?=e|ation|ing)", "iz"),
    ("ys(?=e)", "yz"),
    ("re$", "er"),
    ("ence$", "ense"),
    ("ogue$", "og"),
    ("ll(?=er|or|ed|ing|ous)", "l"),
    ("[ao]e", "e"),
    ("mme$", "m"),
)


@cache
def senses() -> dict[str, dict[str, list[wordnet.Sense]]]:
    """Each lower-cased lemma's senses by part of speech, in WordNet's numbered order."""
    found: dict[str, dict[str, list[wordnet.Sense]]] = defaultdict(dict)
    for (lemma, pos), listed in wordnet.load().headwords.items():
        found[lemma.lower()].setdefault(pos, []).extend(listed)
    for by_pos in found.values():
        for pos, listed in by_pos.items():
            by_pos[pos] = sorted({s.synset: s for s in listed}.values(), key=lambda s: s.number)
    return dict(found)


def by_frequency() -> list[tuple[str, ...]]:
    """Return the lemmas, commonest first, each with its British spelling if that differs."""
    listed = set(WORD_LIST.read_text("utf-8").split())
    names = {word.lower() for word in listed if not word.islower()} - listed
    known = {lemma for lemma, _ in wordnet.load().headwords if lemma.islower()} | listed
    frequencies: Counter[str] = Counter()
    for form in wordfreq.top_n_list("en", 120_000):
        if not form.isalpha() or not form.isascii() or (len(form) == 1 and form not in "ai"):
            continue
        if form in names and not senses().get(form, {}).keys() - {"n"}:
            continue
        for lemma, share in _lemmas(form, known).items():
            frequencies[lemma] += share * wordfreq.word_frequency(form, "en")
    spellings = {lemma: [lemma] for lemma in frequencies}
    for lemma in list(frequencies):
        if american := _american(lemma, frequencies):
            frequencies[american] += frequencies.pop(lemma)
            spellings[american].append(lemma)
    return [tuple(spellings[lemma]) for lemma, _ in frequencies.most_common()]


def _lemmas(form: str, known: set[str]) -> dict[str, float]:
    """Share a form among the lemmas that it may be, by their counts in SemCor."""
    weights: dict[str, float] = defaultdict(float)
    bases = lemminflect.getAllLemmas(form) or {
        tag: [base for base in lemminflect.getAllLemmasOOV(form, tag)[tag] if base in known]
        for tag, ending in (("NOUN", "s"), ("VERB", "ed"), ("VERB", "ing"))
        if form.endswith(ending) and form not in senses()
    }
    for tag, lemmas in bases.items():
        for lemma in set(lemmas) - {form}:
            # One form has only a part of its lemma's uses.
            weights[lemma] += (_count(lemma, _TAGS.get(tag, "")) + 1) / 4
    is_plural = form.endswith("s") and any(base != form for base in bases.get("NOUN", ()))
    if form in senses() and not is_plural:
        weights[form] += sum(_count(form, pos) for pos in "nvar") + 0.3
    elif not weights and form in known:
        weights[form] = 1
    return {lemma: weight / sum(weights.values()) for lemma, weight in weights.items()}


def _count(lemma: str, pos: str) -> int:
    return sum(sense.count for sense in senses().get(lemma, {}).get(pos, ()))


def _american(lemma: str, lemmas: Counter[str]) -> str | None:
    for pattern, replacement in _BRITISH:
        other = re.sub(pattern, replacement, lemma)
        if other != lemma and other in lemmas and _synsets(other) & _synsets(lemma):
            return other
    return None


def _synsets(lemma: str) -> set[int]:
    return {sense.synset for listed in senses().get(lemma, {}).values() for sense in listed}
