"""WordNet 3.0 as plain records: the sense inventory that every table is keyed by."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

import msgspec

from training.paths import BUILD, NLTK_DATA

POS_DIGIT = {"n": 1, "v": 2, "a": 3, "s": 3, "r": 4}
INVENTORY = BUILD / "wordnet.msgpack"

COARSE_DOMAINS = ("obscenity.n.02", "disparagement.n.01", "ethnic_slur.n.01")
RELATIONS = {
    "broader": ("hypernyms", "instance_hypernyms"),
    "narrower": ("hyponyms",),
    "alike": ("similar_tos", "verb_groups", "also_sees"),
    "topic": ("topic_domains", "part_holonyms", "part_meronyms", "attributes", "entailments"),
}


class Synset(msgspec.Struct):
    id: int
    pos: str
    lemmas: list[str]
    gloss: str
    examples: list[str]
    related: dict[str, list[int]]
    is_person: bool  # one particular person, whose name is nobody else's translation
    is_coarse: bool


class Sense(msgspec.Struct):
    """One sense of one headword, with its count in SemCor and WordNet's number for it."""

    synset: int
    key: str
    count: int
    number: int


class WordNet(msgspec.Struct):
    synsets: dict[int, Synset]
    headwords: dict[tuple[str, str], list[Sense]]
    irregular: dict[tuple[str, str], list[str]]


def sense_id(offset: int | str, pos: str) -> int:
    return POS_DIGIT[pos] * 10**8 + int(offset)


def sense_prior(senses: Sequence[Sense]) -> list[float]:
    """Return SemCor's counts as shares, smoothed and flattened: it is small, and from 1961."""
    weights = [(s.count + 1.5 / math.sqrt(rank)) ** 0.8 for rank, s in enumerate(senses, 1)]
    return [weight / sum(weights) for weight in weights]


@cache
def load() -> WordNet:
    return msgspec.msgpack.decode(INVENTORY.read_bytes(), type=WordNet)


def build() -> None:
    import nltk

    nltk.data.path.insert(0, str(NLTK_DATA))
    reader = nltk.corpus.wordnet
    synsets = {}
    senses: dict[tuple[str, str], list[Sense]] = defaultdict(list)
    for synset in reader.all_synsets():
        record = _synset(synset)
        synsets[record.id] = record
        for name, lemma in zip(record.lemmas, synset.lemmas(), strict=True):
            order = reader._lemma_pos_offset_map[lemma.name().lower()][record.pos]
            number = order.index(synset.offset()) + 1
            senses[name, record.pos].append(Sense(record.id, lemma.key(), lemma.count(), number))
    for listed in senses.values():
        listed.sort(key=lambda sense: sense.number)
    irregular = {
        (form.replace("_", " "), pos): [lemma.replace("_", " ") for lemma in lemmas]
        for pos in "nvar"
        for form, lemmas in reader._exception_map[pos].items()
    }
    INVENTORY.write_bytes(msgspec.msgpack.encode(WordNet(synsets, dict(senses), irregular)))


def _id(synset: Any) -> int:
    return sense_id(synset.offset(), synset.pos())


def _synset(synset: Any) -> Synset:
    related = {
        kind: sorted({_id(other) for name in names for other in getattr(synset, name)()})
        for kind, names in RELATIONS.items()
    }
    related["derived"] = sorted(
        {
            _id(other.synset())
            for lemma in synset.lemmas()
            for other in lemma.derivationally_related_forms() + lemma.pertainyms()
        }
    )
    return Synset(
        id=_id(synset),
        pos=synset.pos().replace("s", "a"),
        lemmas=[name.replace("_", " ") for name in synset.lemma_names()],
        gloss=synset.definition(),
        examples=synset.examples(),
        related=related,
        is_person=synset.lexname() == "noun.person" and bool(synset.instance_hypernyms()),
        is_coarse=any(domain.name() in COARSE_DOMAINS for domain in synset.usage_domains()),
    )
