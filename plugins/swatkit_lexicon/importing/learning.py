"""Learn translations, and how often each is chosen, from parallel text."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

import simplemma

from swatkit.text import TOKEN, normalise
from swatkit_lexicon.importing import aligning
from swatkit_lexicon.importing.knowledge import Knowledge
from swatkit_lexicon.importing.readers.source import Request, Segment
from swatkit_lexicon.packs.layout import Link, Term, headword_key

LONGEST_SEGMENT = 200  # words
ALIGNED = 2.0  # how far translators' own choices are trusted, beside a dictionary's first word
LONGEST_WORD = 100  # characters
LEAST_SHARE = 0.03
DOUBT = 1.5  # uses added to each word's total, so that one example proves little


def learnt(segments: Iterable[Segment], known: Knowledge, request: Request) -> Iterator[Link]:
    """Yield each English word's translations, weighted by how often they are aligned with it."""
    english, theirs = aligning.Side(), aligning.Side()
    forms: dict[str, int] = {}
    written = array("i")  # the form of each word on their side
    english_lemma, their_lemma = _Lemmatiser("en"), _Lemmatiser(known.to)
    for segment in segments:
        one, other = (
            [w for w in TOKEN.findall(normalise(s)) if w[0].isalpha() and len(w) <= LONGEST_WORD]
            for s in segment
        )
        if not (0 < len(one) <= LONGEST_SEGMENT and 0 < len(other) <= LONGEST_SEGMENT):
            request.skip(f"a segment with no words, or with over {LONGEST_SEGMENT}", None)
            continue
        english.add(list(map(english_lemma.of, one)))
        theirs.add(list(map(their_lemma.of, other)))
        written.extend(forms.setdefault(form, len(forms)) for form in other)
    if not written:
        return
    ones, spellings = list(english.numbers), list(forms)
    dictionary = {word: known.translations(word) for word in ones}
    linked: Counter[tuple[int, int]] = Counter()
    for i, j in aligning.links(english, theirs, dictionary):
        at = map(english.words.__getitem__, i.tolist()), map(written.__getitem__, j.tolist())
        linked.update(zip(*at, strict=True))
    counts: dict[str, Counter[str]] = {}
    for (number, form), count in linked.items():
        lemma, listed = their_lemma.of(spellings[form]), dictionary[ones[number]]
        # Out of context, the noun "cuenta" is taken for a form of the verb "contar".
        plain = spellings[form].lower()
        if plain in listed or (lemma not in listed and plain in known.lemmas):
            lemma = plain
        counts.setdefault(ones[number], Counter())[lemma] += count
    for word, own in counts.items():
        total = own.total() + DOUBT
        for lemma, count in own.items():
            if (count > 1 or lemma in dictionary[word]) and count >= LEAST_SHARE * total:
                for pos in known.parts_of_speech(word, lemma):
                    yield Link(headword_key(word, pos), Term(lemma), ALIGNED * count / total, word)


class _Lemmatiser:
    def __init__(self, language: str) -> None:
        self._language = language
        self.of = cache(self._find)

    def _find(self, form: str) -> str:
        # In German, the capital tells a noun from a verb.
        form = form if self._language == "de" else form.lower()
        try:
            lemma = simplemma.lemmatize(form, self._language)
        except ValueError:  # a language that it lacks
            return form
        return lemma if self._language == "de" else lemma.lower()
