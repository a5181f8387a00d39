"""The task's two baselines, which ignore the sentence."""

from swatkit.job import Job
from swatkit.results import Answer
from swatkit.runtime.plan import Builtins
from swatkit.systems import paper, steps
from swatkit.values import Reading


class Dict:
    """A dictionary's translations, in its own order."""

    builtins: Builtins = {
        "analysers": {"lexicon": {}, "encoder": {}},
        "dictionaries": {"memories": {}, "lexicon": steps.DESK_DICTIONARY},
        "inflectors": {"spanish": {}},
    }

    async def answer(self, job: Job) -> Answer:
        analysis = await job.analyse(senses=False)
        word = steps.target_word(job, analysis)
        translations = await steps.translations(job, word)
        answers = await self.ordered(job, list(translations))
        return Answer(
            Reading(word.text, word.pos),
            steps.in_order(answers[: paper.OOT], translations),
            note=None if answers else steps.why_unanswered(job, analysis),
        )

    async def ordered(self, job: Job, translations: list[str]) -> list[str]:
        return translations


class DictCorp(Dict):
    """A dictionary's translations, most frequent in a corpus first."""

    builtins: Builtins = {**Dict.builtins, "ngrams": {"ngram": {}}}

    async def ordered(self, job: Job, translations: list[str]) -> list[str]:
        return await steps.most_frequent(job, translations)
