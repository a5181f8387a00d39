"""SWAT-E (section 3.2): substitute in English, then translate."""

from collections.abc import Collection
from dataclasses import dataclass

from msgspec.structs import replace

from swatkit.job import Job
from swatkit.kinds import DICTIONARIES
from swatkit.results import Answer
from swatkit.runtime.plan import Builtins
from swatkit.systems import paper, steps
from swatkit.values import Match, Reading, Word

REMEMBERED = 4096  # words


@dataclass
class Synonyms:
    """A word's English substitutes: the forms and the translations of each."""

    forms: steps.Fillers
    translations: dict[str, list[str]]


@dataclass
class Transferred:
    """The paper's list S, with what lies behind each of its words."""

    triples: list[paper.Triple]
    ngrams: dict[str, Match]
    english: dict[str, tuple[str, ...]]


class SwatE:
    """Substitute in English by n-gram coherence, then translate (SemEval-2010)."""

    builtins: Builtins = {
        "analysers": {"lexicon": {}, "encoder": {}},
        "dictionaries": {"memories": {}, "lexicon": steps.DESK_DICTIONARY},
        "inflectors": {"spanish": {}},
        "thesauri": {"lexicon": {}},
        "stemmers": {"lancaster": {}},
        "ngrams": {"ngram": {}},
    }

    def __init__(self) -> None:
        self._known: dict[Word, tuple[steps.Translations, Synonyms]] = {}

    async def _resources(self, job: Job, word: Word) -> tuple[steps.Translations, Synonyms]:
        """What does not depend on the sentence is looked up once for each word."""
        found = self._known.pop(word, None)
        if found is None:
            direct = await steps.translations(job, word)
            found = direct, await synonyms_of(job, word, direct)
        if not job.failures:
            self._known[word] = found
            if len(self._known) > REMEMBERED:
                del self._known[next(iter(self._known))]
        return found

    async def answer(self, job: Job) -> Answer:
        analysis = await job.analyse(senses=False)
        word = steps.target_word(job, analysis)
        reading = Reading(word.text, word.pos)
        direct, synonyms = await self._resources(job, word)
        if not direct:
            return Answer(reading, [], note=steps.why_unanswered(job, analysis))
        found = await transferred(job, synonyms)
        triples = paper.only_direct(found.triples, list(direct))
        if triples:
            best, answers, note = paper.hedged_best(triples), [t.word for t in triples], None
        else:
            answers = await steps.most_frequent(job, direct)
            best, note = answers[:1], "no n-gram matched: backed off to unigram counts"
        oot = paper.filled(answers)
        substitutes = steps.in_order(oot, direct, triples, found.ngrams, found.english)
        return Answer(reading, substitutes, tuple(best), tuple(oot), note=note)


async def synonyms_of(job: Job, word: Word, direct: Collection[str]) -> Synonyms:
    """Only what the filter to direct translations would keep, since the rest changes nothing."""
    words = [replace(word, text=synonym) for synonym in await steps.synonyms(job, word)]
    translations = {
        synonym: kept
        for synonym, reply in zip(words, await job.ask_each(DICTIONARIES, words), strict=True)
        if (kept := [lemma for lemma in steps.merged(reply) if lemma in direct])
    }
    forms = await steps.with_stem_families(job, list(translations))
    return Synonyms(forms, {synonym.text: kept for synonym, kept in translations.items()})


async def transferred(job: Job, synonyms: Synonyms) -> Transferred:
    """3.2.2: rank the synonyms in the sentence, and translate the ranking."""
    english = await steps.coherence(job, job.passage, synonyms.forms)
    found = Transferred(paper.transfer(english.triples, synonyms.translations), {}, {})
    for synonym in dict.fromkeys(triple.word for triple in english.triples):
        for translation in synonyms.translations[synonym]:
            found.ngrams.setdefault(translation, english.longest[synonym])
            found.english[translation] = (*found.english.get(translation, ()), synonym)[:3]
    return found
