"""The five languages, and what counts as a word of each."""

import re
from functools import cache

from wordfreq import zipf_frequency

from training.lexicon.frequencies import PHRASE_RARITY, lemma_of, over_all_forms

LANGUAGES = {"fr": "fra", "it": "ita", "de": "deu", "nl": "nld", "pt": "por"}
WELL_FORMED = re.compile(r"[a-zß-öø-ÿœ]+(?:[ '-][a-zß-öø-ÿœ]+){0,4}", re.IGNORECASE)
INFINITIVES = {
    "fr": re.compile(r"(?:se |s'|ne pas |en |s'en )?[\w-]*(?:er|ir|ïr|re)\b.*"),
    "it": re.compile(r"(?:non )?\w*(?:[aeir]re|r(?:si|ci|sela|cela|sene))\b.*"),
    "de": re.compile(r"(?:.* )?[a-zäöü]\w*n\b.*"),
    "nl": re.compile(r".*\wn\b.*"),
    "pt": re.compile(r"(?:se |não )?\w*[aeioô]r\b.*"),
}


@cache
def frequency(lemma: str, language: str) -> float:
    if len(parts := re.split("[ '-]", lemma)) > 1:
        return max(min(frequency(part, language) for part in parts) - PHRASE_RARITY, 0)
    own = lemma_of(lemma.lower(), language)
    if own.casefold() != lemma.casefold() and INFINITIVES[language].fullmatch(own):
        return float(min(zipf_frequency(lemma, language), 4.8))  # much of it is the verb's
    return over_all_forms(lemma, language)


@cache
def tidy(lemma: str, pos: str, language: str, is_name: bool = False) -> str | None:
    """The lemma as it should be shown, or None if it does not belong."""
    lemma = re.sub(r"\s*\(.*?\)", "", lemma).replace("’", "'").strip()
    if not WELL_FORMED.fullmatch(lemma) or len(lemma) < 2:
        return None
    if pos == "v":
        return lemma if INFINITIVES[language].fullmatch(lemma) else None
    if language == "de":
        return lemma if " " in lemma or lemma.islower() != (pos == "n") else None
    return lemma if is_name or lemma.islower() else None


@cache
def looks_english(lemma: str, language: str) -> bool:
    words = lemma.split()
    return any(len(w) > 2 and zipf_frequency(w, "en") > frequency(w, language) + 0.8 for w in words)
