"""One query on its way through a system, and that system's means of asking components."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from msgspec.structs import replace

from swatkit.english import inflection_of
from swatkit.kinds import ANALYSERS, INFLECTORS, Kind, Reply, Request
from swatkit.results import Answer, Failure, Substitute
from swatkit.runtime.handle import Handle
from swatkit.runtime.plan import Builtins
from swatkit.values import Analysis, Form, Reading, Slot


class System(Protocol):
    """A recipe. Only the kinds in `builtins` are opened, with the tables given there."""

    @property
    def builtins(self) -> Builtins: ...

    async def answer(self, job: "Job") -> Answer: ...


class Job:
    """Calls from all the jobs in progress are batched together.

    A component that fails is left out of the answers, and named in the result.
    """

    def __init__(self, hints: Analysis, to: str, top: int, handles: Mapping[str, list[Handle]]):
        self.hints = hints
        self.passage = hints.passage
        self.to = to
        self.top = top
        self.failures: dict[str, Failure] = {}
        self._handles = handles

    def names(self, kind: Kind[Any, Any]) -> list[str]:
        """The components of a kind, in the config's order."""
        return [handle.name for handle in self._handles[kind.name]]

    def weight(self, kind: str, name: str) -> float:
        """How much a component counts: its `weight` setting, or else its own attribute."""
        return next(handle.weight for handle in self._handles[kind] if handle.name == name)

    async def ask(
        self, kind: Kind[Request, Reply], request: Request, only: str | None = None
    ) -> dict[str, Reply]:
        """Ask every component of a kind at once, or `only` the one so named."""
        return (await self.ask_each(kind, [request], only))[0]

    async def ask_each(
        self, kind: Kind[Request, Reply], requests: Sequence[Request], only: str | None = None
    ) -> list[dict[str, Reply]]:
        replies: list[dict[str, Reply]] = [{} for _ in requests]
        asked: list[tuple[Handle, dict[str, Reply], asyncio.Future[Any]]] = [
            (handle, reply, handle.submit(request))
            for handle in self._handles[kind.name]
            if only in (None, handle.name)
            for request, reply in zip(requests, replies, strict=True)
        ]
        try:
            for handle, reply, pending in asked:
                answer = await pending
                if isinstance(answer, Exception):
                    label = handle.plan.label
                    self.failures.setdefault(label, Failure(label, handle.describe(answer)))
                else:
                    reply[handle.name] = answer
        except asyncio.CancelledError:
            for _, _, pending in asked:
                pending.cancel()
            raise
        return replies

    async def analyse(self, senses: bool = True) -> Analysis:
        """Pass the target through each analyser. There is always a reading, likeliest first."""
        hints = self.hints
        analysis = replace(hints, wants_senses=senses)
        for name in self.names(ANALYSERS):
            analysis = (await self.ask(ANALYSERS, analysis, name)).get(name, analysis)
        readings = sorted(analysis.readings, key=lambda reading: -reading.probability)
        as_written = Reading(hints.lemma or self.passage.word.lower(), hints.pos)
        return replace(analysis, readings=tuple(readings) or (as_written,))

    async def inflected(self, substitutes: list[Substitute], reading: Reading) -> list[Substitute]:
        """With their forms, from the first inflector that knows the language."""
        forms: Sequence[Form] = [Form(substitute.lemma) for substitute in substitutes]
        inflection = inflection_of(self.passage, reading)
        if substitutes and reading.pos and (inflection or reading.pos == "n"):
            slot = Slot(tuple(form.text for form in forms), reading.pos, inflection, self.to)
            forms = next(filter(None, (await self.ask(INFLECTORS, slot)).values()), forms)
        return [
            replace(substitute, form=form.text, gender=form.gender)
            for substitute, form in zip(substitutes, forms, strict=True)
        ]
