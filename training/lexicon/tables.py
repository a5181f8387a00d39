"""Write the shipped lexicon: one SQLite file for English, and one for English to Spanish."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager

import numpy as np
from nltk.stem import LancasterStemmer
from wordfreq import zipf_frequency

from swatkit.files import replacing
from swatkit.text import rough_stem, tokens
from swatkit_lexicon import storage
from swatkit_lexicon.phrases import PARTICLES
from training import corpora, inflection, sample, wordnet
from training.choices import sense_prior
from training.lexicon import spanish
from training.lexicon.entries import Candidates, Compiler
from training.lexicon.links import Headword
from training.paths import shipped

LEAST_SHARE = 0.004  # of a sense, below which a translation is not stored for it
Entries = dict[Headword, Candidates]


def build() -> None:
    compiler = Compiler()
    entries = {
        headword: found
        for headword in compiler.headwords
        if _is_wanted(headword) and (found := compiler.candidates(headword))
    }
    with database_for("en-es.sqlite", storage.BILINGUAL_SCHEMA) as database:
        _write_translations(database, entries, compiler)
    with database_for("en.sqlite", storage.ENGLISH_SCHEMA) as database:
        _write_headwords(database, entries)
        _write_synsets(database, entries)
        _write_families(database, _write_forms(database, entries))
    print(f"{len(entries)} headwords, {sum(len(e.lemmas) for e in entries.values())} translations")


def _is_wanted(headword: Headword) -> bool:
    """Everything but rare proper names, and surnames that WikDict translates as common words."""
    lemma, _ = headword
    known = wordnet.load().headwords
    if not lemma[0].isalpha() or lemma == lemma.lower():
        return lemma[0].isalpha()
    if headword not in known and any((lemma.lower(), its_pos) in known for its_pos in "nvar"):
        return False
    return bool(zipf_frequency(lemma, "en") - lemma.count(" ") >= 2.8)


@contextmanager
def database_for(name: str, schema: str) -> Iterator[sqlite3.Connection]:
    with (
        replacing(shipped("swatkit_lexicon", name)) as path,
        closing(sqlite3.connect(path)) as database,
    ):
        database.executescript(f"PRAGMA user_version = {storage.FORMAT};{schema}")
        yield database
        database.commit()
        database.execute("VACUUM")


def _write_translations(database: sqlite3.Connection, entries: Entries, compiler: Compiler) -> None:
    uses = Counter(lemma for found in entries.values() for lemma in found.lemmas)
    lemmas = sorted(uses, key=lambda lemma: (uses[lemma] < 4, lemma))
    numbers = {lemma: number for number, lemma in enumerate(lemmas)}
    frequencies = bytes(round(spanish.frequency(lemma) * 10) for lemma in lemmas)
    database.execute("INSERT INTO vocabulary VALUES (?, ?)", ("\n".join(lemmas), frequencies))
    for (english, pos), found in entries.items():
        signals = [found.signals[name] * storage.SIGNAL_STEPS for name in storage.SIGNALS]
        columns = [storage.packed(found.weights), found.is_direct, *np.round(signals)]
        by_sense = np.where(found.by_sense > LEAST_SHARE, storage.packed(found.by_sense), 255)
        database.execute(
            "INSERT INTO entries VALUES (?, ?, ?, ?, ?)",
            (
                english,
                pos,
                np.array([numbers[lemma] for lemma in found.lemmas], "<u4").tobytes(),
                np.clip(columns, 0, 255).astype(np.uint8).tobytes(),
                by_sense.astype(np.uint8).tobytes() if len(found.senses) > 1 else None,
            ),
        )
    for lemma, shares in sorted(compiler.backwards.items()):
        if " " not in lemma and lemma.islower() and spanish.frequency(lemma) >= 2.7:
            best = sorted(shares, key=shares.__getitem__, reverse=True)[:6]
            english_words = dict.fromkeys(word for word, pos in best if shares[word, pos] > 0.02)
            database.execute("INSERT INTO reverse VALUES (?, ?)", (lemma, "|".join(english_words)))


def _write_headwords(database: sqlite3.Connection, entries: Entries) -> None:
    inventory = wordnet.load()
    odds = _phrase_odds(entries)
    for headword, found in entries.items():
        senses = inventory.headwords.get(headword, [])
        database.execute(
            "INSERT INTO headwords VALUES (?, ?, ?, ?, ?, ?)",
            (
                *headword,
                np.array([sense.synset for sense in senses], "<u4").tobytes(),
                storage.packed(np.array(sense_prior(senses))).tobytes() if senses[1:] else None,
                odds.get(headword),
                _transparent(headword, found, entries),
            ),
        )


def _phrase_odds(entries: Entries) -> dict[Headword, int]:
    """In tenths: the odds that a phrase's words, side by side, are the phrase, as SemCor has it."""
    phrases = {headword for headword in entries if " " in headword[0]}
    forms = inflection.forms_index(phrases)
    tagged: Counter[Headword] = Counter()
    literal: Counter[Headword] = Counter()
    for sentence in corpora.semcor():
        words = [sentence.text[token.start : token.end].lower() for token in sentence.tokens]
        for at, token in enumerate(sentence.tokens):
            for size in (2, 3, 4) if token.sense or token.word_class == "other" else ():
                for phrase in forms.get(" ".join(words[at : at + size]), ()):
                    if phrase[0].count(" ") == size - 1 and phrase in wordnet.load().headwords:
                        (tagged if token.lemma == phrase[0] else literal)[phrase] += 1
    odds = {}
    for phrase in phrases:
        lemma, pos = phrase
        rest = lemma.split()[1:]
        usual = (
            2.0 if pos == "v" and rest[0] in PARTICLES else 4.0 if rest[1:] or pos == "n" else 0.7
        )
        if phrase not in wordnet.load().headwords and pos != "n":
            usual /= 2  # it has no senses, so no sentence can speak against it
        share = (tagged[phrase] + 2 * usual / (1 + usual)) / (tagged[phrase] + literal[phrase] + 2)
        odds[phrase] = round(np.clip(10 * share / (1 - share), 1, 120))
    return odds


