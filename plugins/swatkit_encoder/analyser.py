"""Weigh a target's readings, and each reading's meanings, by its sentence."""

import math
import os
import re
import threading
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self, TypeVar

from msgspec.structs import replace

from swatkit import Analysis, Limits, Passage, Reading
from swatkit_encoder.network import CLASSES, Encoding, Network, Pass, SharedPass
from swatkit_encoder.vectors import MeaningVectors, SenseVectors

Key = TypeVar("Key")
# Each is the power to which a probability is raised: how far it counts beside the vectors.
MEANING_PRIOR = 0.6
SENSE_PRIOR = 0.3
WORD_CLASS = 0.5
LEAST_CLASS = 0.005  # the tagger's classes are not quite the dictionary's
LEAST_READING = 0.005  # SemCor is small, so a reading that it lacks is not ruled out
SETTLED = 0.95  # a reading so likely needs no second look, where its lemma is all that is wanted
TAGGING_REACH = 4  # words on each side: enough for a part of speech
# How sure the network must be that a capitalised common word is a name.
NAME_INSIDE, NAME_AT_START = 0.03, 0.6
CLITIC = re.compile(r"(?<=\w)'(?:s|re|ve|ll|d|m)$", re.IGNORECASE)
TITLE = re.compile(r"\b(?:Mrs?|Ms|Dr|Prof|Miss|Sir)\.? $")
FIT = "encoder.fit"  # the key in `extras` of what the rankers read


class Models(NamedTuple):
    """All that the analyser loads."""

    network: Network
    senses: SenseVectors
    meanings: MeaningVectors


class Analyser:
    """Part of speech and meaning from the shipped encoder."""

    needs = ("readings",)
    provides = ("the target's vector",)
    limits = Limits(concurrency=os.cpu_count(), inline=True)
    version = "2"

    def __init__(self) -> None:
        self._loading = threading.Lock()
        self._models: Models | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._models = None  # a mapped file closes with its last array

    def _loaded(self) -> Models:
        # On first need: a run that is given its parts of speech may never have one.
        with self._loading:
            self._models = self._models or Models(Network(), SenseVectors(), MeaningVectors())
            return self._models

    def analyse_batch(self, analyses: Sequence[Analysis]) -> list[Analysis]:
        """Return each analysis with its readings weighed."""
        return [self._analyse(each) if _is_in_doubt(each) else each for each in analyses]

    def describe(self, passage: Passage, made: Pass) -> Encoding:
        """Return what the network makes of the target. A larger model can refine this."""
        return self._loaded().network.describe(made, [(passage.start, passage.end)])

    def _analyse(self, analysis: Analysis) -> Analysis:
        models, passage, readings = self._loaded(), analysis.passage, analysis.readings
        if clitic := CLITIC.search(passage.word):  # "dog's" is about "dog"
            passage = replace(passage, end=passage.start + clitic.start())
        shared = (
            None if analysis.shared is None else analysis.shared.setdefault("encoder", SharedPass())
        )
        if not (shared or analysis.wants_senses or any(each.spans for each in readings)):
            passage = passage.narrowed(TAGGING_REACH)
        target = passage.start, passage.end
        made = models.network.read(passage.text, target, shared)
        encoding = self.describe(passage, made)
        classes = _normalised(
            dict(zip(CLASSES, map(math.exp, encoding.classes.tolist()), strict=True))
        )

        words = [each for each in readings if not each.is_phrase]
        ids = [meaning for reading in words for meaning in reading.meanings]
        odds = models.meanings.odds(ids, made, words[0].spans or [target]) if words else {}
        weighed = _weighed_words(words, odds, classes)
        phrases = [each for each in readings if each.is_phrase]
        prior = sum(each.probability for each in words) or 1
        weighed += [self._weighed_phrase(each, prior, made) for each in phrases]
        total = sum(each.probability for each in weighed) or 1
        for at, reading in enumerate(weighed):
            senses = reading.senses
            if len(senses) > 1 and analysis.wants_senses:
                senses = _normalised(
                    _reweighed(
                        senses, SENSE_PRIOR, models.senses.odds(list(senses), encoding.sense)
                    )
                )
            weighed[at] = replace(reading, probability=reading.probability / total, senses=senses)
        likeliest = max(weighed, key=lambda each: each.probability)
        return replace(
            analysis,
            readings=tuple(weighed),
            is_name=not likeliest.is_phrase
            and (analysis.is_name or _is_name(analysis, classes["name"])),
            extras={**analysis.extras, FIT: encoding.fit},
        )

    def _weighed_phrase(self, phrase: Reading, words_prior: float, made: Pass) -> Reading:
        """With its odds against the words taken one by one, which all of its words agree on."""
        models, literal = self._loaded(), f"{phrase.lemma}.literal"
        odds = models.meanings.odds([*phrase.meanings, literal], made, phrase.spans)
        prior = phrase.probability / words_prior
        weights = _reweighed(
            {m: p * prior for m, p in phrase.meanings.items()}, MEANING_PRIOR, odds
        )
        if literal in odds and weights:
            prior = sum(weights.values()) / odds[literal]
        if phrase.pos == "v" and phrase.spans:  # "a turn on the left" has no verb
            logits = models.network.describe(made, phrase.spans[:1]).classes
            prior *= min(1, math.exp(logits[CLASSES.index("v")] - logits[CLASSES.index("n")]))
        return replace(phrase, probability=prior, meanings=_normalised(weights))


