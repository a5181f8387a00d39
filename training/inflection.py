"""The inflected forms of English headwords."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

import lemminflect

from training import wordnet

UNIVERSAL_TAG = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}


@cache
def inflections(lemma: str, pos: str) -> dict[str, tuple[str, ...]]:
    """Penn tag to forms. A verb phrase inflects its first word, a noun phrase its last."""
    if " " in lemma:
        if pos not in ("n", "v"):
            return {}
        words = lemma.split()
        at = 0 if pos == "v" else len(words) - 1
        return {
            tag: tuple(" ".join([*words[:at], form, *words[at + 1 :]]) for form in forms)
            for tag, forms in inflections(words[at], pos).items()
        }
    if not (pos and lemma):
        return {}
    tag = UNIVERSAL_TAG[pos]
    known: dict[str, tuple[str, ...]] = lemminflect.getAllInflections(lemma, tag)
    return known or _regular(lemma, pos)


def _regular(lemma: str, pos: str) -> dict[str, tuple[str, ...]]:
    if lemma.endswith(("s", "x", "z", "ch", "sh")):
        with_s = lemma + "es"
    elif lemma.endswith("y") and not lemma.endswith(("ay", "ey", "oy", "uy")):
        with_s = lemma[:-1] + "ies"
    else:
        with_s = lemma + "s"
    if pos == "n":
        return {"NN": (lemma,), "NNS": (with_s,)}
    if pos == "v":
        stem = lemma.removesuffix("e")
        past = with_s[:-1] + "d" if with_s.endswith("ies") else stem + "ed"
        return {"VB": (lemma,), "VBZ": (with_s,), "VBD": (past,), "VBG": (stem + "ing",)}
    return {}


def forms_index(headwords: Iterable[tuple[str, str]]) -> dict[str, list[tuple[str, str]]]:
    """Each lower-case form, with the headwords that it can be a form of."""
    known = set(headwords)
    index: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for lemma, pos in known:
        index[lemma.lower()].add((lemma, pos))
        for forms in inflections(lemma.lower(), pos).values():
            for form in forms:
                index[form].add((lemma, pos))
    for (form, pos), lemmas in wordnet.load().irregular.items():
        index[form].update((lemma, pos) for lemma in lemmas if (lemma, pos) in known)
    return {form: sorted(found) for form, found in sorted(index.items()) if found}
