"""One query on its way through a system, and that system's means of asking components."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, Protocol

from msgspec.structs import replace

from swatkit.kinds import ANALYSERS, DICTIONARIES, Kind, Reply, Request
from swatkit.model.results import Answer, Failure
from swatkit.model.values import Analysis, Entry, Reading, Word
from swatkit.runtime.component import OpenComponent
from swatkit.runtime.plan import Builtins
from swatkit.runtime.stepping import Call

Replies = dict[str, Sequence[Entry]]  # by dictionary


class System(Protocol):
    """A recipe that turns components' answers into a ranking."""

    @property
    def builtins(self) -> Builtins:
        """The kinds that it uses, each with its own tables, shaped like a config."""

    async def answer(self, job: "Job") -> Answer:
        """Answer one query."""


class Job:
    """One target that a system is to answer, and the way to ask components about it.

    `passage` is its sentence, `hints` what the user said of it, and `to`, `region` and `top` what
    is wanted. Calls from all the jobs in progress are batched together. A component that fails is
    left out of the replies, and named in `failures`.
    """

    def __init__(
        self,
        hints: Analysis,
        to: str,
        region: str | None,
        top: int,
        components: Mapping[str, list[OpenComponent]],
        make_calls: Callable[[Sequence[Call]], Awaitable[object]],
    ) -> None:
        self.hints, self.passage = hints, hints.passage
        self.to, self.region, self.top = to, region, top
        self.failures: dict[str, Failure] = {}
        self.analysis = hints  # the last that `analyse` returned
        self.looked_up: dict[Word, Replies] = {}
        self.components = components
        self._make_calls = make_calls

    def names(self, kind: Kind[Any, Any]) -> list[str]:
        """Return the names of the components of a kind, in the config's order."""
        return [component.name for component in self.components[kind.name]]

    def word(self, lemma: str, pos: str | None) -> Word:
        """Return a word of the target's language, ready to be looked up."""
        return Word(lemma, pos, self.passage.language, self.to, self.region)

    async def ask(
        self, kind: Kind[Request, Reply], request: Request, only: str | None = None
    ) -> dict[str, Reply]:
        """Ask every component of a kind, or `only` the one so named. Returns replies by name."""
        return (await self.ask_each(kind, [request], only))[0]

    async def ask_each(
        self, kind: Kind[Request, Reply], requests: Sequence[Request], only: str | None = None
    ) -> list[dict[str, Reply]]:
        """Like `ask`, for several requests at once."""
        components = [each for each in self.components[kind.name] if only in (None, each.name)]
        replies = await self._replies(components, requests)
        if kind.name != DICTIONARIES.name:
            return replies
        if only is None:
            self.looked_up.update(zip(requests, replies, strict=True))  # type: ignore[arg-type]
        return list(map(_without_banned, replies))  # type: ignore[arg-type]

    async def _replies(
        self, components: Sequence[OpenComponent], requests: Sequence[Any]
    ) -> list[dict[str, Any]]:
        calls = [Call(component, request) for request in requests for component in components]
        if calls:
            await self._make_calls(calls)
        replies: list[dict[str, Any]] = [{} for _ in requests]
        for at, call in enumerate(calls):
            if isinstance(call.answer, Exception):
                label = call.component.plan.label
                self.failures.setdefault(
                    label, Failure(label, call.component.describe(call.answer))
                )
            else:
                replies[at // len(components)][call.component.name] = call.answer
        return replies

    async def analyse(self, senses: bool = True) -> Analysis:
        """Pass the target through each analyser. There is always a reading, likeliest first.

        Without `senses`, the lemma and the part of speech are all that is worked out.
        """
        hints = self.hints
        analysis = replace(hints, wants_senses=senses)
        for analyser in self.components[ANALYSERS.name]:
            (reply,) = await self._replies([analyser], [analysis])
            analysis = reply.get(analyser.name, analysis)
        readings = sorted(analysis.readings, key=lambda reading: -reading.probability)
        as_written = Reading(hints.lemma or self.passage.word.lower(), hints.pos)
        self.analysis = replace(analysis, readings=tuple(readings) or (as_written,))
        return self.analysis


def _without_banned(replies: Replies) -> Replies:
    """No system gets to see a word that any of the dictionaries bans."""
    banned = {
        e.lemma.casefold() for entries in replies.values() for e in entries if e.rule == "banned"
    }
    if not banned:
        return replies
    return {
        name: [entry for entry in entries if entry.lemma.casefold() not in banned]
        for name, entries in replies.items()
    }
