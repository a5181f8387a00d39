"""SWAT-S (section 3.3): translate the sentence, then substitute in Spanish."""

from collections.abc import Mapping

from swatkit.errors import ConfigError
from swatkit.extension.registry import unknown
from swatkit.kinds import TRANSLATORS
from swatkit.model.results import Answer
from swatkit.runtime.job import Job
from swatkit.runtime.plan import Builtins
from swatkit.runtime.stepping import inline
from swatkit.systems import alignment, paper, steps

# The paper has no aligners; with none configured, this is its order.
ROUNDS = (("aligners", "dictionary", "back-translation"), ("quotation",))


class SwatS:
    """Translate the sentence, then substitute by n-gram coherence (SemEval-2010)."""

    builtins: Builtins = {
        "analysers": {"lexicon": {}, "encoder": {}},
        "dictionaries": {"memories": {}, "lexicon": steps.DESK_DICTIONARY},
        "inflectors": {"spanish": {}},
        "thesauri": {"lexicon": {}},
        "lemmatisers": {"lexicon": {}, "simplemma": {}},
        "ngrams": {"ngram": {}},
        "translators": {},
        "aligners": {},
    }
    requires: Mapping[str, str] = {
        "translators": "needs a translator. For Spanish, on this machine: "
        "`sudo apt install apertium apertium-eng-spa`, then add --translator apertium."
    }

    def __init__(self, rounds: tuple[tuple[str, ...], ...] = ROUNDS) -> None:
        for name in (name for names in rounds for name in names):
            if name not in alignment.STEPS:
                raise ConfigError(f"rounds: the step {unknown(name, alignment.STEPS)}")
        self._rounds = rounds
        self.version = "/".join(",".join(names) for names in rounds)

    @inline
    async def answer(self, job: Job) -> Answer:
        """Find the target in a translation, and rank its translations in that place."""
        analysis = await job.analyse(senses=False)
        reading = steps.target_reading(analysis)
        word = job.word(reading.lemma, reading.pos)
        direct = await steps.translations(job, word)
        translators = job.names(TRANSLATORS)
        found = await alignment.find_target(job, word, list(direct), translators, self._rounds)
        if found is None and not direct:
            return Answer(reading, [], note=steps.why_unanswered(job, analysis))
        if found is None:
            oot = paper.filled((await steps.most_frequent(job, direct))[0])
            cause = "a component failed" if job.failures else "the target was not found"
            note = f"{cause}: backed off to unigram counts"
            return Answer(reading, steps.in_order(oot, direct), oot=tuple(oot), note=note)
        spanish = await steps.coherence(job, found.passage, steps.as_written(direct))
        oot = paper.filled(paper.keeping([t.word for t in spanish.triples], found.lemma))
        sources = direct | {found.lemma: (*direct.get(found.lemma, ()), found.translator)}
        substitutes = steps.in_order(oot, sources, spanish.triples, spanish.longest)
        return Answer(reading, substitutes, oot=tuple(oot), alignments=(found,))
