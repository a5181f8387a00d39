"""Turn queries, or a text's sentences, into jobs for the system, and its answers into results."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import anyio

from swatkit.errors import InputError, PluginError, SwatkitError, describe
from swatkit.model.query import Query, Unreadable, locate, part_of_speech
from swatkit.model.results import Result
from swatkit.model.sentence import Sentence
from swatkit.model.values import Analysis, SharedSentence, Span
from swatkit.runtime.component import blamed
from swatkit.runtime.finishing import finished
from swatkit.runtime.job import Job
from swatkit.runtime.pipeline import Pipeline
from swatkit.runtime.sentences import Splitter, sentence_around
from swatkit.runtime.stepping import Call, pause_for

MakeCalls = Callable[[Sequence[Call]], Awaitable[object]]
Work = Callable[[MakeCalls], Awaitable[Any]]


class Unit(NamedTuple):
    """A target in its sentence. `span` and `written` are as in the text that was given."""

    sentence: Sentence
    span: Span
    written: str
    shared: SharedSentence | None = None


@dataclass
class Answerer:
    """Answers through an open pipeline, with an engine's defaults."""

    pipeline: Pipeline
    system_name: str
    to: str
    top: int
    keeps_workings: bool

    async def queries(self, given: list[Any], is_urgent: bool) -> list[Result | SwatkitError]:
        """Return a result, or why there is none, for each query."""
        return await self._run([partial(self._query, each) for each in given], is_urgent)

    def units(self, splitter: Splitter, piece: str, is_last: bool) -> list[list[Unit]]:
        """Return the targets of each sentence that a piece of text completes."""
        found = []
        for sentence, written, offset in splitter.split(piece, is_last):
            shared, words = SharedSentence(), self.pipeline.grammars[sentence.language].words
            spans = map(sentence.original, words(sentence.text))
            found.append(
                [Unit(sentence, (a, b), written[a - offset : b - offset], shared) for a, b in spans]
            )
        return found

    async def gloss(self, asked: Query, units: list[Unit]) -> list[Result]:
        """Return a result for each word or phrase among the targets of whole sentences."""
        outcomes = await self._run([partial(self._glossed, asked, unit) for unit in units], False)
        results = [each for each in outcomes if each is not None]
        # Each word belongs to one result: a phrase's, if any has claimed it.
        owners = {span: result for result in reversed(results) for span in result.spans}
        return [r for r in results if owners.get((r.start, r.end), r) is r]

    async def _run(self, works: list[Work], is_urgent: bool) -> list[Any]:
        stepper = self.pipeline.stepper
        if getattr(self.pipeline.system.answer, "is_inline", False):
            return await stepper.run([partial(work, pause_for) for work in works], is_urgent)
        outcomes: list[Any] = [None] * len(works)

        async def make_calls(calls: Sequence[Call]) -> None:
            await stepper.run([partial(pause_for, calls)], is_urgent)

        async def on_the_loop(at: int) -> None:
            outcomes[at] = await works[at](make_calls)

        async with anyio.create_task_group() as tasks:
            for at in range(len(works)):
                tasks.start_soon(on_the_loop, at)
        return outcomes

    async def _query(
        self, query: Query | Unreadable, make_calls: MakeCalls
    ) -> Result | SwatkitError:
        try:
            if isinstance(query, Unreadable):
                raise InputError(query.error)
            language, target = self.pipeline.checked_source(query.language), locate(query)
            sentence = sentence_around(target, self.pipeline.grammars[language], language)
            span = target.start, target.end
            unit = Unit(sentence, span, target.text[target.start : target.end])
            return (await self._answer(query, unit, make_calls))[0]
        except SwatkitError as error:
            return error

    async def _glossed(self, asked: Query, unit: Unit, make_calls: MakeCalls) -> Result | None:
        try:
            result, job = await self._answer(asked, unit, make_calls)
        except SwatkitError as error:
            return Result(error=str(error))
        is_name = job.analysis.is_name or result.lemma[:1].isupper()
        stays = result.best in ((), (result.lemma,), (job.passage.word,))
        return None if is_name and stays and result.ok else result

    async def _answer(self, query: Query, unit: Unit, make_calls: MakeCalls) -> tuple[Result, Job]:
        pipeline, passage = self.pipeline, unit.sentence.passage(*unit.span)
        lemma = (query.lemma or "").replace("_", " ").strip() or None
        extras = {"sentence": unit.shared} if unit.shared else {}
        hints = Analysis(passage, lemma, part_of_speech(query.pos), extras=extras)
        to, region = pipeline.checked_language(query.to or self.to)
        job = Job(hints, to, region, query.top or self.top, pipeline.components, make_calls)
        try:
            answering = pipeline.system.answer(job)
            answer = await (answering if make_calls is pause_for else blamed(answering))
            answer = await finished(job, answer, pipeline.grammars[passage.language])
            spans = tuple(map(unit.sentence.original, answer.reading.spans))
        except Exception as error:
            raise PluginError(f"systems.{self.system_name}: {describe(error)}") from error
        result = Result(
            id=query.id,
            target=unit.written,
            start=unit.span[0],
            end=unit.span[1],
            lemma=lemma or answer.reading.lemma,
            pos=hints.pos or answer.reading.pos,
            spans=() if lemma else spans,
            substitutes=answer.substitutes,
            best=answer.best or (),
            oot=answer.oot or (),
            passage=passage,
            alignments=answer.alignments,
            note=answer.note,
            workings=answer.workings if self.keeps_workings else None,
            failures=tuple(job.failures[label] for label in sorted(job.failures)),
        )
        return result, job
