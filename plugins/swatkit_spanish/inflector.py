"""Put lemmas, and the phrases that they head, into a slot's form."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from swatkit import Form, Limits, Slot
from swatkit_spanish import nouns, verbs

# A line for each of m, f and ? (nouns whose ending misleads or says nothing), and a (adjectives).
WORDS = Path(__file__).with_name("data") / "words-v1.txt"
PREPOSITIONS = frozenset("a al con de del en para por sin sobre".split())


class Inflector:
    """Spanish nouns' number and gender, and verbs' gerund and participle."""

    limits = Limits(batch_size=256, inline=True)
    version = "1"

    def __init__(self) -> None:
        lines = (line.split() for line in WORDS.read_text(encoding="utf-8").splitlines())
        listed = {label: words for label, *words in lines}
        self._adjectives = frozenset(listed.pop("a"))
        self._genders = {word: label for label, words in listed.items() for word in words}
        self._form = lru_cache(2**15)(self._find)

    def inflect_batch(self, slots: Sequence[Slot]) -> list[list[Form] | None]:
        """For each slot, a form of each of its lemmas; None if the slot is not Spanish."""
        return [
            [self._form(lemma, slot.pos, slot.inflection) for lemma in slot.lemmas]
            if slot.to == "es"
            else None
            for slot in slots
        ]

    def _find(self, lemma: str, pos: str, inflection: str | None) -> Form:
        head, *rest = lemma.split() or [""]
        if not (head.isalpha() and head.islower()):
            return Form(lemma)
        if pos == "v":
            verb = verbs.gerund(head) if inflection == "gerund" else verbs.participle(head)
            return Form(" ".join([verb, *rest]) if verb and inflection else lemma)
        # What follows the noun either hangs on a preposition, or agrees with it.
        agreeing = [] if not rest or rest[0] in PREPOSITIONS else rest
        if pos != "n" or head in PREPOSITIONS or not self._adjectives.issuperset(agreeing):
            return Form(lemma)
        gender = self._genders.get(head) or nouns.gender_by_ending(head)
        plurals = list(map(nouns.plural, [head, *agreeing]))
        if inflection and None not in plurals:
            lemma = " ".join([*filter(None, plurals), *rest[len(agreeing) :]])
        return Form(lemma, "m" if gender == "m" else "f" if gender == "f" else None)
