"""Compile one language's pack: its words from dictionary/, and then its tail."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from functools import cache

from swatkit import Gender
from swatkit_lexicon.english.tables import English
from swatkit_lexicon.packs.compiling import compile_pack
from swatkit_lexicon.packs.layout import CLOSED, SUFFIX, About, Link, Term, headword_key
from swatkit_lexicon.packs.reading import Pack
from swatkit_lexicon.storage import DATA
from training.dictionary.notation import REGIONS
from training.packs import written
from training.packs.plurals import plural
from training.packs.words import frequency, lemma_of

GENDERS: dict[str, Gender] = {
    **{"m": "m", "mpl": "m", "f": "f", "fpl": "f", "n": "n", "het": "n"},
    **{"mf": "c", "de": "c"},
}
GOVERNED = frozenset("a à de di da en em com con por para per sur avec".split())  # by a verb
NO_WORD = "-"  # the language has none for the meaning
LENT = 3.0  # the strength that a meaning's words have in all, in a sense that it alone covers
LEAST_BACKWARDS = 2.7  # the Zipf frequency below which a tail word is not looked up backwards
COARSE = frozenset({"vulgar", "offensive"})


def build(language: str, has_new_tail: bool = False) -> None:
    """Without `has_new_tail`, the tail is taken from the pack as it is, so no source is needed."""
    path = DATA / f"{language}{SUFFIX}"
    links = list(_written_links(language))
    if has_new_tail:
        links += _tail_links(language, links)
    else:
        with closing(Pack(path)) as pack:
            links += _kept_links(pack)
    about = About("en", language, "language", _regions(language), written.digests())
    print(f"{path.name}: {compile_pack(path, about, links).size:,} pairs")


def _regions(language: str) -> dict[str, list[str]]:
    regions = {label: [label] for label in sorted(REGIONS[language] - {"LatAm"})}
    if language == "es":
        regions = {name: own + ["LatAm"] * (name != "ES") for name, own in regions.items()}
        regions["419"] = ["LatAm"]
    return regions


def _written_links(language: str) -> Iterator[Link]:
    listed = [each for use in written.uses() for each in use.meaning.translations.get(language, ())]
    # An irregular plural need be given only once.
    irregular = {(each.word, each.gender): each.plural for each in listed if each.plural}

    @cache
    def term(word: str, gender: str, labels: tuple[str, ...], is_name: bool) -> Term:
        its_plural = irregular.get((word, gender))
        if gender.endswith("pl"):
            its_plural = word
        elif gender and not (its_plural or is_name):
            its_plural = plural(word, gender, language)
        return Term(
            word, GENDERS.get(gender), labels, its_plural, round(frequency(word, language), 1)
        )

    for use in written.uses():
        own = [each for each in use.meaning.translations.get(language, ()) if each.word != NO_WORD]
        total = sum(each.weight for each in own)
        terms = [
            term(each.word, each.gender, each.labels, use.meaning.pos == "name") for each in own
        ]
        for each, found in zip(own, terms, strict=True):
            yield Link(
                use.id,
                _plainest(found, terms, use.pos, language),
                each.weight / total,
                use.headword.lemma,
            )


def _plainest(term: Term, others: list[Term], pos: str, language: str) -> Term:
    """One meaning's "pruebas" and "prueba" are one word, as are "depender de" and "depender"."""
    for other in others:
        is_plural = (
            term.plural == term.text != other.text and lemma_of(term.text, language) == other.text
        )
        bare, _, last = term.text.rpartition(" ")
        if is_plural or (pos == "v" and bare == other.text and last in GOVERNED):
            return other
    return term


def _tail_links(language: str, own: list[Link]) -> Iterator[Link]:
    from training import wordnet
    from training.packs import tail

    synsets = wordnet.load().synsets
    by_synset = defaultdict(
        Counter, {n: Counter(w) for n, w in tail.load()[language].by_synset.items()}
    )
    by_meaning: dict[str, list[Link]] = defaultdict(list)
    known: dict[str, list[Term]] = defaultdict(list)
    for link in own:
        by_meaning[link.key].append(link)
        known[link.term.text].append(link.term)
    # Our own words serve a sense's other headwords too.
    for use in written.uses():
        for rank, sense in enumerate(use.senses, 1):
            for link in by_meaning[use.id]:
                by_synset[sense][link.term.text] += (
                    LENT * link.weight**0.7 / (rank * len(use.senses)) ** 0.5
                )

    def term(word: str, pos: str, is_coarse: bool) -> Term | None:
        """With what the dictionary always says of the word. An insult needs a sense that is one."""
        terms = known.get(word, [])
        labels = (
            tuple(x for x in terms[0].labels if all(x in t.labels for t in terms)) if terms else ()
        )
        if is_coarse and not terms:
            labels = ("offensive",)
        if not (is_coarse or COARSE.isdisjoint(labels)):
            return None
        nouns = [each for each in terms if each.gender and pos == "n"]
        if nouns and len({each.gender for each in nouns}) == 1:
            return nouns[0]._replace(labels=labels)
        return Term(word, None, labels, None, round(frequency(word, language), 1))

    with English() as english:
        wanted = english.every_synset()
    for number, words in by_synset.items():
        for word, strength in words.most_common(tail.MOST_WORDS + 1) if number in wanted else ():
            if found := term(word, synsets[number].pos, synsets[number].is_coarse):
                yield Link(f"#{number}", found, strength)
    has_own = {(use.headword.lemma, use.pos) for use in written.uses()}
    for (lemma, pos), strengths in tail.load()[language].by_headword.items():
        for word, weight in () if (lemma, pos) in has_own else strengths.items():
            if found := term(word, pos, False):
                is_common = frequency(word, language) >= LEAST_BACKWARDS
                yield Link(
                    headword_key(lemma, pos or CLOSED),
                    found,
                    weight,
                    lemma if is_common else None,
                )


def _kept_links(pack: Pack) -> Iterator[Link]:
    for key, links in pack.entries_from("").items():
        lemma, _, pos = key.rpartition(".")
        if key.startswith("#") or (pos in (*"nvar", CLOSED) and "." not in lemma):
            for term, weight in links:
                is_common = lemma and (term.frequency or 0) >= LEAST_BACKWARDS
                yield Link(key, term, weight, lemma if is_common else None)
