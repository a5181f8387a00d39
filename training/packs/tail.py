"""The words that open dictionaries give for each WordNet sense: a pack's tail.

They serve the headwords that dictionary/ lacks, and follow its own words as alternatives.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import islice

import msgspec
from rapidfuzz.distance import Indel
from wordfreq import zipf_frequency

from swatkit.text import fold_accents
from swatkit_lexicon.dictd import freedict
from training import wordnet
from training.packs import omw
from training.packs.words import CODES, frequency, is_attested, is_inflected, tidy
from training.paths import BUILD, CORPORA, DEBIAN
from training.sources import BETWEEN_OTHERS

TAILS = BUILD / "tails.msgpack"
# How far each wordnet is trusted. The French one was made by machine.
OWN = {
    "es": {"mcr": 0.5},
    "fr": {"fra": 0.35},
    "it": {"ita": 0.7, "iwn": 0.5},
    "de": {},
    "nl": {"nld": 0.6},
    "pt": {"por": 0.6},
}
EXTENDED = {"wikt": 0.9, "cldr": 0.5}
MULTIWORDNET = 0.4
PIVOTED = 0.9  # the most that one other language's words can lend, through a dictionary
RELATED = 0.15  # what a sense with no words takes from a similar or broader one
VOUCHED = 1.2  # the strength at which a word needs no word list to vouch for it
LEAST, MOST_WORDS = 0.08, 6
GENERALITY = 0.4
LEAST_HEADWORD = 1.5  # a Zipf frequency
COGNATE, LEAST_LIKENESS = 1.5, 0.55
RESPELT = {"ph": "f", "y": "i", "k": "c", "h": ""}
LANGUAGES = {code: language for language, code in CODES.items()}
Strengths = dict[str, float]
BySynset = dict[int, Strengths]
Bridge = dict[tuple[str, str], Strengths]  # a word and its part of speech, to its translations


class Tail(msgspec.Struct):
    """One language's words: by sense, and for an English headword in whatever sense."""

    by_synset: BySynset
    by_headword: Bridge


@cache
def load() -> dict[str, Tail]:
    """Return what `build` gathered, by language."""
    return msgspec.msgpack.decode(TAILS.read_bytes(), type=dict[str, Tail])


def build() -> None:
    """Gather every language's tail."""
    listed = {language: _listed(language) for language in CODES}
    tails = {}
    for language in CODES:
        found: BySynset = defaultdict(lambda: defaultdict(float))
        for other, by_synset in listed.items():
            for synset, words in by_synset.items():
                lent = (
                    words if other == language else across(words, pos_of(synset), other, language)
                )
                for word, strength in lent.items():
                    found[synset][word] += strength
        _derive_adverbs(found, language)
        cleaned = {
            synset: _cleaned(words, pos_of(synset), language) for synset, words in found.items()
        }
        by_synset = _with_related(_specific(cleaned))
        tails[language] = Tail(by_synset, _by_headword(by_synset, language))
    TAILS.write_bytes(msgspec.msgpack.encode(tails))


