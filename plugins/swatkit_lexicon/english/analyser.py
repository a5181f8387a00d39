"""List the ways to read a target: its lemmas, and the phrases that it may be part of."""

import re
from collections.abc import Sequence
from functools import lru_cache, partial

from msgspec.structs import replace

from swatkit import Analysis, Limits, Passage, Reading
from swatkit_lexicon.english.phrases import Found, find_phrases, words_of
from swatkit_lexicon.english.tables import English, Headword, Meaning, shares_by_senses

CLITIC = re.compile(r"(?<=\w)(?:n't|'(?:s|re|ve|ll|d|m))$", re.IGNORECASE)
CLIPPED = {"can't": "can", "won't": "will", "shan't": "shall", "ain't": "be"}
# A word that a headline would give a capital.
UNCAPITALISED = re.compile(r"\b(?!(?:and|but|for|its|nor|off|out|per|the|via)\b)[a-z]{3}")
LONGER_PHRASE = 6  # how much likelier each further word makes a phrase than one that it holds
WRONG_NUMBER = 0.01  # what is left of a meaning that only the plural has, in the singular


class Analyser(English):
    """Lemmas, phrases and meanings from the shipped dictionary, each with its prior."""

    provides = ("readings",)
    limits = Limits(batch_size=512, inline=True)

    def __init__(self) -> None:
        super().__init__()
        self._phrases_in = lru_cache(256)(partial(find_phrases, starting=self.phrases_from))

    def analyse_batch(self, analyses: Sequence[Analysis]) -> list[Analysis]:
        """Add readings. Those of an earlier analyser are kept, and only filled in."""
        return [self._analyse(analysis) for analysis in analyses]

    def _analyse(self, analysis: Analysis) -> Analysis:
        if analysis.readings:
            return replace(analysis, readings=tuple(map(self._completed, analysis.readings)))
        passage = analysis.passage
        word = CLIPPED.get(passage.word.lower()) or CLITIC.sub("", passage.word)
        own = [each for each in self._headwords(analysis, word) if analysis.pos in (None, each.pos)]
        total = sum(each.weight for each in own)
        readings = [self._reading(each.lemma, each.pos, each.weight / total, word) for each in own]
        phrases = (
            self._phrases(analysis, word) if analysis.wants_senses or not analysis.lemma else []
        )
        if whole := [phrase for phrase in phrases if not phrase.is_phrase]:
            readings = whole  # the user has marked the phrase itself
        elif not (readings or analysis.lemma) and "-" in word:  # "half-eaten" is a kind of "eaten"
            last = replace(passage, start=passage.start + word.rindex("-") + 1)
            return replace(self._analyse(replace(analysis, passage=last)), passage=passage)
        else:
            readings += phrases
        total = sum(reading.probability for reading in readings)
        readings = [replace(each, probability=each.probability / total) for each in readings]
        is_name = not own and not whole and word[:1].isupper() and _capitals_tell(passage, word)
        return replace(analysis, readings=tuple(readings), is_name=is_name)

    def _headwords(self, analysis: Analysis, word: str) -> list[Headword]:
        if analysis.lemma:
            found = self.forms(analysis.lemma.lower())
            weights = {each[:2]: each.weight for each in found}
            named = self.headwords([analysis.lemma])
            return [each._replace(weight=weights.get(each[:2], 1)) for each in named] or found
        plain = word.lower()
        # Open, closed or hyphenated, a compound is one word.
        parts = re.split(r"[\s-]+", plain)
        spellings = dict.fromkeys(
            [plain, *(joint.join(parts) for joint in (" ", "-", "")), plain.replace(".", "")]
        )
        found = next(filter(None, map(self.forms, spellings)), [])
        if not found and len(parts) > 1:  # one of WordNet's phrasal verbs, maybe with its object
            verbs = [each.lemma for each in self.forms(parts[0]) if each.pos == "v"]
            for rest in parts[1:], parts[-1:]:
                found = found or self.headwords([" ".join([verb, *rest]) for verb in verbs])
        return _fitting_case(found, word, analysis.passage)

    def _phrases(self, analysis: Analysis, word: str) -> list[Reading]:
        """The phrases that hold the marked words, with their odds as their probabilities."""
        passage = analysis.passage
        start, end = passage.start, passage.start + len(word)

        def holds_the_mark(found: Found) -> bool:
            starts, ends = zip(*found.spans, strict=True)
            return start in starts and (end in ends or passage.end in ends)

        readings = []
        for found in filter(holds_the_mark, self._phrases_in(passage.text)):
            lemma, pos, spans = found.phrase.lemma, found.phrase.pos, found.spans
            written = " ".join(passage.text[slice(*span)] for span in spans)
            is_whole = start == spans[0][0] and passage.end >= spans[-1][1]
            if analysis.lemma and (is_whole or pos != analysis.pos):
                continue
            if analysis.pos not in (None, pos) or (not lemma.islower() and written.islower()):
                continue
            odds = found.odds * LONGER_PHRASE ** (len(spans) - 2)
            reading = self._reading(lemma, pos, odds, written)
            readings.append(replace(reading, is_phrase=not is_whole, spans=spans))
        return readings

    def _reading(self, lemma: str, pos: str, probability: float, written: str) -> Reading:
        meanings = self.meanings(lemma, pos)
        is_singular = words_of(written) == words_of(lemma) and pos == "n" and lemma[-1] != "s"
        shares = [
            each.share * (WRONG_NUMBER if is_singular and "plural" in each.labels else 1)
            for each in meanings
        ]
        by_id = _by_id(meanings, shares)
        return Reading(
            lemma,
            pos or None,
            probability * (sum(shares) or 1),
            self.senses(lemma, pos),
            meanings=by_id,
        )

    def _completed(self, reading: Reading) -> Reading:
        meanings = self.meanings(reading.lemma, reading.pos)
        if reading.meanings or not meanings:
            return reading
        if reading.senses:
            return replace(
                reading, meanings=_by_id(meanings, shares_by_senses(meanings, reading.senses))
            )
        shares = [each.share for each in meanings]
        return replace(
            reading,
            senses=self.senses(reading.lemma, reading.pos),
            meanings=_by_id(meanings, shares),
        )


def _by_id(meanings: Sequence[Meaning], shares: Sequence[float]) -> dict[str, float]:
    return {
        m.id: share / sum(shares)
        for m, share in zip(meanings, shares, strict=True)
        if m.id and share
    }


def _fitting_case(found: list[Headword], word: str, passage: Passage) -> list[Headword]:
    """ "US" is not "us", and in the middle of a sentence "Turkey" is not "turkey"."""
    common = [each for each in found if each.lemma.islower()]
    if word.islower():
        return common or found
    acronyms = [each for each in found if each.lemma.isupper()]
    proper = [each for each in found if each not in common and each not in acronyms]
    if (
        word.removesuffix("s").isupper()
        and acronyms
        and (_capitals_tell(passage, word) or not common)
    ):
        return acronyms
    if proper and _capitals_tell(passage, word):
        return proper
    return common + proper or found


def _capitals_tell(passage: Passage, word: str) -> bool:
    """Whether the word's capitals are its own, and not a sentence's start or a headline's."""
    others = passage.before + passage.after
    if word.isupper():
        return not others.isupper()
    has_small_words = UNCAPITALISED.search(others) or others.count(" ") < 4
    return bool(has_small_words and re.search(r"""[\w,;][ ]*["'“(]?$""", passage.before))
