"""An open component, as the engine calls it: batched, timed, checked and blamed."""

import asyncio
import inspect
import threading
import time
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import anyio
import msgspec

from swatkit.errors import (
    ComponentError,
    LanguageError,
    PluginError,
    RefusedError,
    TemporaryError,
    describe,
)
from swatkit.extension.components import Limits
from swatkit.kinds import KINDS, Kind
from swatkit.runtime.plan import Plan
from swatkit.runtime.queue import BatchQueue, Ticket, deliver, while_wanted
from swatkit.runtime.threads import Threads, ordinary, outcome_of

MOST_STUCK = 16  # calls that have timed out, each of which still holds a thread
# These say nothing of any one request, so halving the batch would not help.
ABOUT_THE_BATCH = TemporaryError | RefusedError | LanguageError


@dataclass(frozen=True)
class Traits:
    """A component's optional attributes, with the config's settings on top."""

    version: str
    weight: float
    languages: list[str] | None
    is_idle: bool
    limits: Limits
    provides: frozenset[str]
    needs: frozenset[str]
    signals: Mapping[str, str]

    @classmethod
    def of(cls, plan: Plan, component: object) -> "Traits":
        """Read them from the component, or else from its factory."""

        def declared(name: str, default: Any) -> Any:
            return getattr(component, name, getattr(plan.factory, name, default))

        settings, languages = plan.settings, declared("languages", None)
        changes = {
            field: value
            for field in Limits.__struct_fields__
            if (value := getattr(settings, field, None)) is not None
        }
        if changes.keys() & {"timeout", "rate"}:  # only a queue can keep to these
            changes["inline"] = False
        if "http" in plan.from_engine:
            changes["remote"] = True
        return cls(
            str(declared("version", "")),
            declared("weight", 1.0) if settings.weight is None else settings.weight,
            None if languages is None else list(languages),
            declared("is_idle", False),
            msgspec.structs.replace(declared("limits", Limits()), **changes),
            names_in(declared("provides", ())),
            names_in(declared("needs", ())),
            declared("signals", {}),
        )


def names_in(declared: str | Iterable[str]) -> frozenset[str]:
    """Return what a `provides` or `needs` attribute names: one thing, or several."""
    return frozenset([declared] if isinstance(declared, str) else declared)


class OpenComponent:
    """A component and its queue. Raises PluginError if it lacks its kind's method."""

    def __init__(
        self,
        plan: Plan,
        instance: Any,
        traits: Traits,
        threads: Threads,
        kind: Kind[Any, Any] | None = None,
    ) -> None:
        self.plan, self.instance, self.traits, self.limits = plan, instance, traits, traits.limits
        self.name, self.kind = plan.name, kind or KINDS[plan.kind]
        self.stuck: set[asyncio.Future[Any]] = set()
        self._threads = threads
        self._next_turn = 0.0
        one = getattr(instance, self.kind.method, None)
        many = getattr(instance, f"{self.kind.method}_batch", None)
        if many is None and not inspect.iscoroutinefunction(one):
            raise PluginError(
                f"{plan.label}: it needs `async def {self.kind.method}` "
                f"or `def {self.kind.method}_batch`"
            )
        self._method: Callable[..., Any] = many or _batch_of_one(one)
        self._computes = not inspect.iscoroutinefunction(self._method)
        self.is_inline = self._computes and self.limits.inline and not self.limits.remote
        self.batch_size = self.limits.batch_size if many else 1
        workers = self.limits.concurrency or (1 if self._computes else 4)
        self._turns = threading.Semaphore(workers)
        queue = BatchQueue(self._serve, self.batch_size, workers, self.limits.batch_bytes, _bytes)
        self.queues = [] if self.is_inline else [queue]

    def submit(self, request: Any, is_urgent: bool) -> asyncio.Future[Any]:
        """Queue a request, and return where its answer or its exception will be."""
        return self.queues[0].submit(request, is_urgent)

    def describe(self, error: BaseException) -> str:
        """Return the message for one of its failures."""
        return describe(error)

    def answer_inline(self, requests: list[Any]) -> list[Any]:
        """Return an answer or an exception for each request, computed in this thread."""
        if len(requests) <= self.batch_size:
            try:
                with self._turns:
                    return self._checked(requests, self._method(requests))
            except BaseException as error:
                if len(requests) == 1:
                    return [ordinary(error)]
        half = len(requests) // 2
        return self.answer_inline(requests[:half]) + self.answer_inline(requests[half:])

    async def _serve(self, tickets: list[Ticket]) -> None:
        requests = [ticket.request for ticket in tickets]
        if self._computes:  # its thread would go on, and the next batch run beside it
            deliver(tickets, await self._answers(requests))
            return
        with while_wanted(tickets):
            deliver(tickets, await self._answers(requests))

    async def _answers(self, requests: list[Any]) -> list[Any]:
        try:
            return await self.call(requests)
        except Exception as error:
            if len(requests) == 1 or isinstance(error, ABOUT_THE_BATCH):
                return [error] * len(requests)
        # One request may have sunk the batch; the others deserve their answers.
        half = len(requests) // 2
        return await self._answers(requests[:half]) + await self._answers(requests[half:])

    async def wait_for_turn(self) -> None:
        """Keep to its `rate`."""
        while (wait := self._next_turn - time.monotonic()) > 0:
            await anyio.sleep(wait)
        if self.limits.rate:
            self._next_turn = time.monotonic() + 1 / self.limits.rate

    async def call(self, requests: list[Any]) -> list[Any]:
        """Call it once, within its time-out. Raises whatever sinks the whole batch."""
        await self.wait_for_turn()
        if self._computes:
            return await self._computed(requests)
        with anyio.move_on_after(self.limits.timeout):
            return self._checked(requests, await blamed(self._method(requests)))
        raise self._timed_out()

    async def _computed(self, requests: list[Any]) -> list[Any]:
        if len(self.stuck) >= MOST_STUCK:
            raise RefusedError(f"{MOST_STUCK} earlier calls have timed out and never returned")
        running = self._threads.start(lambda: self._checked(requests, self._method(requests)))
        await asyncio.wait([running], timeout=self.limits.timeout)
        if not running.done():
            self.stuck.add(running)
            running.add_done_callback(self.stuck.discard)
            raise self._timed_out()
        return outcome_of(running)  # type: ignore[no-any-return]

    def _timed_out(self) -> TemporaryError:
        return TemporaryError(f"no answer within {self.limits.timeout:g} s")

    def _checked(self, requests: list[Any], answers: Any) -> list[Any]:
        answers = list(answers)
        if len(answers) != len(requests):
            raise ComponentError(f"it gave {len(answers)} answers to {len(requests)} requests")
        return list(map(self._checked_one, requests, answers))

    def _checked_one(self, request: Any, answer: Any) -> Any:
        try:
            return answer if isinstance(answer, Exception) else self.kind.checked(request, answer)
        except Exception as error:
            return error


async def blamed(work: Awaitable[Any]) -> Any:
    """Await a plugin. A cancellation that nobody asked for, or an exit, is its own failure."""
    try:
        return await work
    except (asyncio.CancelledError, SystemExit) as error:
        task = asyncio.current_task()
        if task and task.cancelling():
            raise
        raise ordinary(error) from None


def _bytes(request: Any) -> int:
    return len(getattr(request, "text", "").encode())


def _batch_of_one(method: Any) -> Callable[[list[Any]], Awaitable[list[Any]]]:
    async def batch(requests: list[Any]) -> list[Any]:
        return [await method(requests[0])]

    return batch
