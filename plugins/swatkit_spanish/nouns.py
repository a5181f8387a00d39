"""The rules for nouns. Each gives None where the spelling does not settle the matter."""

import re

from swatkit.text import fold_accents

FEMININE = re.compile(r".*(?:[csx]ión|[dt]ad|tud|umbre|triz|itis|..ez|(?<!m)a)")
MASCULINE = re.compile(r".*(?:o|or|aje|[^iz]ón|ín|án|én|ús|ete)")
# People and things of either gender, and compounds such as "guardameta".
EITHER = re.compile(
    r".*(?:[ai]sta|cida|(?:cra|[óo]pa|[ae]u|[io])ta|[uo]pa|cola|iatra|arca|e?nte)|(?:guarda|porta|para).+"
)
SHIFTED = {"carácter": "caracteres", "régimen": "regímenes", "espécimen": "especímenes"}
SYLLABLE = re.compile(r"[iuü]?[aeoáéó](?:[iuy](?![aeoáéó]))?|[iuü]?[íú]|[iuü]+")


def gender_by_ending(noun: str) -> str | None:
    """The gender that the noun's ending suggests: "m", "f" or None."""
    if EITHER.fullmatch(noun):
        return None
    return "f" if FEMININE.fullmatch(noun) else "m" if MASCULINE.fullmatch(noun) else None


def plural(word: str) -> str | None:
    """The plural of a noun or an adjective, or None if the rules do not settle it."""
    if word in SHIFTED:
        return SHIFTED[word]
    if word[-1] in "aeiouáéó":
        return word + "s"
    nuclei = list(SYLLABLE.finditer(word))
    if not nuclei or re.search("[kw]|sh|oo|[^aeiouáéíóú][^aeiouáéíóú]$", word):
        return None  # a loan
    is_marked = [bool(re.search("[áéíóú]", nucleus[0])) for nucleus in nuclei]
    last = nuclei[-1].start()
    if is_marked[-1]:
        if re.search("[aeo][íú].$", word):  # "país" and "raíz" keep their accent
            return re.sub("z$", "c", word) + "es"
        return word[:last] + fold_accents(word[last:]) + "es" if word[-1] in "ns" else None
    if word[-1] in "sx":
        return word + "es" if len(nuclei) == 1 else word
    if word[-1] == "n" and len(nuclei) > 1:
        if any(is_marked) or not word.endswith("en"):
            return None
        stressed = nuclei[-2]  # it gains an accent: "joven", "jóvenes"
        accented = re.sub(
            "[aeo]|[iu]$", lambda v: "áéíóú"["aeiou".index(v[0])], stressed[0], count=1
        )
        return word[: stressed.start()] + accented + word[stressed.end() :] + "es"
    if word[-1] in "lnrdzj" or (word[-1] == "y" and len(nuclei) == 1):
        return None if any(is_marked[:-2]) else re.sub("z$", "c", word) + "es"
    return None
