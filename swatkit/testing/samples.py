"""The requests with which a contract is checked, for each kind of component."""

from collections.abc import Sequence
from typing import Any

from swatkit.model.values import (
    Analysis,
    Bitext,
    Choice,
    Gap,
    Message,
    Passage,
    Reading,
    Slot,
    Word,
)

# A marked sentence, its lemma and part of speech, some substitutes, and a translation.
CASES = (
    ("The [dog] sleeps.", "dog", "n", ("perro", "can"), "El perro duerme."),
    (
        "We sold the old [houses].",
        "house",
        "n",
        ("casa", "hogar", "piso"),
        "Vendimos las casas viejas.",
    ),
    (
        "🙂 They [run] to the café & back.",
        "run",
        "v",
        ("correr", "ir"),
        "🙂 Corren al café y vuelven.",
    ),
    ("It is a very [big] car.", "big", "a", ("grande", "enorme"), "Es un coche muy grande."),
    ("A [blorft] hums.", "blorft", "n", ("chisme",), "Zumba."),
)


def _passage(marked: str) -> Passage:
    return Passage(
        marked.replace("[", "").replace("]", ""), marked.index("["), marked.index("]") - 1
    )


def sample_requests(kind: str) -> Sequence[Any]:
    """Requests to try on a component of this kind."""
    samples = []
    for marked, lemma, pos, candidates, translation in CASES:
        passage, reading = _passage(marked), Reading(lemma, pos)
        analysis = Analysis(passage, readings=(reading,))
        before, after = (tuple(x.lower().split()) for x in (passage.before, passage.after))
        requests = {
            "analysers": analysis,
            "dictionaries": Word(lemma, pos, "en", "es"),
            "thesauri": Word(lemma, pos),
            "stemmers": Word(lemma, pos),
            "lemmatisers": Word(passage.word, pos),
            "ngrams": Gap(before, after, (passage.word, "thing"), "en"),
            "translators": Message(passage.text, "en", "es", (passage.start, passage.end)),
            "aligners": Bitext(passage, translation, "es"),
            "rankers": Choice(analysis, reading, candidates, "es"),
            "inflectors": Slot(candidates, pos, "plural" if pos == "n" else "gerund", "es"),
        }
        samples.append(requests[kind])
    others: dict[str, list[Any]] = {
        "dictionaries": [Word("perro", None, "es", "en")],
        "lemmatisers": [Word("perros", None, "es"), Word("corren", None, "es")],
        "ngrams": [Gap(("el",), ("duerme",), ("perro", "gran perro"), "es")],
    }
    return [*samples, *others.get(kind, ())]
