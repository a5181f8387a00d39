"""An open component, as the engine calls it: batched, timed, checked and blamed."""

import asyncio
import inspect
import time
from collections.abc import Awaitable, Callable
from typing import Any

import anyio
import msgspec

from swatkit.components import Limits
from swatkit.errors import ComponentError, PluginError, RefusedError, TemporaryError, describe
from swatkit.kinds import KINDS
from swatkit.runtime.lane import Lane, Ticket, deliver, while_wanted
from swatkit.runtime.plan import Plan
from swatkit.runtime.threads import Threads


class Handle:
    def __init__(self, plan: Plan, component: Any, threads: Threads) -> None:
        self.plan, self.component = plan, component
        self.name, self.kind = plan.name, KINDS[plan.kind]
        self.limits = limits = limits_of(plan, component)
        weight = plan.settings.weight
        self.weight: float = getattr(component, "weight", 1.0) if weight is None else weight
        self._threads = threads
        self._next_turn = 0.0
        one = getattr(component, self.kind.method, None)
        many = getattr(component, f"{self.kind.method}_batch", None)
        if many is None and not inspect.iscoroutinefunction(one):
            raise PluginError(
                f"{plan.label}: it needs `async def {self.kind.method}` "
                f"or `def {self.kind.method}_batch`"
            )
        self._method: Callable[..., Any] = many or _batch_of_one(one)
        self._computes = not inspect.iscoroutinefunction(self._method)
        workers = limits.concurrency or (1 if self._computes else 4)
        self.batch_size = limits.batch_size if many else 1
        self.lanes = [Lane(self._serve, self.batch_size, workers, limits.batch_bytes)]

    def submit(self, request: Any) -> asyncio.Future[Any]:
        return self.lanes[0].submit(request)

    def describe(self, error: BaseException) -> str:
        return describe(error)

    async def _serve(self, tickets: list[Ticket]) -> None:
        requests = [ticket.request for ticket in tickets]
        if self._computes:
            deliver(tickets, await self.answers(requests))
            return
        with while_wanted(tickets):
            deliver(tickets, await self.answers(requests))

    async def answers(self, requests: list[Any]) -> list[Any]:
        """An answer or an exception for each request."""
        try:
            return await self.call(requests)
        except Exception as error:
            if len(requests) == 1 or isinstance(error, TemporaryError | RefusedError):
                return [error] * len(requests)
        # One request may have sunk the batch; the others deserve their answers.
        half = len(requests) // 2
        return await self.answers(requests[:half]) + await self.answers(requests[half:])

    async def wait_for_turn(self) -> None:
        while (wait := self._next_turn - time.monotonic()) > 0:
            await anyio.sleep(wait)
        if self.limits.rate:
            self._next_turn = time.monotonic() + 1 / self.limits.rate

    async def call(self, requests: list[Any]) -> list[Any]:
        await self.wait_for_turn()
        if self._computes:
            return await self._threads.run(lambda: self._checked(requests, self._method(requests)))
        with anyio.move_on_after(self.limits.timeout):
            return self._checked(requests, await self._method(requests))
        raise TemporaryError(f"no answer within {self.limits.timeout:g} s")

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


def limits_of(plan: Plan, component: Any) -> Limits:
    """The component's own limits, with the config's on top."""
    changes = {
        field: value
        for field in Limits.__struct_fields__
        if (value := getattr(plan.settings, field, None)) is not None
    }
    if "http" in plan.provided:
        changes["remote"] = True
    return msgspec.structs.replace(getattr(component, "limits", Limits()), **changes)


def _batch_of_one(method: Any) -> Callable[[list[Any]], Awaitable[list[Any]]]:
    async def batch(requests: list[Any]) -> list[Any]:
        return [await method(requests[0])]

    return batch
