"""Count the shipped English and Spanish n-grams."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from swatkit_english.grammar import English
from swatkit_ngram.builder import build_store
from swatkit_ngram.tallies import tally_text
from training import corpora, wordnet
from training.encoder import sample
from training.packs import omw
from training.paths import CORPORA, DEBIAN, shipped

PROSE = ("gutenberg", "state_union", "inaugural", "movie_reviews")
LEAST_COUNT = {"en": 2, "es": 2}


def build() -> None:
    for language, lines in (("en", _english()), ("es", spanish_text())):
        distinct = dict.fromkeys(line.strip() for line in lines)  # boilerplate repeats
        path = shipped("swatkit_ngram", f"{language}.ngrams")
        header = build_store(tally_text(distinct), path, language, LEAST_COUNT[language])
        print(f"{language}: {header.size:,} n-grams from {header.tokens:,} tokens")


def _english() -> Iterator[str]:
    tagged = chain(sample.framenet_sentences(), corpora.semcor(), corpora.masc())
    yield from (sentence.text for sentence in tagged)
    for synset in wordnet.load().synsets.values():
        yield from (synset.gloss, *synset.examples)
    yield from _lines((CORPORA / "europarl_raw" / "english").glob("*.en"))
    for corpus in PROSE:
        for path in sorted((CORPORA / corpus).rglob("*.txt")):
            if not path.name.startswith(("bible", "shakespeare", "milton")):  # too old to help
                yield from _sentences(path.read_text(encoding="latin-1"))


def spanish_text() -> Iterator[str]:
    yield from _lines((CORPORA / "europarl_raw" / "spanish").glob("*.es"))
    yield from omw.spanish_definitions()
    yield from _lines([CORPORA / "udhr2" / "spa.txt"])
    yield from _paragraphs((DEBIAN / "debian-handbook").glob("**/es-ES/*.html"))
    yield from _paragraphs((DEBIAN / "libreoffice-help-es").glob("**/*.html"))


def _lines(paths: Iterable[Path]) -> Iterator[str]:
    return (
        line for path in sorted(paths) for line in path.read_text(encoding="utf-8").splitlines()
    )


def _sentences(text: str) -> Iterator[str]:
    return (text[start:end] for start, end in English().sentences(text))


def _paragraphs(paths: Iterable[Path]) -> Iterator[str]:
    for path in sorted(paths):
        for block in re.split(
            r"</?(?:p|div|td|li|pre|script)\b[^>]*>", path.read_text(encoding="utf-8")
        ):
            text = html.unescape(re.sub(r"<[^>]*>", "", block))
            if re.search(r" (?:el|la|los|las|que|una) ", text):  # some pages are still in English
                yield text
