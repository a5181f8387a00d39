"""A queue that turns requests from many callers into batches."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

import anyio
import msgspec


class Ticket(msgspec.Struct, gc=False):
    """A request, and where its answer goes. A failure is a result too: an exception object."""

    request: Any
    answer: asyncio.Future[Any]


class Lane:
    """Workers take whatever has gathered while they were busy, so nothing waits for a timer."""

    def __init__(
        self,
        handle: Callable[[list[Ticket]], Awaitable[None]],
        batch_size: int,
        workers: int,
        batch_bytes: int | None = None,
    ) -> None:
        self.workers = workers
        self._handle = handle
        self._batch_size = batch_size
        self._batch_bytes = batch_bytes
        # A queue for each language pair, since a service takes one pair in a request.
        self._queues: dict[tuple[str, str], deque[Ticket]] = {}
        self._has_work = asyncio.Event()

    def submit(self, request: Any) -> asyncio.Future[Any]:
        answer = asyncio.get_running_loop().create_future()
        pair = language_pair(request)
        if pair not in self._queues:
            self._queues[pair] = deque()
        self._queues[pair].append(Ticket(request, answer))
        self._has_work.set()
        return answer

    async def work(self) -> None:
        while True:
            await self._has_work.wait()
            if self._queues and (batch := self._take()):
                await self._handle(batch)
                await asyncio.sleep(0)  # a handler that never waits must not hold the loop

    def _take(self) -> list[Ticket]:
        pair = next(iter(self._queues))
        waiting = self._queues.pop(pair)
        batch: list[Ticket] = []
        room = self._batch_bytes
        while waiting and len(batch) < self._batch_size:
            ticket = waiting[0]
            if not ticket.answer.done():
                if room is not None:
                    room -= len(getattr(ticket.request, "text", "").encode())
                    if room < 0 and batch:
                        break
                batch.append(ticket)
            waiting.popleft()
        if waiting:
            self._queues[pair] = waiting  # at the back, so that the pairs take turns
        if not self._queues:
            self._has_work.clear()
        return batch


def language_pair(request: Any) -> tuple[str, str]:
    return getattr(request, "language", ""), getattr(request, "to", "")


def deliver(tickets: Iterable[Ticket], answers: Iterable[Any]) -> None:
    for ticket, answer in zip(tickets, answers, strict=True):
        if not ticket.answer.done():
            ticket.answer.set_result(answer)


def while_wanted(tickets: list[Ticket]) -> anyio.CancelScope:
    """A scope that is cancelled once every caller has gone."""
    scope = anyio.CancelScope()

    def check(answer: asyncio.Future[Any]) -> None:
        if answer.cancelled() and all(ticket.answer.done() for ticket in tickets):
            scope.cancel()

    for ticket in tickets:
        ticket.answer.add_done_callback(check)
    return scope
