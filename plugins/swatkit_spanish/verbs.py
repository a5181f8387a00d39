"""The rules for verbs. Each gives None for what is not an infinitive."""

import re

GERUNDS = {"ir": "yendo", "poder": "pudiendo", "erguir": "irguiendo"}
KEEPS_ITS_E = re.compile(r".*(?:ergir|cernir|gredir|hendir)")
# By ending; the longest that fits wins.
PARTICIPLES = {
    "abrir": "abierto",
    "cubrir": "cubierto",
    "scribir": "scrito",
    "morir": "muerto",
    "poner": "puesto",
    "olver": "uelto",
    "hacer": "hecho",
    "facer": "fecho",
    "decir": "dicho",
    "bendecir": "bendecido",
    "maldecir": "maldecido",
    "romper": "roto",
    "corromper": "corrompido",
    "freír": "frito",
    "imprimir": "impreso",
    "proveer": "provisto",
    "pudrir": "podrido",
    "prever": "previsto",
    "entrever": "entrevisto",
}


def gerund(verb: str) -> str | None:
    """A reflexive has none here: its pronoun depends on the subject."""
    stem, ending = verb[:-2], verb[-2:]
    if verb in GERUNDS or ending == "ar":
        return GERUNDS.get(verb, stem + "ando")
    if ending not in ("er", "ir", "ír"):
        return None
    if verb.endswith("eír"):
        stem = stem[:-1]
    elif ending == "ir" and not KEEPS_ITS_E.fullmatch(verb):
        stem = re.sub(r"e(?=[^aeiou]+(?:(?<=[gq])u)?$)", "i", stem)
        stem = re.sub(r"(?<=d)orm$|(?<=m)or$", lambda found: "u" + found[0][1:], stem)
    if stem.endswith(("ñ", "ll")):
        return stem + "endo"
    if re.search(r"[aeoü]$|(?<![gq])u$", stem):
        return stem.replace("ü", "u") + "yendo"
    return stem + "iendo"


def participle(verb: str) -> str | None:
    """In the masculine singular, as after "haber"."""
    verb = re.sub("(?<=r)se$", "", verb)
    stem, ending = verb[:-2], verb[-2:]
    if verb == "ver":
        return "visto"
    if irregular := max(filter(verb.endswith, PARTICIPLES), key=len, default=None):
        return verb.removesuffix(irregular) + PARTICIPLES[irregular]
    if ending in ("er", "ir", "ír"):
        return stem + ("ído" if stem.endswith(("a", "e", "o")) else "ido")
    return stem + "ado" if ending == "ar" else None