def _is_in_doubt(analysis: Analysis) -> bool:
    likeliest = max((reading.probability for reading in analysis.readings), default=None)
    return likeliest is not None and (analysis.wants_senses or likeliest < SETTLED)


def _weighed_words(
    words: Sequence[Reading], odds: Mapping[str, float], classes: Mapping[str, float]
) -> list[Reading]:
    """A reading is as likely as its meanings together, and as its part of speech."""
    weighed = []
    # If a reading has no vectors of its own, only the tagger can judge between them.
    has_vectors = bool(odds) and all(reading.meanings for reading in words)
    for reading in words:
        priors = {
            meaning: share * reading.probability for meaning, share in reading.meanings.items()
        }
        weights = _reweighed(priors, MEANING_PRIOR, odds)
        plain = max(reading.probability, LEAST_READING) ** MEANING_PRIOR
        weight = sum(weights.values()) if has_vectors else plain
        tagged = classes[reading.pos or "other"]
        if reading.pos == "n":
            tagged += classes["name"]
        elif any(".aux." in meaning for meaning in reading.meanings):  # modals are tagged "other"
            tagged += classes["other"]
        weight *= (tagged + LEAST_CLASS) ** (WORD_CLASS if has_vectors else 1)
        weighed.append(replace(reading, probability=weight, meanings=_normalised(weights)))
    total = sum(reading.probability for reading in weighed) or 1
    return [replace(reading, probability=reading.probability / total) for reading in weighed]


def _reweighed(
    priors: Mapping[Key, float], power: float, odds: Mapping[Key, float]
) -> dict[Key, float]:
    return {key: prior**power * odds.get(key, 1) for key, prior in priors.items()}


def _normalised(weights: Mapping[Key, float]) -> dict[Key, float]:
    total = sum(weights.values()) or 1
    return {key: weight / total for key, weight in weights.items()}


def _is_name(analysis: Analysis, probability: float) -> bool:
    """A common word with a capital that neither the start of a sentence nor a headline explains."""
    passage = analysis.passage
    if analysis.pos or analysis.lemma or not passage.word[:1].isupper() or passage.word.isupper():
        return False
    if TITLE.search(passage.before):
        return True
    if not all(reading.lemma.islower() for reading in analysis.readings):
        return False
    is_inside = re.search(r"[\w,;] +$", passage.before) and not passage.text.istitle()
    return probability > (NAME_INSIDE if is_inside else NAME_AT_START)
