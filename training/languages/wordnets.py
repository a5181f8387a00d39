"""Each synset's words: those that wordnets list, and those that other languages point to."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

import msgspec

from training import wordnet
from training.languages.words import LANGUAGES, looks_english, tidy
from training.lexicon import links, wikdict
from training.lexicon.links import Strengths
from training.lexicon.wordnets import omw
from training.paths import BUILD, CORPORA
from training.sources import BETWEEN_OTHERS

GATHERED = BUILD / "languages-wordnets.msgpack"
# Each language's own wordnets. The French one was made by machine, and is trusted least.
OWN = {
    "fr": {"fra": 0.35},
    "it": {"ita": 0.7, "iwn": 0.5},
    "de": {},
    "nl": {"nld": 0.6},
    "pt": {"por": 0.6},
}
EXTENDED = {"wikt": 0.8, "cldr": 0.5}
CODES = {"spa": "es"} | {long: short for short, long in LANGUAGES.items()}
BySynset = dict[int, Strengths]
Bridge = dict[tuple[str, str], Strengths]  # a word and its part of speech, to its translations


class Gathered(msgspec.Struct):
    listed: BySynset
    pivoted: BySynset
    classes: dict[str, Strengths]  # how strongly each word is attested as each part of speech


@cache
def load() -> dict[str, Gathered]:
    return msgspec.msgpack.decode(GATHERED.read_bytes(), type=dict[str, Gathered])


def build() -> None:
    listed = {language: _listed(language) for language in LANGUAGES}
    listed["es"] = links.load().by_synset
    gathered = {}
    for language in LANGUAGES:
        classes: dict[str, Strengths] = defaultdict(lambda: dict.fromkeys("nvar", 0.0))
        pivoted: BySynset = defaultdict(lambda: defaultdict(float))
        for other in listed.keys() - {language}:
            bridge = bridges()[other, language]
            for synset, words in listed[other].items():
                for word, strength in across(words, _pos(synset), bridge).items():
                    pivoted[synset][word] += strength
            for (_, pos), words in bridge.items():
                for word, strength in words.items() if pos else ():
                    classes[word][pos] += strength / 2
        for synset, words in listed[language].items():
            for word, strength in words.items():
                classes[word][_pos(synset)] += strength
        gathered[language] = Gathered(listed[language], pivoted, classes)
    GATHERED.write_bytes(msgspec.msgpack.encode(gathered))


def _pos(synset: int) -> str:
    return "nvar"[synset // 10**8 - 1]


def _listed(language: str) -> BySynset:
    code, synsets = LANGUAGES[language], wordnet.load().synsets
    sources = {
        CORPORA / "omw-1.4" / name / f"wn-data-{code}.tab": weight
        for name, weight in OWN[language].items()
    } | {
        CORPORA / "extended_omw" / name / f"wn-{name}-{code}.tab": weight
        for name, weight in EXTENDED.items()
    }
    found: BySynset = defaultdict(lambda: defaultdict(float))
    for path, weight in sources.items():
        for synset, lemma in dict.fromkeys(omw(path)):
            is_name = synset in synsets and not synsets[synset].lemmas[0].islower()
            word = tidy(lemma, _pos(synset), language, is_name) if synset in synsets else None
            if word and (is_name or "wikt" in path.name or not looks_english(word, language)):
                found[synset][word] += weight
    return found


@cache
def bridges() -> dict[tuple[str, str], Bridge]:
    """WikDict's dictionaries between the six languages, each read in both directions."""
    found: dict[tuple[str, str], Bridge] = defaultdict(lambda: defaultdict(dict))
    for pair in BETWEEN_OTHERS:
        one, other = (CODES[code] for code in pair.split("-"))
        for word, pos, translation, weight in _pairs(pair):
            sides = (one, word), (other, translation)
            for (a, source), (b, target) in sides, sides[::-1]:
                if b != "es" and (tidied := tidy(target, pos, b)):
                    own = found[a, b][source, pos]
                    own[tidied] = own.get(tidied, 0) + weight
    return found


def _pairs(pair: str) -> Iterator[tuple[str, str, str, float]]:
    """Numerals, pronouns and the like have the empty part of speech."""
    for word, pos, meanings in wikdict.articles(pair):
        for rank, (translations, _) in enumerate(meanings, 1):
            for place, translation in enumerate(translations, 1):
                yield word, pos or "", translation, (rank * place) ** -0.4


def across(words: Strengths, pos: str, bridge: Bridge) -> Strengths:
    """One language's vote, at most 1 for each word. An ambiguous word's vote is spread thin."""
    votes: Strengths = defaultdict(float)
    for word, strength in words.items():
        translations = bridge.get((word, pos), {})
        total = max(sum(translations.values()), 1)
        for translation, weight in translations.items():
            votes[translation] += min(strength, 1) * (weight / total) ** 0.7
    return {word: vote / (1 + vote) for word, vote in votes.items()}
