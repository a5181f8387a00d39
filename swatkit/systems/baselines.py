"""The task's two baselines, which ignore the sentence."""

from swatkit.model.results import Answer
from swatkit.runtime.job import Job
from swatkit.runtime.plan import Builtins
from swatkit.runtime.stepping import inline
from swatkit.systems import paper, steps


class Dict:
    """A dictionary's translations, in its own order."""

    builtins: Builtins = {
        "analysers": {"lexicon": {}, "encoder": {}},
        "dictionaries": {"memories": {}, "lexicon": steps.DESK_DICTIONARY},
        "inflectors": {"spanish": {}},
    }

    @inline
    async def answer(self, job: Job) -> Answer:
        """Look up the target's likeliest lemma."""
        analysis = await job.analyse(senses=False)
        reading = steps.target_reading(analysis)
        translations = await steps.translations(job, job.word(reading.lemma, reading.pos))
        if not translations:
            return Answer(reading, [], note=steps.why_unanswered(job, analysis))
        answers, note = await self._ordered(job, list(translations))
        return Answer(reading, steps.in_order(answers[: paper.OOT], translations), note=note)

    async def _ordered(self, job: Job, translations: list[str]) -> tuple[list[str], str | None]:
        return translations, None


class DictCorp(Dict):
    """A dictionary's translations, most frequent in a corpus first."""

    builtins: Builtins = {**Dict.builtins, "ngrams": {"ngram": {}}}

    async def _ordered(self, job: Job, translations: list[str]) -> tuple[list[str], str | None]:
        answers, is_known = await steps.most_frequent(job, translations)
        unknown = (
            f"no frequencies are known for these words of {job.to}: this is the dictionary's order"
        )
        return answers, None if is_known else unknown
