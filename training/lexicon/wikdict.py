"""FreeDict's English-Spanish WikDict, with each of its meanings matched to WordNet's."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

import msgspec
import numpy as np

from swatkit_dictd import freedict
from training import wordnet
from training.paths import BUILD, DEBIAN
from training.student import MINILM

MATCHED = BUILD / "wikdict.msgpack"


class Meaning(msgspec.Struct):
    translations: list[str]
    glosses: list[str]
    senses: dict[int, float] = {}  # how surely it translates each of the word's synsets


Entries = dict[tuple[str, str], list[Meaning]]


@cache
def load() -> Entries:
    return msgspec.msgpack.decode(MATCHED.read_bytes(), type=Entries)


def build() -> None:
    entries, inventory = _read(), wordnet.load()
    ambiguous = [key for key in entries if len(inventory.headwords.get(key, ())) > 1]
    synsets = {sense.synset for key in ambiguous for sense in inventory.headwords[key]}
    texts = {_described(inventory.synsets[synset]) for synset in synsets}
    texts |= {gloss for key in ambiguous for meaning in entries[key] for gloss in meaning.glosses}
    vectors = _embedded(sorted(texts, key=lambda text: (len(text), text)))
    for key, meanings in entries.items():
        senses = [inventory.synsets[sense.synset] for sense in inventory.headwords.get(key, ())]
        if len(senses) == 1:
            for rank, meaning in enumerate(meanings, 1):
                meaning.senses = {senses[0].id: 1 / rank}
        elif senses:
            _match(meanings, senses, vectors)
    MATCHED.write_bytes(msgspec.msgpack.encode(entries))


def _match(
    meanings: list[Meaning], senses: list[wordnet.Synset], vectors: dict[str, np.ndarray]
) -> None:
    ours = np.stack([vectors[_described(synset)] for synset in senses])
    alike = np.array(
        [
            np.max([ours @ vectors[gloss] for gloss in meaning.glosses], axis=0)
            if meaning.glosses
            else np.full(len(senses), 0.3)
            for meaning in meanings
        ]
    )
    # A match is as sure as the definitions are alike, and as neither has a better partner.
    behind = (alike.max(0) - alike) / 0.09 + (alike.max(1, keepdims=True) - alike) / 0.16
    sureness = np.exp(-behind) * np.clip((alike - 0.08) / 0.4, 0.05, 1)
    for meaning, row in zip(meanings, sureness.tolist(), strict=True):
        meaning.senses = {s.id: sure for s, sure in zip(senses, row, strict=True) if sure > 0.02}


def _described(synset: wordnet.Synset) -> str:
    return f"{synset.gloss}; {', '.join(synset.lemmas[1:3])}"


def _embedded(texts: list[str]) -> dict[str, np.ndarray]:
    encoder = MINILM.load(offline=False)
    batches = [texts[at : at + 128] for at in range(0, len(texts), 128)]
    found = np.concatenate([encoder.encode(b, [[]] * len(b), [6]).texts[:, 0] for b in batches])
    return dict(zip(texts, found / np.linalg.norm(found, axis=1, keepdims=True), strict=True))


def articles(pair: str) -> Iterator[freedict.Article]:
    folder = DEBIAN / f"dict-freedict-{pair}" / "usr" / "share" / "dictd"
    texts = freedict.read_database(folder / f"freedict-{pair}.index")
    return filter(None, (freedict.parse(text) for _, text in texts))


def _read() -> Entries:
    entries: Entries = defaultdict(list)
    for article in articles("eng-spa"):
        # Prepositions and the like are kept under "", as words of no open class.
        entries[article.word, article.pos or ""] += [
            Meaning(words, [gloss[:140] for gloss in glosses])
            for words, glosses in article.meanings
        ]
    return dict(entries)
