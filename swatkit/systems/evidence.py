"""Gather what every component says of each candidate, as columns of numbers."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import numpy.typing as npt
from msgspec.structs import replace

from swatkit.kinds import DICTIONARIES, LEMMATISERS, NGRAMS, RANKERS, THESAURI, TRANSLATORS
from swatkit.model.results import Alignment
from swatkit.model.values import Analysis, Choice, Entry, Match, Reading, Scores, Word
from swatkit.runtime.component import OpenComponent
from swatkit.runtime.job import Job
from swatkit.systems import alignment, swat_e

Column = npt.NDArray[np.float64]
ALIGNMENT_ROUNDS = (("aligners", "service", "dictionary"),)
OWN_SIGNALS = ("synonyms", "coherence")  # those that the recipe itself works out
USUAL_SIGNAL = {DICTIONARIES.name: "share", TRANSLATORS.name: "aligned"}


def signal_key(component: OpenComponent, signal: str | None = None) -> str:
    """Return the name under which a component's signal, or else its only one, is weighted.

    Declared signals go by their factory's name, so that they keep their weights whatever the table
    is called. Any others go by the table's name, which is all that tells two glossaries apart.
    """
    plan, declared = component.plan, component.traits.signals
    signal = signal or next(iter(declared), None) or USUAL_SIGNAL[plan.kind]
    return f"{plan.kind}.{plan.plugin if signal in declared else plan.name}.{signal}"


@dataclass
class Signal:
    """One column. `rows` says which candidates its `values` belong to; None means the first."""

    key: str
    values: Column
    rows: list[int] | None = None
    kind: str = ""
    source: str = ""  # its component's table
    scale: float = 1.0  # its component's `weight` setting


@dataclass
class Evidence:
    """The candidates for one reading of the target, each with its row, and all the signals."""

    reading: Reading
    rows: dict[str, int] = field(default_factory=dict)
    proposed_by: dict[str, tuple[str, ...]] = field(default_factory=dict)
    signals: list[Signal] = field(default_factory=list)
    meanings: Scores | None = None  # from the first ranker that knows any
    ngrams: Mapping[str, Match] = field(default_factory=dict)

    def propose(self, source: str, lemmas: Iterable[str]) -> list[int]:
        """Make distinct lemmas candidates, if they are not, and return their rows."""
        if not self.rows:  # the usual case, worth a short cut
            self.rows = {lemma: row for row, lemma in enumerate(lemmas)}
            self.proposed_by = dict.fromkeys(self.rows, (source,))
            return list(self.rows.values())
        rows = []
        for lemma in lemmas:
            rows.append(self.rows.setdefault(lemma, len(self.rows)))
            self.proposed_by[lemma] = (*self.proposed_by.get(lemma, ()), source)
        return rows

    def add(self, name: str, values: Mapping[str, float]) -> None:
        """Add one of the recipe's own signals, for candidates that are already there."""
        if known := [lemma for lemma in values if lemma in self.rows]:
            column = np.array([values[lemma] for lemma in known])
            self.signals.append(Signal(name, column, [self.rows[lemma] for lemma in known]))

    def add_from(
        self, component: OpenComponent, name: str | None, values: Column, rows: list[int] | None
    ) -> None:
        """Add a component's signal, unless its weight is 0."""
        if len(values) and (scale := component.traits.weight):
            key = signal_key(component, name)
            self.signals.append(
                Signal(key, values, rows, component.plan.kind, component.name, scale)
            )

    def column(self, signal: Signal) -> Column:
        """Return a value for every candidate. What a ranker leaves out is below all it scores."""
        values = signal.values
        if signal.rows is None and len(values) == len(self.rows):
            return values
        missing = 0.0
        if signal.kind == RANKERS.name:
            missing = values.min() - (0 if signal.rows is None else values.std() or 1)
        column = np.full(len(self.rows), missing)
        column[slice(len(values)) if signal.rows is None else signal.rows] = values
        return column

    def support(self) -> Column:
        """Return how far the sentence allows each candidate's meaning, from 0 to 1."""
        column = np.ones(len(self.rows))
        if self.meanings and self.meanings.support is not None:
            column[[self.rows[lemma] for lemma in self.meanings.candidates]] = self.meanings.support
        return column

    def meant(self, lemma: str) -> tuple[tuple[str, ...], Entry | None]:
        """Return the English words that a candidate stands for here, and its entry for them."""
        scores, row = self.meanings, self.rows[lemma]
        if scores is None:
            return (), None
        if row >= len(scores.candidates) or scores.candidates[row] != lemma:
            if lemma not in scores.candidates:
                return (), None
            row = scores.candidates.index(lemma)
        return scores.english[row] if scores.english else (), scores.entries[
            row
        ] if scores.entries else None


