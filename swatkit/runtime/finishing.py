"""What the engine does to every system's answer: a glossary's rules, then forms and labels."""

from collections.abc import Sequence
from copy import copy
from itertools import cycle, islice

from msgspec.structs import replace

from swatkit.extension.components import Grammar
from swatkit.kinds import DICTIONARIES, INFLECTORS
from swatkit.model.results import Answer, Substitute
from swatkit.model.values import Entry, Form, Slot
from swatkit.runtime.job import Job, Replies

OOT = 10


async def finished(job: Job, answer: Answer, grammar: Grammar) -> Answer:
    """Return the answer as users get it, with `best` and `oot` filled in."""
    word = job.word(answer.reading.lemma, answer.reading.pos)
    if word not in job.looked_up:
        await job.ask(DICTIONARIES, word)
    replies = job.looked_up[word]
    lemmas = tuple(substitute.lemma for substitute in answer.substitutes)
    answer = replace(
        answer,
        best=lemmas[:1] if answer.best is None else answer.best,
        oot=lemmas[:OOT] if answer.oot is None else answer.oot,
    )
    listed = [entry for entries in replies.values() for entry in entries]
    if any(entry.rule for entry in listed):
        answer = _under_rules(answer, replies)
    # The entry for the meaning that the system chose, or else the first dictionary's first.
    entries = {e.lemma: e for e in reversed(listed)} | answer.entries
    substitutes = list(map(copy, answer.substitutes[: job.top]))
    forms = await _forms(job, answer, [each.lemma for each in substitutes], entries, grammar)
    for substitute, form in zip(substitutes, forms, strict=True):
        substitute.form, substitute.gender = form.text, substitute.gender or form.gender
        if entry := entries.get(substitute.lemma):
            substitute.meaning = substitute.meaning or entry.meaning
            substitute.labels = substitute.labels or tuple(entry.labels)
        if substitute.meaning and not substitute.english:
            substitute.english = (substitute.meaning,)
    return replace(answer, substitutes=substitutes)


def _under_rules(answer: Answer, replies: Replies) -> Answer:
    """Drop what is banned, and lift what must come first above everything else."""
    ruled = [(name, entry) for name, entries in replies.items() for entry in entries]
    banned = {entry.lemma.casefold() for _, entry in ruled if entry.rule == "banned"}
    ruled = [(name, entry) for name, entry in ruled if entry.lemma.casefold() not in banned]
    kept = {s.lemma: copy(s) for s in answer.substitutes if s.lemma.casefold() not in banned}
    total = sum(substitute.score for substitute in kept.values()) or 1
    lift = max((substitute.score for substitute in kept.values()), default=0) or 1
    firsts = {entry.lemma: name for name, entry in ruled if entry.rule == "first"}
    if not (kept or firsts):  # a translator's word was all that the system had
        firsts = {entry.lemma: name for name, entry in ruled[:1]}
    for lemma, name in firsts.items():
        kept.setdefault(lemma, Substitute(lemma, 0, proposed_by=(name,))).score += lift
    ranked = sorted(kept.values(), key=lambda each: (each.lemma not in firsts, -each.score))
    scale = total / (sum(substitute.score for substitute in ranked) or 1)
    for substitute in ranked:
        substitute.score = round(substitute.score * scale, 4)

    lemmas = [substitute.lemma for substitute in ranked]
    best = [lemma for lemma in answer.best or () if lemma in kept and not firsts] or lemmas[:1]
    given = answer.oot or ()
    oot = lemmas[: len(firsts)] + [
        x for x in given if x.casefold() not in banned and x not in firsts
    ]
    # The paper's systems fill their ten places with repeats; the others, with further words.
    has_repeats = len(set(given)) < len(given)
    filled = cycle(oot or lemmas) if has_repeats else dict.fromkeys([*oot, *lemmas])
    return replace(answer, substitutes=ranked, best=tuple(best), oot=tuple(islice(filled, OOT)))


async def _forms(
    job: Job, answer: Answer, lemmas: Sequence[str], entries: dict[str, Entry], grammar: Grammar
) -> list[Form]:
    """From each word's own entry, or else from the first inflector that knows the language."""
    pos, inflection = answer.reading.pos, grammar.inflection(job.passage, answer.reading)
    forms = [Form(lemma) for lemma in lemmas]
    if lemmas and pos and (inflection or pos == "n"):
        replies = await job.ask(INFLECTORS, Slot(tuple(lemmas), pos, inflection, job.to))
        forms = list(next(filter(None, replies.values()), forms))
    for at, lemma in enumerate(lemmas):
        if entry := entries.get(lemma):
            text = entry.plural if inflection == "plural" and entry.plural else forms[at].text
            forms[at] = Form(text, entry.gender or forms[at].gender)
    return forms
