"""Tidy the Spanish of the sources: spelling, strays, and inflected twins."""

import re
from functools import cache

from wordfreq import zipf_frequency

from swatkit.text import fold_accents
from training.lexicon import frequencies
from training.lexicon.frequencies import PHRASE_RARITY

WELL_FORMED = re.compile(r"[a-záéíóúüñ]+(?:[ -][a-záéíóúüñ]+){0,4}", re.IGNORECASE)
INFINITIVE = re.compile(r"(?:no )?\w*(?:ar|er|ir|ír)(?:se|l[aeo]s?|sel[aeo]s?)?(?: .*)?")


def lemma_of(form: str) -> str:
    return frequencies.lemma_of(form, "es")


@cache
def frequency(lemma: str) -> float:
    """Zipf frequency, over all of a lemma's forms."""
    lemma = lemma.lower()
    if " " in lemma:
        return max(min(map(frequency, lemma.split())) - PHRASE_RARITY, 0)
    if lemma.endswith(("arse", "erse", "irse")):
        return max(zipf_frequency(lemma, "es"), min(frequency(lemma[:-2]) - 1, 4))
    if lemma_of(lemma) != lemma and lemma_of(lemma).endswith(("ar", "er", "ir")):
        return min(zipf_frequency(lemma, "es"), 4.3)  # the noun "era" is far rarer than the verb
    return frequencies.over_all_forms(lemma, "es")


@cache
def tidy(lemma: str, pos: str, is_name: bool = False) -> str | None:
    """The lemma as it should be shown, or None if it does not belong."""
    lemma = re.sub(r"\s*\(.*?\)", "", lemma).strip(" ¡!¿?")
    if not WELL_FORMED.fullmatch(lemma) or (lemma != lemma.lower() and not is_name):
        return None
    if pos == "v" and not INFINITIVE.fullmatch(lemma):
        return None
    if pos in ("n", "a") and lemma.endswith("mente") and len(lemma) > 9:
        return None
    return lemma


@cache
def looks_english(lemma: str) -> bool:
    words = lemma.lower().split()
    return any(len(w) > 2 and zipf_frequency(w, "en") > frequency(w) + 0.5 for w in words)


@cache
def is_lemma(word: str) -> bool:
    """Whether a word that no dictionary vouches for here is fit to be offered."""
    is_plural = word.endswith("s") and lemma_of(word) in (word[:-1], word[:-2])
    return len(word) > 2 and not is_plural and not looks_english(word)


def twin_of(lemma: str, others: set[str], has_gender: bool) -> str | None:
    """The lemma among `others` that this is only a plural, a feminine or a misspelling of."""
    guesses = [lemma[:-1], lemma[:-2]] if lemma.endswith("es") else [lemma.removesuffix("s")]
    if has_gender and lemma.endswith("a"):
        guesses += [lemma[:-1] + "o", lemma[:-1], lemma[:-1] + "e"]
    plain = {fold_accents(guess) for guess in guesses if guess != lemma and len(guess) > 3}
    for other in sorted(others - {lemma}):
        folded = fold_accents(other)
        is_respelt = folded == fold_accents(lemma) and (frequency(other), other) > (
            frequency(lemma),
            lemma,
        )
        if folded in plain or is_respelt:
            return other
    return None


def adverb_of(adjective: str) -> str | None:
    adverb = re.sub("o$", "a", adjective) + "mente"
    return adverb if " " not in adverb and frequency(adverb) > 2 else None
