"""What translators chose in the Europarl sample, for each English word and for each sense."""

from collections import defaultdict
from functools import cache

import msgspec

from swatkit import Analysis, Passage, Reading
from swatkit.values import SharedSentence
from swatkit_encoder import analyser as encoder
from swatkit_lexicon import analyser as lexicon
from training import wordnet
from training.languages import wordnets
from training.languages.words import LANGUAGES
from training.lexicon import parallel
from training.lexicon.links import Headword, Strengths
from training.paths import BUILD

COUNTED = BUILD / "languages-europarl.msgpack"
Place = tuple[str, tuple[int, int]]


class Counted(msgspec.Struct):
    by_headword: dict[Headword, Strengths]
    by_synset: dict[int, Strengths]  # each use is shared among its senses, by the shipped encoder


@cache
def load() -> dict[str, Counted]:
    return msgspec.msgpack.decode(COUNTED.read_bytes(), type=dict[str, Counted])


def build() -> None:
    links = {to: parallel.aligned(_dictionary(to), to)[0] for to in LANGUAGES}
    readings = _readings({(x.sentence, x.span) for found in links.values() for x in found})
    counted = {}
    for language, found in links.items():
        counts = Counted(defaultdict(_tally), defaultdict(_tally))
        for link in found:
            if reading := readings.get((link.sentence, link.span)):
                counts.by_headword[reading.lemma, reading.pos or ""][link.translation] += 1
                for synset, share in reading.senses.items():
                    if share > 0.02:
                        counts.by_synset[synset][link.translation] += share
        counted[language] = counts
    COUNTED.write_bytes(msgspec.msgpack.encode(counted))


def _tally() -> Strengths:
    return defaultdict(float)


def _dictionary(language: str) -> dict[str, set[str]]:
    gathered = wordnets.load()[language]
    dictionary: dict[str, set[str]] = defaultdict(set)
    for (english, _), senses in wordnet.load().headwords.items():
        for sense in senses:
            pivoted = gathered.pivoted.get(sense.synset, {})
            dictionary[english.lower()].update(
                gathered.listed.get(sense.synset, ()), (w for w in pivoted if pivoted[w] > 0.3)
            )
    return dictionary


def _readings(places: set[Place]) -> dict[Place, Reading]:
    """The likeliest reading of each word. A phrase is left out: only a part of it was linked."""
    spans = defaultdict(list)
    for sentence, span in places:
        spans[sentence].append(span)
    found = {}
    with lexicon.Analyser() as first:
        second = encoder.Analyser()
        for sentence, its_spans in spans.items():
            extras = {"sentence": SharedSentence()}
            hints = [Analysis(Passage(sentence, *span), extras=extras) for span in its_spans]
            analyses = second.analyse_batch(first.analyse_batch(hints))
            for span, analysis in zip(its_spans, analyses, strict=True):
                best = max(analysis.readings, key=lambda r: r.probability, default=None)
                if best and not best.is_phrase:
                    found[sentence, span] = best
    return found
