"""Choose the sentences that the sense models learn from, and the words in them that count."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from xml.etree import ElementTree

import msgspec
from wordfreq import zipf_frequency

from training import corpora, inflection, wordnet
from training.corpora import Sentence
from training.paths import BUILD

SAMPLE = BUILD / "sample.msgpack"
FRAMENET = BUILD / "framenet.msgpack"
LONGEST = 40  # words; longer sentences are cut into pieces
PER_UNIT = 11
ENOUGH = 400  # occurrences of a form, past which it is thinned out
OVERLAP = 8  # words in a row that a sentence may not share with held-out text


@cache
def load() -> list[Sentence]:
    return msgspec.msgpack.decode(SAMPLE.read_bytes(), type=list[Sentence])


def framenet_sentences() -> list[Sentence]:
    return msgspec.msgpack.decode(FRAMENET.read_bytes(), type=list[Sentence])


def build(hold_out: Sequence[Path] = ()) -> None:
    """`hold_out` names SemEval files whose sentences must stay out of everything built."""
    rng = random.Random(0)
    forms = inflection.forms_index(wordnet.load().headwords)
    banned = {run for path in hold_out for text in _contexts(path) for run in _runs(text)}
    framenet = [s for s in corpora.framenet() if banned.isdisjoint(_runs(s.text))]
    FRAMENET.write_bytes(msgspec.msgpack.encode(framenet))
    running = chain(corpora.semcor(), corpora.masc(), _per_unit(framenet, rng))
    sentences = [
        *(p for s in running if banned.isdisjoint(_runs(s.text)) for p in _pieces(s)),
        *corpora.wordnet_examples(),
        *map(corpora.definition, _ambiguous_synsets(forms)),
    ]
    counts = Counter(s.text[t.start : t.end].lower() for s in sentences for t in s.tokens)
    for sentence in sentences:
        sentence.tokens = [
            token
            for token in sentence.tokens
            if token.unit
            or (token.sense and token.lemma != "be")
            or (
                (form := sentence.text[token.start : token.end].lower()) in forms
                and len(form) > 1
                and rng.random() < (ENOUGH / counts[form]) ** 0.8
            )
        ]
    kept = [s for s in sentences if _worth_encoding(s)]
    SAMPLE.write_bytes(msgspec.msgpack.encode(kept))
    sizes: Counter[str] = Counter()
    for sentence in kept:
        sizes[sentence.source] += len(sentence.text.split())
    print(f"{len(kept)} sentences, {sum(len(s.tokens) for s in kept)} targets; words: {sizes}")


def _worth_encoding(sentence: Sentence) -> bool:
    if sentence.source == "masc":
        return len(sentence.tokens) >= 3 and len(sentence.text) < 130
    if sentence.source == "gloss":
        return True
    return any(token.sense or token.unit for token in sentence.tokens)


def _ambiguous_synsets(forms: dict[str, list[tuple[str, str]]]) -> list[wordnet.Synset]:
    """Synsets that a reader of ordinary text may have to tell from another."""
    inventory = wordnet.load()
    chosen: set[int] = set()
    for form, headwords in forms.items():
        senses = {s.synset for headword in headwords for s in inventory.headwords[headword]}
        is_verb_phrase = " " in form and any(pos == "v" for _, pos in headwords)
        if is_verb_phrase or (len(senses) > 1 and zipf_frequency(form, "en") >= 2.3):
            chosen |= senses
    return [inventory.synsets[synset] for synset in sorted(chosen)]


def _per_unit(sentences: Iterable[Sentence], rng: random.Random) -> Iterator[Sentence]:
    """A few short sentences for each meaning of an ambiguous word, so rare senses get a share."""
    headwords = wordnet.load().headwords
    units: dict[int, list[Sentence]] = defaultdict(list)
    for sentence in sentences:
        for token in sentence.tokens:
            if (
                token.unit
                and len(headwords.get((token.lemma or "", token.word_class or ""), ())) > 1
            ):
                units[token.unit].append(sentence)
    for members in units.values():
        members.sort(key=lambda sentence: len(sentence.text) * rng.uniform(1, 2))
        yield from members[:PER_UNIT]


def _pieces(sentence: Sentence) -> Iterator[Sentence]:
    count = -(-len(sentence.tokens) // LONGEST)
    for piece in range(count):
        total = len(sentence.tokens)
        tokens = sentence.tokens[piece * total // count : (piece + 1) * total // count]
        start = tokens[0].start
        moved = [
            msgspec.structs.replace(t, start=t.start - start, end=t.end - start) for t in tokens
        ]
        text = sentence.text[start : tokens[-1].end]
        yield Sentence(sentence.source, sentence.document, text, moved)


def _contexts(path: Path) -> Iterator[str]:
    return ("".join(context.itertext()) for context in ElementTree.parse(path).iter("context"))


def _runs(text: str) -> Iterator[tuple[str, ...]]:
    words = corpora.WORD.findall(text.lower())
    return (tuple(words[at : at + OVERLAP]) for at in range(max(1, len(words) - OVERLAP + 1)))
