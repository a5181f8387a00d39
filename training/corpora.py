"""English corpora from nltk_data, as sentences whose words carry what is known of them."""

import re
from collections.abc import Iterator
from functools import cache
from xml.etree import ElementTree

import msgspec

from training import inflection, wordnet
from training.paths import CORPORA

FRAMENET = "{http://framenet.icsi.berkeley.edu}"
WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
CLITIC = re.compile(r"n't|'(?:s|re|ve|ll|d|m)|[.,;:?!]", re.IGNORECASE)
# Penn and BNC (CLAWS5) tags, by the longest prefix that tells their class.
WORD_CLASS = {
    **dict.fromkeys(("NNP", "NP"), "name"),
    **dict.fromkeys(("NN",), "n"),
    **dict.fromkeys(("VM", "MD"), "other"),
    **dict.fromkeys(("V",), "v"),
    **dict.fromkeys(("JJ", "AJ"), "a"),
    **dict.fromkeys(("RB", "RP", "AV"), "r"),
}


class Token(msgspec.Struct, array_like=True):
    start: int
    end: int
    word_class: str | None = None  # n, v, a, r, name or other
    lemma: str | None = None
    sense: int | None = None
    unit: int | None = None  # a FrameNet lexical unit: its tokens share one meaning


class Sentence(msgspec.Struct, array_like=True):
    source: str
    document: int
    text: str
    tokens: list[Token]


def word_class(tag: str) -> str:
    tag = tag.upper()
    return next((name for prefix, name in WORD_CLASS.items() if tag.startswith(prefix)), "other")


def semcor() -> Iterator[Sentence]:
    senses = {
        sense.key: (lemma, pos, sense.synset)
        for (lemma, pos), listed in wordnet.load().headwords.items()
        for sense in listed
    }
    for document, path in enumerate(sorted((CORPORA / "semcor").glob("*/tagfiles/*.xml"))):
        for element in ElementTree.parse(path).iter("s"):
            sentence = Sentence("semcor", document, "", [])
            for word in element:
                key = f"{word.get('lemma')}%{word.get('lexsn', '').split(';')[0]}"
                parts = (word.text or "").split("_")
                tag = word_class(word.get("pos", ""))
                lemma, sense = None, None
                if key in senses and not word.get("pn"):
                    lemma, tag, sense = senses[key]
                for place, part in enumerate(parts):
                    token = _append(sentence, part)
                    if len(parts) == 1 or tag == "name" or (tag == "v" and place == 0):
                        token.word_class = tag
                    if len(parts) == 1 or tag != "v" or place == 0:
                        token.lemma, token.sense = lemma, sense
            yield sentence


def masc() -> Iterator[Sentence]:
    for document, path in enumerate(sorted((CORPORA / "masc_tagged").glob("*/*.txt"))):
        for line in path.read_text(encoding="utf-8").splitlines():
            sentence = Sentence("masc", document, "", [])
            for tagged in line.split():
                word, _, tag = tagged.rpartition("_")
                _append(sentence, word).word_class = word_class(tag)
            if sentence.tokens:
                yield sentence


def framenet() -> Iterator[Sentence]:
    """FrameNet's example sentences; `document` is the lexical unit that each illustrates."""
    for path in sorted((CORPORA / "framenet_v17" / "lu").glob("*.xml")):
        root = ElementTree.parse(path).getroot()
        unit = int(root.attrib["ID"])
        lemma, _, pos = root.attrib["name"].rpartition(".")
        for element in root.iter(f"{FRAMENET}sentence"):
            layers = {
                layer.get("name"): [label.attrib for label in layer if "start" in label.attrib]
                for layer in element.iter(f"{FRAMENET}layer")
            }
            tokens = [
                Token(int(label["start"]), int(label["end"]) + 1, word_class(label["name"]))
                for label in layers.get("BNC") or layers.get("PENN") or []
            ]
            tokens.sort(key=lambda token: token.start)
            first = min((int(label["start"]) for label in layers.get("Target", [])), default=None)
            for token in tokens:
                if token.start == first and pos in ("n", "v", "a", "adv"):
                    token.word_class = pos.replace("adv", "r")
                    token.lemma, token.unit = lemma, unit
            yield Sentence("framenet", unit, element.findtext(f"{FRAMENET}text", ""), tokens)


def wordnet_examples() -> Iterator[Sentence]:
    """WordNet's usage examples, with the word that each illustrates labelled."""
    for synset in wordnet.load().synsets.values():
        for text in synset.examples:
            sentence = _untagged("example", synset.id, text)
            for token in sentence.tokens:
                form = text[token.start : token.end].lower()
                shown = (
                    lemma
                    for lemma in sorted(synset.lemmas, key=len, reverse=True)
                    if form in _first_word_forms(lemma, synset.pos)
                    and all(word in text for word in lemma.split()[1:])
                    and (synset.pos == "v" or " " not in lemma)
                )
                if lemma := next(shown, None):
                    token.word_class, token.lemma, token.sense = synset.pos, lemma, synset.id
                    break
            yield sentence


def definition(synset: wordnet.Synset) -> Sentence:
    """A synset as a sentence that opens with its first lemma."""
    names = ", ".join(synset.lemmas[:3])
    sentence = _untagged("gloss", synset.id, f"{names}: {synset.gloss}")
    tokens = [token for token in sentence.tokens if token.start > len(names)]
    sentence.tokens = [Token(0, len(synset.lemmas[0]), None, synset.lemmas[0], synset.id), *tokens]
    return sentence


@cache
def _first_word_forms(lemma: str, pos: str) -> set[str]:
    first = lemma.lower().split()[0]
    return {first}.union(*inflection.inflections(first, pos).values())


def _untagged(source: str, document: int, text: str) -> Sentence:
    return Sentence(source, document, text, [Token(*word.span()) for word in WORD.finditer(text)])


def _append(sentence: Sentence, word: str) -> Token:
    word = word.replace("``", '"').replace("''", '"')
    if sentence.text and not CLITIC.fullmatch(word):
        sentence.text += " "
    token = Token(len(sentence.text), len(sentence.text) + len(word))
    sentence.text += word
    sentence.tokens.append(token)
    return token
