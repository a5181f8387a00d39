"""Weigh a target's readings, and each reading's senses, by its sentence."""

import math
import os
import re
import threading
from collections.abc import Sequence
from typing import Any, Self

from msgspec.structs import replace

from swatkit import Analysis, Limits, Passage, Reading
from swatkit.text import tokens
from swatkit_encoder.network import CLASSES, Impression, Network, Sentence
from swatkit_encoder.vectors import SenseVectors

SENSE_PRIOR = 0.3  # how far a sense's frequency in SemCor counts
CLASS_PRIOR = 0.15  # the network has seen most words, so it knows much of this already
PHRASE_EVIDENCE = 0.5  # it was trained to tell verbs from their phrases, not other words
CLITIC = re.compile(r"(?<=\w)'(?:s|re|ve|ll|d|m)$", re.IGNORECASE)
SETTLED = 0.95
TAGGING_REACH = 4  # words on each side: enough for a part of speech
MODALS = frozenset(("can", "may", "might", "must", "will"))


class Analyser:
    """Part of speech and sense from the shipped encoder."""

    limits = Limits(batch_size=16, concurrency=min(os.cpu_count() or 1, 4))
    version = "1"

    def __init__(self) -> None:
        self._loading = threading.Lock()
        self._parts: tuple[Network, SenseVectors] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._parts = None  # a mapped file closes with its last array

    def _loaded(self) -> tuple[Network, SenseVectors]:
        # On first need: a run that is given its parts of speech may never have one.
        with self._loading:
            self._parts = self._parts or (Network(), SenseVectors())
            return self._parts

    def read(self, passage: Passage, shared: dict[str, Any] | None) -> Impression:
        sentence = None if shared is None else shared.setdefault("encoder", Sentence())
        return self._loaded()[0].read(passage, sentence)

    def analyse_batch(self, analyses: Sequence[Analysis]) -> list[Analysis]:
        return [self._analyse(each) if _needs_reading(each) else each for each in analyses]

    def _analyse(self, analysis: Analysis) -> Analysis:
        passage = analysis.passage
        if clitic := CLITIC.search(passage.word):  # "dog's" is about "dog"
            passage = replace(passage, end=passage.start + clitic.start())
        if analysis.shared is None and not analysis.wants_senses:
            passage = passage.narrowed(TAGGING_REACH)
        impression = self.read(passage, analysis.shared)
        classes = dict(zip(CLASSES, _softmax(impression.classes.tolist()), strict=True))
        senses = [sense for reading in analysis.readings for sense in reading.senses]
        logits = dict(zip(senses, self._loaded()[1].logits(senses, impression.sense), strict=True))
        known = [logit for logit in logits.values() if logit is not None] or [0.0]
        usual = sum(known) / len(known)
        odds = {s: 1.0 if x is None else math.exp(x - usual) for s, x in logits.items()}
        readings = _weighed([_sensed(reading, odds) for reading in analysis.readings], classes)
        if classes["other"] > 0.5 and _could_be_modal(analysis.passage):
            # WordNet has no senses for them.
            readings = [replace(r, senses={}) for r in readings if r.pos in ("v", None)] or readings
        return replace(
            analysis,
            readings=tuple(readings),
            is_name=analysis.is_name or _is_name(analysis, classes["name"]),
            extras={**analysis.extras, "encoder.meaning": impression.meaning},
        )


def _needs_reading(analysis: Analysis) -> bool:
    """Where only the lemma and part of speech are wanted, the lexicon may have settled them."""
    likeliest = max((reading.probability for reading in analysis.readings), default=None)
    return likeliest is not None and (analysis.wants_senses or likeliest < SETTLED)


def _sensed(reading: Reading, odds: dict[int, float]) -> tuple[Reading, float]:
    """The reading with its senses weighed, and how well they fit the sentence as a whole."""
    priors = {sense: prior**SENSE_PRIOR for sense, prior in reading.senses.items()}
    if not priors:
        return reading, math.nan
    weights = {sense: prior * odds[sense] for sense, prior in priors.items()}
    total = sum(weights.values())
    senses = {sense: weight / total for sense, weight in weights.items()}
    return replace(reading, senses=senses), total / sum(priors.values())


def _weighed(sensed: list[tuple[Reading, float]], classes: dict[str, float]) -> list[Reading]:
    """The network picks the part of speech; the fit of their senses decides within it."""
    words = [(r, 1.0 if math.isnan(fit) else fit) for r, fit in sensed if not r.is_phrase]
    prior: dict[str | None, float] = {}
    fitted: dict[str | None, float] = {}
    for reading, fit in words:
        prior[reading.pos] = prior.get(reading.pos, 0) + reading.probability
        fitted[reading.pos] = fitted.get(reading.pos, 0) + reading.probability * fit
    likely = classes | {"n": classes["n"] + classes["name"]}
    by_pos = {pos: likely[pos or "other"] * share**CLASS_PRIOR for pos, share in prior.items()}
    by_pos = {pos: share / sum(by_pos.values()) for pos, share in by_pos.items()}
    weights = [by_pos[r.pos] * r.probability * fit / fitted[r.pos] for r, fit in words]

    phrases = [(reading, fit) for reading, fit in sensed if reading.is_phrase]
    verbs = {reading.lemma for reading, _ in words if reading.pos == "v"}
    for phrase, fit in phrases:
        odds = phrase.probability / (sum(prior.values()) or 1)
        is_head = phrase.pos == "v" and phrase.lemma.split()[0] in verbs
        if words and not math.isnan(fit):
            rival = "v" if is_head else max(by_pos, key=by_pos.__getitem__)
            odds *= (fit * prior[rival] / fitted[rival]) ** (1 if is_head else PHRASE_EVIDENCE)
        weights.append(odds * by_pos["v"] if is_head else odds)
    return [
        replace(reading, probability=weight / sum(weights))
        for (reading, _), weight in zip(words + phrases, weights, strict=True)
    ]


def _could_be_modal(passage: Passage) -> bool:
    """A modal never follows another, or "to"."""
    previous = tokens(passage.before[-20:])[-1:]
    return passage.word.lower() in MODALS and MODALS.union(["to"]).isdisjoint(previous)


def _is_name(analysis: Analysis, probability: float) -> bool:
    """A common word with a capital that neither the start of a sentence nor a headline explains."""
    passage = analysis.passage
    if analysis.pos or analysis.lemma or not passage.word.istitle() or passage.text.istitle():
        return False
    is_first = not any(character.isalpha() for character in passage.before)
    is_common = all(reading.lemma.islower() for reading in analysis.readings)
    return is_common and probability > (0.9 if is_first else 0.5)


def _softmax(logits: list[float]) -> list[float]:
    powers = [math.exp(logit - max(logits)) for logit in logits]
    return [power / sum(powers) for power in powers]
