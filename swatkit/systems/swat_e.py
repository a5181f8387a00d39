"""SWAT-E (section 3.2): substitute in English, then translate."""

from collections import OrderedDict
from collections.abc import Collection
from dataclasses import dataclass

from msgspec.structs import replace

from swatkit.kinds import DICTIONARIES
from swatkit.model.results import Answer
from swatkit.model.values import Match, Word
from swatkit.runtime.job import Job
from swatkit.runtime.plan import Builtins
from swatkit.runtime.stepping import inline
from swatkit.systems import paper, steps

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
        # Several threads use it, and each of an OrderedDict's methods is atomic.
        self._known: OrderedDict[Word, Synonyms] = OrderedDict()

    async def _synonyms(self, job: Job, word: Word, direct: Collection[str]) -> Synonyms:
        """They do not depend on the sentence, so they are looked up once for each word."""
        found = self._known.pop(word, None) or await synonyms_of(job, word, direct)
        if not job.failures:
            self._known[word] = found
            if len(self._known) > REMEMBERED:
                self._known.popitem(last=False)
        return found

    @inline
    async def answer(self, job: Job) -> Answer:
        """Rank the target's synonyms in its sentence, and translate them."""
        analysis = await job.analyse(senses=False)
        reading = steps.target_reading(analysis)
        word = job.word(reading.lemma, reading.pos)
        direct = await steps.translations(job, word)
        if not direct:
            return Answer(reading, [], note=steps.why_unanswered(job, analysis))
        found = await transferred(job, await self._synonyms(job, word, direct))
        triples = paper.only_direct(found.triples, list(direct))
        if triples:
            best, answers, note = paper.hedged_best(triples), [t.word for t in triples], None
        else:
            answers, _ = await steps.most_frequent(job, direct)
            best, note = answers[:1], "no n-gram matched: backed off to unigram counts"
        oot = paper.filled(answers)
        substitutes = steps.in_order(oot, direct, triples, found.ngrams, found.english)
        return Answer(reading, substitutes, tuple(best), tuple(oot), note=note)


async def synonyms_of(job: Job, word: Word, direct: Collection[str]) -> Synonyms:
    """Return the synonyms that share any of the `direct` translations: the rest change nothing."""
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
