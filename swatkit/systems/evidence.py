"""Gather what every component says of each candidate, as columns of numbers."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import numpy.typing as npt
from msgspec.structs import replace

from swatkit.job import Job
from swatkit.kinds import DICTIONARIES, LEMMATISERS, NGRAMS, RANKERS, THESAURI, TRANSLATORS
from swatkit.results import Alignment
from swatkit.systems import alignment, steps, swat_e
from swatkit.text import rough_stem
from swatkit.values import Analysis, Choice, Entry, Match, Reading, Scores, Word

Column = npt.NDArray[np.float64]
ALIGNMENT_ROUNDS = (("aligners", "service", "dictionary"),)


@dataclass
class Signal:
    """One column. `rows` says which candidates its `values` belong to; None means the first."""

    kind: str
    component: str
    name: str
    values: Column
    rows: list[int] | None = None
    scale: float = 1.0  # its component's `weight` setting

    @property
    def key(self) -> str:
        return f"{self.kind}.{self.component}.{self.name}" if self.component else self.name


@dataclass
class Evidence:
    """The candidates for one reading of the target."""

    reading: Reading
    rows: dict[str, int] = field(default_factory=dict)
    proposed_by: dict[str, tuple[str, ...]] = field(default_factory=dict)
    signals: list[Signal] = field(default_factory=list)
    standing: dict[str, str] = field(default_factory=dict)
    english: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    ngrams: Mapping[str, Match] = field(default_factory=dict)

    def propose(self, source: str, lemmas: Iterable[str]) -> list[int]:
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
        """A signal that the recipe itself works out, for candidates that are already there."""
        known = [lemma for lemma in values if lemma in self.rows]
        column = np.array([values[lemma] for lemma in known])
        self.signals.append(Signal("", "", name, column, [self.rows[lemma] for lemma in known]))

    def column(self, signal: Signal) -> Column:
        """A value for every candidate. What a ranker leaves out is below all that it scores."""
        values = signal.values
        if signal.rows is None and len(values) == len(self.rows):
            return values
        missing = 0.0
        if signal.kind == RANKERS.name and len(values):
            missing = values.min() - (0 if signal.rows is None else values.std() or 1)
        column = np.full(len(self.rows), missing)
        column[slice(len(values)) if signal.rows is None else signal.rows] = values
        return column


async def gather(
    job: Job, analysis: Analysis, readings: Sequence[Reading]
) -> tuple[list[Evidence], list[Alignment]]:
    words = [Word(r.lemma, r.pos, job.passage.language, job.to) for r in readings]
    found = [Evidence(reading) for reading in readings]
    for evidence, replies in zip(found, await job.ask_each(DICTIONARIES, words), strict=True):
        for name, entries in replies.items():
            _add_entries(evidence, name, entries)
    alignments = await _alignments(job, words[0], found) if job.names(TRANSLATORS) else []
    found = [evidence for evidence in found if evidence.rows]
    for evidence in found:
        word = replace(words[0], text=evidence.reading.lemma, pos=evidence.reading.pos)
        if analysis.compounds:
            await _add_compounds(job, evidence, word, analysis.compounds)
        if analysis.synonyms:
            await _add_synonyms(job, evidence, word, analysis.synonyms)
        if job.names(NGRAMS) and job.names(THESAURI):
            await _add_coherence(job, evidence, word)
        # In turn, so that each ranker scores the candidates that those before it proposed.
        for name in job.names(RANKERS):
            choice = Choice(analysis, evidence.reading, tuple(evidence.rows), job.to)
            if scores := (await job.ask(RANKERS, choice, name)).get(name):
                _add_scores(evidence, name, choice, scores)
        for signal in evidence.signals:
            signal.scale = job.weight(signal.kind, signal.component) if signal.kind else 1.0
        evidence.signals = [s for s in evidence.signals if s.scale and len(s.values)]
    return found, alignments


def _add_entries(evidence: Evidence, name: str, entries: Sequence[Entry]) -> None:
    evidence.standing |= {e.lemma: e.standing for e in entries if e.standing}
    weights = {entry.lemma: entry.weight for entry in entries if entry.standing != "banned"}
    shares = np.array(list(weights.values()), float)
    shares = np.sqrt(shares / shares.sum())
    evidence.signals.append(
        Signal(DICTIONARIES.name, name, "share", shares, evidence.propose(name, weights))
    )


def _add_scores(evidence: Evidence, name: str, choice: Choice, scores: Scores) -> None:
    rows = None
    if scores.candidates is not choice.candidates:
        evidence.propose(name, [lemma for lemma in scores.candidates if lemma not in evidence.rows])
        rows = [evidence.rows[lemma] for lemma in scores.candidates]
        if rows == list(range(len(evidence.rows))):
            rows = None
    for signal, values in scores.columns.items():
        evidence.signals.append(Signal(RANKERS.name, name, signal, np.asarray(values, float), rows))
    if scores.english and not evidence.english:
        evidence.english = dict(zip(scores.candidates, scores.english, strict=False))


async def _alignments(job: Job, word: Word, found: list[Evidence]) -> list[Alignment]:
    """Each translator's word for the target."""
    known = list(dict.fromkeys(lemma for evidence in found for lemma in evidence.rows))
    alignments = []
    for name in job.names(TRANSLATORS):
        if aligned := await alignment.find_target(job, word, known, [name], ALIGNMENT_ROUNDS):
            alignments.append(aligned)
            for evidence in found:
                rows = evidence.propose(name, [aligned.lemma])
                evidence.signals.append(Signal(TRANSLATORS.name, name, "aligned", np.ones(1), rows))
    return alignments


async def _add_compounds(
    job: Job, evidence: Evidence, word: Word, compounds: Sequence[str]
) -> None:
    """In "bank account", "cuenta bancaria" speaks for "banco" and against "orilla"."""
    phrases = [replace(word, text=compound, pos=None) for compound in compounds]
    stems = {
        rough_stem(part)
        for replies in await job.ask_each(DICTIONARIES, phrases)
        for translation in list(steps.merged(replies))[:3]
        for part in translation.split()
    }
    matching = (
        [lemma for lemma in evidence.rows if " " not in lemma and rough_stem(lemma) in stems]
        if stems
        else []
    )
    evidence.add("compound", dict.fromkeys(matching, 1.0))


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