def pos_of(synset: int) -> str:
    """Return a synset's part of speech."""
    return "nvar"[synset // 10**8 - 1]


def _listed(language: str) -> BySynset:
    code, synsets = CODES[language], wordnet.load().synsets
    sources = [
        (omw.lemmas(CORPORA / "omw-1.4" / name / f"wn-data-{code}.tab"), weight)
        for name, weight in OWN[language].items()
    ] + [
        (omw.lemmas(CORPORA / "extended_omw" / name / f"wn-{name}-{code}.tab"), weight)
        for name, weight in EXTENDED.items()
    ]
    if language == "es":
        sources.append((omw.spanish_multiwordnet(), MULTIWORDNET))
    found: BySynset = defaultdict(lambda: defaultdict(float))
    for lemmas, weight in sources:
        for number, lemma in dict.fromkeys(lemmas):
            if (synset := synsets.get(number)) and not synset.is_person:
                is_name = not synset.lemmas[0].islower()
                if word := tidy(lemma, synset.pos, language, is_name):
                    found[number][word] += weight
    return found


@cache
def bridges() -> dict[tuple[str, str], Bridge]:
    """Return WikDict's dictionaries by their two languages, each read in both directions."""
    found: dict[tuple[str, str], Bridge] = defaultdict(lambda: defaultdict(dict))
    for pair in ["eng-spa", *BETWEEN_OTHERS]:
        one, other = (LANGUAGES.get(code, "en") for code in pair.split("-"))
        for word, pos, translation, weight in _pairs(pair):
            sides = (one, word), (other, translation)
            for (a, source), (b, target) in sides, sides[::-1]:
                if b != "en" and (tidied := tidy(target, pos, b)):
                    own = found[a, b][source, pos]
                    own[tidied] = own.get(tidied, 0) + weight
    return found


def _pairs(pair: str) -> Iterator[tuple[str, str, str, float]]:
    """Numerals, pronouns and the like have the empty part of speech."""
    index = DEBIAN / f"dict-freedict-{pair}" / "usr" / "share" / "dictd" / f"freedict-{pair}.index"
    for _, text in freedict.read_database(index):
        if article := freedict.parse(text):
            for rank, (translations, _) in enumerate(article.meanings, 1):
                for place, translation in enumerate(translations, 1):
                    yield article.word, article.pos or "", translation, (rank * place) ** -0.4


def across(words: Strengths, pos: str, language: str, to: str) -> Strengths:
    """Return one language's vote for another's words. An ambiguous word's vote is spread thin."""
    votes: Strengths = defaultdict(float)
    bridge = bridges()[language, to]
    for word, strength in words.items():
        translations = bridge.get((word, pos), {})
        total = max(sum(translations.values()), 1)
        for translation, weight in translations.items():
            votes[translation] += min(strength, 1) * (weight / total) ** 0.7
    return {word: PIVOTED * vote / (1 + vote) for word, vote in votes.items()}


def _derive_adverbs(found: BySynset, language: str) -> None:
    """The wordnets have few adverbs, but most are made from an adjective."""
    for synset in wordnet.load().synsets.values():
        adjectives = [
            x for x in synset.related["derived"] if pos_of(x) == "a" and synset.pos == "r"
        ]
        for adjective in adjectives:
            for word, strength in list(found.get(adjective, {}).items()):
                if language in ("de", "nl"):
                    found[synset.id][word] += strength / 2
                    continue
                stem = re.sub("o$", "a", word) if language != "fr" else word.removesuffix("e") + "e"
                if frequency(adverb := stem + ("ment" if language == "fr" else "mente"), language):
                    found[synset.id][adverb] += strength / 2


def _cleaned(words: Strengths, pos: str, language: str) -> Strengths:
    """Without non-words and inflected forms. Translators avoid rare words, so those count less."""
    weighed = {
        word: strength**1.5 * 2 ** (0.6 * min(frequency(word, language) - 4.5, 0))
        for word, strength in words.items()
        if strength >= LEAST
        and (
            strength >= VOUCHED
            or (not word.islower() and language != "de")
            or is_attested(word, language)
        )
        and (strength >= 2 * VOUCHED or not is_inflected(word, pos, language))
    }
    best = sorted(weighed, key=weighed.__getitem__, reverse=True)[:MOST_WORDS]
    return {word: weighed[word] for word in best if weighed[word] >= weighed[best[0]] / 25}


def _specific(found: BySynset) -> BySynset:
    """A word that many senses list, such as "poner", says little of any one of them."""
    senses = Counter(word for words in found.values() for word in words)
    return {
        number: {
            word: strength * (senses[word] + 3) ** -GENERALITY * 2
            for word, strength in words.items()
        }
        for number, words in found.items()
    }


def _by_headword(by_synset: BySynset, language: str) -> Bridge:
    """The words that are for this very headword: its cognates, and what WikDict gives for it.

    WikDict has English with Spanish alone, so the other languages are reached through that.
    """
    spanish, headwords = bridges()["en", "es"], wordnet.load().headwords
    found = {}
    for lemma, pos in {*spanish, *headwords}:
        if not (
            lemma.isalpha() and lemma.islower() and zipf_frequency(lemma, "en") >= LEAST_HEADWORD
        ):
            continue
        listed = spanish.get((lemma, pos), {})
        words = defaultdict(
            float, listed if language == "es" else across(listed, pos, "es", language)
        )
        senses = [by_synset.get(sense.synset, {}) for sense in headwords.get((lemma, pos), ())]
        for word in set(words).union(*senses):
            if (alike := _likeness(lemma, word)) > LEAST_LIKENESS:
                words[word] += COGNATE * (alike - LEAST_LIKENESS) / (1 - LEAST_LIKENESS)
        if cleaned := _cleaned(words, pos, language):
            found[lemma, pos] = dict(islice(cleaned.items(), 4))
    return found


def _likeness(english: str, word: str) -> float:
    """Of the English word and as much of the other's start, since endings differ by rule."""
    one, other = (
        re.sub("ph|y|k|h", lambda x: RESPELT[x[0]], fold_accents(each.lower()))
        for each in (english, word)
    )
    return Indel.normalized_similarity(one[:8], other[:8])


def _with_related(found: BySynset) -> BySynset:
    """A common noun, verb or adjective with no words of its own borrows its neighbours' best."""
    filled = {number: words for number, words in found.items() if words}
    for number, synset in wordnet.load().synsets.items():
        if number not in filled and synset.lemmas[0].islower() and not synset.is_coarse:
            near = [
                found.get(x, {}) for x in synset.related["alike"][:3] or synset.related["broader"]
            ]
            if borrowed := {w: s * RELATED for words in near for w, s in list(words.items())[:2]}:
                filled[number] = borrowed
    return filled
