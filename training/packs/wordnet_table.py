"""Write wordnet.sqlite: the English words that dictionary/ may lack, and the thesaurus."""

import sqlite3
from array import array
from collections import Counter, defaultdict

from nltk.stem import LancasterStemmer
from wordfreq import zipf_frequency

from swatkit.files import replacing
from swatkit_lexicon.english import layout
from swatkit_lexicon.storage import new_database, packed
from training import corpora, inflection, wordnet
from training.packs import tail

LEAST_NAME = 2.8  # Zipf frequencies
LEAST_EXTRA = 1.5
Headwords = dict[tuple[str, str], list[wordnet.Sense]]


def build() -> None:
    """Compile WordNet's headwords, and the common ones that only WikDict has."""
    inventory = wordnet.load()
    headwords: Headwords = {}
    for (lemma, pos), listed in inventory.headwords.items():
        senses = [sense for sense in listed if not inventory.synsets[sense.synset].is_person]
        is_common = lemma.islower() or zipf_frequency(lemma, "en") - lemma.count(" ") >= LEAST_NAME
        if senses and lemma[0].isalpha() and is_common:
            headwords[lemma, pos] = senses
    for lemma, pos in tail.load()["es"].by_headword:
        if lemma.isalpha() and lemma.islower() and zipf_frequency(lemma, "en") >= LEAST_EXTRA:
            headwords.setdefault((lemma, pos), [])
    with (
        replacing(layout.WORDNET) as path,
        new_database(path, layout.FORMAT, layout.WORDNET_SCHEMA) as database,
    ):
        for headword, senses in headwords.items():
            synsets = array("I", [sense.synset for sense in senses]).tobytes()
            priors = bytes(map(packed, wordnet.sense_prior(senses)))
            numbers = bytes(sense.number for sense in senses)
            database.execute(
                "INSERT INTO headwords VALUES (?, ?, ?, ?, ?)",
                (*headword, synsets, priors, numbers),
            )
        _write_synsets(database, headwords)
        _write_families(database, _write_forms(database, headwords))


def _write_synsets(database: sqlite3.Connection, headwords: Headwords) -> None:
    synsets = wordnet.load().synsets

    def common(lemmas: list[str]) -> list[str]:
        return [lemma for lemma in dict.fromkeys(lemmas) if (lemma, synset.pos) in headwords]

    for number in sorted({sense.synset for senses in headwords.values() for sense in senses}):
        synset = synsets[number]
        near = [*synset.related["broader"], *synset.related["alike"][:12]]
        lemmas = common(synset.lemmas)
        related = common([lemma for other in near for lemma in synsets[other].lemmas[:2]])
        if not any(zipf_frequency(lemma, "en") > 2.5 for lemma in lemmas if " " not in lemma):
            related = related[: synset.pos == "v"]
        if lemmas[1:] or related:
            row = number, "|".join(lemmas), "|".join(related)
            database.execute("INSERT INTO synsets VALUES (?, ?, ?)", row)


def _write_forms(database: sqlite3.Connection, headwords: Headwords) -> list[str]:
    """A form that is just its one headword needs no row. Nor does one that nobody has written."""
    seen = Counter(
        (sentence.text[token.start : token.end].lower(), token.lemma, token.word_class)
        for sentence in corpora.semcor()
        for token in sentence.tokens
    )
    index = inflection.forms_index(headword for headword in headwords if " " not in headword[0])
    for form, own in index.items():
        is_plain = len(own) == 1 and own[0][0] == form
        is_base = any(lemma.lower() == form for lemma, _ in own)
        for lemma, pos in own if not is_plain and (is_base or zipf_frequency(form, "en")) else ():
            counted = sum(sense.count + 1 for sense in headwords[lemma, pos])
            usage = 0.3 + 0.05 * counted + seen[form, lemma, pos]
            row = form, "" if lemma == form else lemma, pos, round(10 * usage)
            database.execute("INSERT INTO forms VALUES (?, ?, ?, ?)", row)
    return list(index)


def _write_families(database: sqlite3.Connection, forms: list[str]) -> None:
    stemmer = LancasterStemmer()
    families = defaultdict(list)
    for form in forms:
        if form.isalpha() and zipf_frequency(form, "en") >= 2:
            families[stemmer.stem(form)].append(form)
    rows = [(stem, form) for stem, its in families.items() if its[1:] for form in its]
    database.executemany("INSERT INTO stems VALUES (?, ?)", sorted(rows))
