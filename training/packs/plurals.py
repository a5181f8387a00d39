"""Regular plurals in French, Italian, German, Dutch and Portuguese. Spanish has its inflector."""

import re

import simplemma
from wordfreq import zipf_frequency

# For each language, endings with what may replace them. The first ending that fits is used, and of
# its plurals the commonest that the language's word list has.
RULES = {
    "fr": [
        ("[sxz]$", [r"\g<0>"]),
        ("(eau|au|eu)$", [r"\1x", r"\1s"]),
        ("al$", ["aux", "als"]),
        ("ail$", ["ails", "aux"]),
        ("ou$", ["ous", "oux"]),
        ("$", ["s"]),
    ],
    "it": [
        ("([^aeo]|ie)$", [r"\1"]),
        ("io$", ["i", "ii"]),
        ("([cg])o$", [r"\1hi", r"\1i"]),
        ("([cg])ia$", [r"\1ie", r"\1e"]),
        ("([cg])a$", [r"\1he"]),
        ("a$", ["e"]),
        ("[eo]$", ["i"]),
    ],
    "pt": [
        ("ão$", ["ões", "ães", "ãos"]),
        ("m$", ["ns"]),
        ("ês$", ["eses"]),
        ("([rz])$", [r"\1es"]),
        ("el$", ["eis", "éis"]),
        ("ol$", ["óis"]),
        ("il$", ["is", "eis"]),
        ("l$", ["is"]),
        ("[sx]$", [r"\g<0>"]),
        ("$", ["s"]),
    ],
    "nl": [
        ("heid$", ["heden"]),
        ("(ie|ee)$", [r"\1s", r"\1ën"]),
        ("[aiouy]$", [r"\g<0>'s", r"\g<0>s"]),
        ("e$", ["es", "en"]),
        (r"(aa|ee|oo|uu)s$", [r"\1zen", r"\1sen"]),
        ("f$", ["ven", "fen", "ffen", "fs"]),
        ("s$", ["zen", "sen", "ssen"]),
        ("([^aeiou])$", [r"\1en", r"\1\1en", r"\1s"]),
    ],
}
PREPOSITIONS = re.compile(r"(?:d[aeiou]\w{0,3}|à|a|au|aux|en|em|para|per|pour|in|van|voor)\b|d'")


def plural(noun: str, gender: str, language: str) -> str | None:
    """Return a noun's plural, or None where it cannot be known."""
    head, _, rest = noun.partition(" ")
    if language == "es" or not head.isalpha():
        return None
    if rest:  # only a head that a preposition follows is all that changes
        found = plural(head, gender, language) if PREPOSITIONS.match(rest) else None
        return found and f"{found} {rest}"
    if language == "de":
        return _german(noun, gender)
    pattern, endings = next(
        rule for rule in [*RULES[language], ("$", [])] if re.search(rule[0], noun)
    )
    guesses = [re.sub(pattern, ending, noun, count=1) for ending in endings]
    if language == "it" and gender == "m" and noun.endswith("a"):
        guesses = [
            re.sub("([cg])a$", r"\1hi", noun).removesuffix("a") + "i" * (noun[-2] not in "cg")
        ]
    if language == "nl":  # a long vowel is written once in an open syllable
        guesses = [re.sub(r"([aeou])\1(?=[^aeiou]en$)", r"\1", guess) for guess in guesses]
    known = [guess for guess in guesses if simplemma.is_known(guess, language)]
    if len(guesses) == 1 and (known or language != "it"):
        return guesses[0]
    own = [guess for guess in known if simplemma.lemmatize(guess, language) == noun]
    return max(own or known, key=lambda guess: zipf_frequency(guess, language), default=None)


def _german(noun: str, gender: str) -> str | None:
    """dictionary/README.md states this rule, and entries give the plurals that break it."""
    if gender == "f":
        ending = "nen" if noun.endswith("in") else "n" if noun.endswith(("e", "el", "er")) else "en"
    elif noun.endswith(("er", "el", "en", "lein")):
        ending = ""
    else:
        ending = "n" if noun.endswith("e") else "se" if noun.endswith("nis") else "e"
    guess = noun + ending
    is_sure = (gender == "f" and not noun.endswith(("a", "t", "s"))) or noun.endswith(
        ("heit", "keit", "schaft", "er")
    )
    return guess if is_sure or simplemma.is_known(guess, "de") else None
