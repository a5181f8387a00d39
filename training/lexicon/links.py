"""Gather every source's Spanish for each sense and each headword."""

from collections import Counter, defaultdict
from functools import cache

import msgspec

from training import wordnet
from training.lexicon import parallel, spanish, wikdict, wordnets
from training.paths import BUILD

LINKS = BUILD / "links.msgpack"
Headword = tuple[str, str]
Strengths = dict[str, float]
# MultiWordNet's Spanish descends from the MCR, so the two together count for little more.
SOURCE_WEIGHT = {"multiwordnet": 0.7, "mcr": 0.5, "wiktionary": 0.8, "cldr": 0.5}


class Links(msgspec.Struct):
    by_synset: dict[int, Strengths]
    by_sense: dict[Headword, dict[int, Strengths]]  # WikDict's, for this word in this sense
    by_headword: dict[Headword, Strengths]  # WikDict's, falling with their place in the entry
    aligned: dict[str, dict[str, int]]
    seen: dict[str, int]


@cache
def load() -> Links:
    return msgspec.msgpack.decode(LINKS.read_bytes(), type=Links)


def class_strengths() -> dict[str, Strengths]:
    """How strongly the sources attest each word as a noun, a verb, an adjective and an adverb."""
    found, synsets = load(), wordnet.load().synsets
    strengths: dict[str, Strengths] = defaultdict(lambda: dict.fromkeys("nvar", 0.0))
    by_class = [(synsets[number].pos, words) for number, words in found.by_synset.items()]
    by_class += [(pos, words) for (_, pos), words in found.by_headword.items() if pos]
    for pos, words in by_class:
        for word, strength in words.items():
            strengths[word][pos] += strength
    return strengths


def build() -> None:
    inventory = wordnet.load()
    by_synset: dict[int, Strengths] = defaultdict(lambda: defaultdict(float))
    for number, lemmas in wordnets.links().items():
        synset = inventory.synsets[number]
        is_name = any(lemma != lemma.lower() for lemma in synset.lemmas[:1])
        for lemma, sources in lemmas.items():
            word = spanish.tidy(lemma, synset.pos, is_name)
            if word and (is_name or "wiktionary" in sources or not spanish.looks_english(word)):
                by_synset[number][word] += sum(SOURCE_WEIGHT[source] for source in sorted(sources))
    by_sense: dict[Headword, dict[int, Strengths]] = defaultdict(dict)
    by_headword: dict[Headword, Strengths] = defaultdict(lambda: defaultdict(float))
    for (english, pos), meanings in wikdict.load().items():
        for rank, meaning in enumerate(meanings, 1):
            words = (spanish.tidy(t, pos, english != english.lower()) for t in meaning.translations)
            for place, word in enumerate(filter(None, words), 1):
                by_headword[english, pos][word] += place**-0.7 * rank**-0.5
                for number, sureness in meaning.senses.items():
                    own = by_sense[english, pos].setdefault(number, {})
                    own[word] = max(own.get(word, 0), sureness * place**-0.6)
    for senses in by_sense.values():
        for number, words_here in senses.items():
            for word, strength in words_here.items():
                if strength > 0.2:
                    by_synset[number][word] += 0.4 * strength
    _derive_adverbs(by_synset)
    dictionary: dict[str, set[str]] = defaultdict(set)
    for (english, _), listed in inventory.headwords.items():
        dictionary[english.lower()].update(*(by_synset.get(sense.synset, ()) for sense in listed))
    for (english, _), translations in by_headword.items():
        dictionary[english.lower()].update(translations)
    linked, seen = parallel.aligned(dictionary, "es")
    aligned: dict[str, dict[str, int]] = defaultdict(Counter)
    for link in linked:
        aligned[link.english][link.translation] += 1
    LINKS.write_bytes(
        msgspec.msgpack.encode(Links(by_synset, by_sense, by_headword, aligned, seen))
    )


def _derive_adverbs(by_synset: dict[int, Strengths]) -> None:
    """The wordnets have few adverbs, but most are an adjective plus -mente."""
    for synset in wordnet.load().synsets.values():
        if synset.pos == "r":
            for adjective in synset.related["derived"]:
                for word, strength in list(by_synset.get(adjective, {}).items()):
                    if adjective // 10**8 == 3 and (adverb := spanish.adverb_of(word)):
                        by_synset[synset.id][adverb] += 0.4 * strength
