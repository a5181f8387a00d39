"""How common a lemma is, in any of the languages."""

import math
from collections import defaultdict
from functools import cache

import simplemma
from wordfreq import get_frequency_dict, zipf_frequency

PHRASE_RARITY = 1.3  # how much rarer than its rarest word a phrase is taken to be


@cache
def lemma_of(form: str, language: str) -> str:
    lemma = simplemma.lemmatize(form, lang=language)
    return lemma if language == "de" else lemma.lower()


@cache
def _summed(language: str) -> dict[str, float]:
    total: dict[str, float] = defaultdict(float)
    for form, frequency in get_frequency_dict(language).items():
        if frequency > 3e-8:
            total[lemma_of(form, language).casefold()] += frequency
    return total


def over_all_forms(lemma: str, language: str) -> float:
    """Its Zipf frequency."""
    summed = _summed(language)[lemma.casefold()]
    return float(max(zipf_frequency(lemma, language), math.log10(summed) + 9 if summed else 0))
