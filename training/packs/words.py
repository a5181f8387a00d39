"""What counts as a word of each language, and how common it is."""

import math
import re
from collections import defaultdict
from functools import cache

import simplemma
from wordfreq import get_frequency_dict, zipf_frequency

# The codes under which the wordnets and WikDict know them.
CODES = {"es": "spa", "fr": "fra", "it": "ita", "de": "deu", "nl": "nld", "pt": "por"}
PHRASE_RARITY = 1.3  # how much rarer than its rarest word a phrase is taken to be
COMMONEST_HOMOGRAPH = 4.5  # the noun "era" is far rarer than the verb's form
WELL_FORMED = re.compile(r"[a-zß-öø-ÿœ]+(?:[ '-][a-zß-öø-ÿœ]+){0,4}", re.IGNORECASE)
INFINITIVES = {
    "es": re.compile(r"(?:no )?\w*(?:ar|er|ir|ír)(?:se|l[aeo]s?|sel[aeo]s?)?(?: .*)?"),
    "fr": re.compile(r"(?:se |s'|ne pas |en |s'en )?[\w-]*(?:er|ir|ïr|re)\b.*"),
    "it": re.compile(r"(?:non )?\w*(?:[aeir]re|r(?:si|ci|sela|cela|sene))\b.*"),
    "de": re.compile(r"(?:.* )?[a-zäöü]\w*n\b.*"),
    "nl": re.compile(r".*\wn\b.*"),
    "pt": re.compile(r"(?:se |não )?\w*[aeioô]r\b.*"),
}


@cache
def lemma_of(form: str, language: str) -> str:
    """Return a form's likeliest lemma, in lower case but for German."""
    lemma = simplemma.lemmatize(form, lang=language)
    return lemma if language == "de" else lemma.lower()


@cache
def _summed(language: str) -> dict[str, float]:
    total: dict[str, float] = defaultdict(float)
    for form, share in get_frequency_dict(language).items():
        if share > 1e-7:
            total[lemma_of(form, language).casefold()] += share
    return total


@cache
def frequency(lemma: str, language: str) -> float:
    """Return a lemma's Zipf frequency, over all its forms."""
    if len(parts := re.findall("[^ '-]+", lemma)) != 1:
        return max(min((frequency(x, language) for x in parts), default=0) - PHRASE_RARITY, 0)
    as_written = float(zipf_frequency(lemma, language))
    if reflexive := re.fullmatch(r"(\w+[aei]r)(?:se|(si))", lemma):
        plain = reflexive[1] + ("e" if reflexive[2] else "")
        return max(as_written, min(frequency(plain, language) - 0.7, 4.5))
    own = lemma_of(lemma.lower(), language)
    if own.casefold() != lemma.casefold() and INFINITIVES[language].fullmatch(own):
        return min(as_written, COMMONEST_HOMOGRAPH)
    summed = _summed(language).get(lemma.casefold())
    return max(as_written, math.log10(summed) + 9 if summed else 0)


@cache
def tidy(lemma: str, pos: str, language: str, is_name: bool = False) -> str | None:
    """Return a source's lemma as it should be shown, or None if it does not belong."""
    lemma = re.sub(r"\s*\(.*?\)", "", lemma).replace("’", "'").strip(" ¡!¿?")
    if not WELL_FORMED.fullmatch(lemma) or len(lemma) < 2:
        return None
    if pos == "v" and not INFINITIVES[language].fullmatch(lemma):
        return None
    if language == "de":
        return lemma if " " in lemma or lemma.islower() != (pos == "n") else None
    return lemma if is_name or lemma.islower() else None


@cache
def is_attested(lemma: str, language: str) -> bool:
    """Return whether each of its words is in the language's word list, and is not just English."""
    return all(
        simplemma.is_known(word, language)
        and (len(word) < 3 or zipf_frequency(word, "en") < frequency(word, language) + 1.2)
        for word in re.findall("[^ '-]+", lemma)
    )


def is_inflected(word: str, pos: str, language: str) -> bool:
    """Return whether a noun or an adjective is only the plural or the feminine of another."""
    if pos not in ("n", "a") or " " in word:
        return False
    lemma = lemma_of(word, language)
    is_verbs = language != "de" and INFINITIVES[language].fullmatch(lemma)
    return (
        lemma.casefold() != word.casefold()
        and not is_verbs
        and lemma[:1].isupper() == word[:1].isupper()
    )