async def gather(
    job: Job, analysis: Analysis, readings: Sequence[Reading]
) -> tuple[list[Evidence], list[Alignment]]:
    """Return the evidence for each reading that has any candidate, and the translators' words."""
    words = [job.word(reading.lemma, reading.pos) for reading in readings]
    found = [Evidence(reading) for reading in readings]
    for evidence, replies in zip(found, await job.ask_each(DICTIONARIES, words), strict=True):
        for dictionary in job.components[DICTIONARIES.name]:
            if entries := replies.get(dictionary.name):
                _add_entries(evidence, dictionary, entries)
    alignments = await _alignments(job, words[0], found) if job.names(TRANSLATORS) else []
    found = [evidence for evidence in found if evidence.rows]
    for evidence in found:
        word = job.word(evidence.reading.lemma, evidence.reading.pos)
        if analysis.synonyms:
            await _add_synonyms(job, evidence, word, analysis.synonyms)
        if job.names(NGRAMS) and job.names(THESAURI):
            await _add_coherence(job, evidence, word)
        # In turn, so that each ranker scores the candidates that those before it proposed.
        for ranker in job.components[RANKERS.name]:
            choice = Choice(analysis, evidence.reading, tuple(evidence.rows), job.to, job.region)
            if scores := (await job.ask(RANKERS, choice, ranker.name)).get(ranker.name):
                _add_scores(evidence, ranker, choice, scores)
    return found, alignments


def _add_entries(evidence: Evidence, dictionary: OpenComponent, entries: Sequence[Entry]) -> None:
    weights: dict[str, float] = {}
    for entry in entries:
        weights[entry.lemma] = weights.get(entry.lemma, 0) + entry.weight
    shares = np.array(list(weights.values()), float)
    rows = evidence.propose(dictionary.name, weights)
    evidence.add_from(dictionary, None, np.sqrt(shares / shares.sum()), rows)


def _add_scores(evidence: Evidence, ranker: OpenComponent, choice: Choice, scores: Scores) -> None:
    rows = None
    if scores.candidates is not choice.candidates:
        new = dict.fromkeys(lemma for lemma in scores.candidates if lemma not in evidence.rows)
        evidence.propose(ranker.name, new)
        rows = [evidence.rows[lemma] for lemma in scores.candidates]
        if rows == list(range(len(evidence.rows))):
            rows = None
    for signal, values in scores.columns.items():
        evidence.add_from(ranker, signal, np.asarray(values, float), rows)
    if not evidence.meanings and (scores.english or scores.entries):
        evidence.meanings = scores


async def _alignments(job: Job, word: Word, found: list[Evidence]) -> list[Alignment]:
    """Each translator's word for the target."""
    known = list(dict.fromkeys(lemma for evidence in found for lemma in evidence.rows))
    alignments = []
    for translator in job.components[TRANSLATORS.name]:
        name = translator.name
        if aligned := await alignment.find_target(job, word, known, [name], ALIGNMENT_ROUNDS):
            alignments.append(aligned)
            for evidence in found:
                rows = evidence.propose(name, [aligned.lemma])
                evidence.add_from(translator, None, np.ones(1), rows)
    return alignments


async def _add_synonyms(
    job: Job, evidence: Evidence, word: Word, synonyms: Mapping[str, float]
) -> None:
    """As in SWAT-E: each English substitute passes its weight on to its translations."""
    forms = [replace(word, text=form) for form in synonyms]
    lemmas = [
        replace(form, text=next((lemma for each in reply.values() for lemma in each), form.text))
        for form, reply in zip(forms, await job.ask_each(LEMMATISERS, forms), strict=True)
    ]
    support: dict[str, float] = {}
    replies = await job.ask_each(DICTIONARIES, lemmas)
    for lemma, probability, reply in zip(lemmas, synonyms.values(), replies, strict=True):
        for entries in reply.values() if lemma.text != word.text else ():
            total = sum(entry.weight for entry in entries)
            for entry in entries:
                share = probability * entry.weight / total
                support[entry.lemma] = support.get(entry.lemma, 0) + share
    evidence.propose(
        "synonyms", [t for t, s in support.items() if s > 0.02 and t not in evidence.rows]
    )
    evidence.add("synonyms", {lemma: math.log1p(200 * share) for lemma, share in support.items()})


async def _add_coherence(job: Job, evidence: Evidence, word: Word) -> None:
    """SWAT-E's triples, each word's folded into one number in which longer n-grams dominate."""
    found = await swat_e.transferred(job, await swat_e.synonyms_of(job, word, evidence.rows))
    totals: dict[str, float] = {}
    for lemma, n, f in found.triples:
        totals[lemma] = totals.get(lemma, 0) + f * 30 ** (n - 2)
    top = max(totals.values(), default=1)
    evidence.add("coherence", {lemma: math.sqrt(total / top) for lemma, total in totals.items()})
    evidence.ngrams = found.ngrams
