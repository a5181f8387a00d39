"""Run many recipes side by side in one worker thread, with the inline components that they ask.

A recipe is a coroutine for one target, which pauses whenever it asks components. One step resumes
every recipe of a batch, gives each inline component all that they asked of it, and repeats. So a
batch leaves the event loop once, however many stages it has. Only a recipe that asks a component
with a queue comes back early, to wait there.
"""

import os
import types
from collections.abc import Awaitable, Callable, Generator, Sequence
from typing import Any, TypeVar

import anyio
import msgspec

from swatkit.runtime.component import OpenComponent
from swatkit.runtime.queue import BatchQueue, Ticket, deliver, language_pair
from swatkit.runtime.threads import Threads

BATCH = 32  # recipes in a step
WORKERS = min(os.cpu_count() or 1, 4)
Method = TypeVar("Method", bound=Callable[..., Any])


def inline(answer: Method) -> Method:
    """Mark a system's `answer` as awaiting nothing but its job, one thing at a time.

    The engine then runs whole batches of it in worker threads, which is much faster.
    """
    answer.is_inline = True  # type: ignore[attr-defined]
    return answer


class Call(msgspec.Struct):
    """A request to a component and, once it has been made, the answer or the exception."""

    component: OpenComponent
    request: Any
    answer: Any = None


@types.coroutine
def pause_for(calls: Sequence[Call]) -> Generator[Sequence[Call], None, None]:
    """Within a recipe: wait until the calls have their answers."""
    yield calls


class Recipe:
    """A coroutine in progress. `calls` is what it waits for, and is empty once it has ended."""

    def __init__(self, start: Callable[[], Awaitable[Any]]) -> None:
        self._start = start
        self._steps: Any = None  # made in the first step: one that is never run warns
        self.calls: Sequence[Call] = ()
        self.outcome: Any = None

    def resume(self) -> None:
        """Run it up to its next pause."""
        self._steps = self._steps or self._start()
        try:
            self.calls = self._steps.send(None)
        except StopIteration as end:
            self.calls, self.outcome = (), end.value


class Stepper:
    """Takes recipes from the event loop, and gives back their outcomes."""

    def __init__(self, threads: Threads) -> None:
        self._threads = threads
        self.queue = BatchQueue(self._serve, BATCH, WORKERS, room=BATCH)

    async def run(
        self, starts: Sequence[Callable[[], Awaitable[Any]]], is_urgent: bool
    ) -> list[Any]:
        """Run the coroutine that each of `starts` makes, and return what each returns."""
        recipes = list(map(Recipe, starts))
        await self._step(recipes, is_urgent)
        if waiting := [recipe for recipe in recipes if recipe.calls]:
            async with anyio.create_task_group() as tasks:
                for recipe in waiting:
                    tasks.start_soon(self._finish, recipe, is_urgent)
        return [recipe.outcome for recipe in recipes]

    async def _finish(self, recipe: Recipe, is_urgent: bool) -> None:
        while recipe.calls:
            queued = [call for call in recipe.calls if not call.component.is_inline]
            pending = [call.component.submit(call.request, is_urgent) for call in queued]
            try:
                for call, answer in zip(queued, pending, strict=True):
                    call.answer = await answer
            finally:
                for answer in pending:
                    answer.cancel()
            await self._step([recipe], is_urgent)

    async def _step(self, recipes: list[Recipe], is_urgent: bool) -> None:
        if error := await self.queue.submit(recipes, is_urgent):
            raise error

    async def _serve(self, tickets: list[Ticket]) -> None:
        recipes = [recipe for ticket in tickets for recipe in ticket.request]
        try:
            await self._threads.run(lambda: _advance(recipes))
            deliver(tickets, [None] * len(tickets))
        except Exception as error:
            deliver(tickets, [error] * len(tickets))


def _advance(recipes: list[Recipe]) -> None:
    while recipes:
        batches: dict[tuple[OpenComponent, object], list[Call]] = {}
        for recipe in recipes:
            recipe.resume()
            for call in recipe.calls:
                if call.component.is_inline:
                    batch = call.component, language_pair(call.request)
                    batches.setdefault(batch, []).append(call)
        for (component, _), calls in batches.items():
            answers = component.answer_inline([call.request for call in calls])
            for call, answer in zip(calls, answers, strict=True):
                call.answer = answer
        recipes = [r for r in recipes if r.calls and all(c.component.is_inline for c in r.calls)]