def _transparent(headword: Headword, found: Candidates, entries: Entries) -> int | None:
    """A bit for each word of a noun phrase that keeps its meaning: it is in the phrase's
    definition or names its kind, or its own translation shows in the phrase's."""
    lemma, pos = headword
    if pos != "n" or " " not in lemma:
        return None
    stems = {rough_stem(part) for translation in found.lemmas[:2] for part in translation.split()}
    synsets = wordnet.load().synsets
    described = {
        word
        for sense in found.senses[:1]
        for text in [
            synsets[sense].gloss,
            *(w for b in synsets[sense].related["broader"] for w in synsets[b].lemmas),
        ]
        for word in tokens(text)
    }
    bits = 0
    for at, word in enumerate(lemma.lower().split()):
        own = [t for p in "na" if (word, p) in entries for t in entries[word, p].lemmas[:15]]
        bits |= (
            word in described or any(rough_stem(t) in stems for t in own if " " not in t)
        ) << at
    return bits


def _write_synsets(database: sqlite3.Connection, entries: Entries) -> None:
    synsets = wordnet.load().synsets

    def common(lemmas: list[str]) -> list[str]:
        return [lemma for lemma in dict.fromkeys(lemmas) if (lemma, synset.pos) in entries]

    for number in sorted({number for found in entries.values() for number in found.senses}):
        synset = synsets[number]
        near = [*synset.related["broader"], *synset.related["alike"][:12]]
        lemmas = common(synset.lemmas)
        related = common([lemma for other in near for lemma in synsets[other].lemmas[:2]])
        if not any(zipf_frequency(lemma, "en") > 2.5 for lemma in lemmas if " " not in lemma):
            related = related[: synset.pos == "v"]
        if lemmas[1:] or related:
            row = number, "|".join(lemmas), "|".join(related)
            database.execute("INSERT INTO synsets VALUES (?, ?, ?)", row)


def _write_forms(database: sqlite3.Connection, entries: Entries) -> list[str]:
    """A form that is just its one headword needs no row. Nor does one that nobody has written."""
    inventory = wordnet.load()
    seen = Counter(
        (sentence.text[token.start : token.end].lower(), token.lemma, token.word_class)
        for sentence in sample.load()
        for token in sentence.tokens
        if sentence.source == "semcor"
    )
    index = inflection.forms_index(headword for headword in entries if " " not in headword[0])
    for form, headwords in index.items():
        is_plain = len(headwords) == 1 and headwords[0][0] == form
        is_base = any(lemma.lower() == form for lemma, _ in headwords)
        for lemma, pos in (
            headwords if not is_plain and (is_base or zipf_frequency(form, "en")) else ()
        ):
            senses = inventory.headwords.get((lemma, pos), [])
            usage = 0.3 + 0.05 * sum(sense.count + 1 for sense in senses) + seen[form, lemma, pos]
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
