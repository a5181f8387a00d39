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


class BatchQueue:
    """Workers take whatever has gathered while they were busy, so nothing waits for a timer.

    `serve` answers a batch of at most `batch_size` tickets, whose sizes by `size_of` add up to no
    more than `room`.
    """

    def __init__(
        self,
        serve: Callable[[list[Ticket]], Awaitable[None]],
        batch_size: int,
        workers: int,
        room: int | None = None,
        size_of: Callable[[Any], int] = len,
    ) -> None:
        self.workers = workers
        self._serve, self._batch_size, self._room, self._size_of = serve, batch_size, room, size_of
        # These lines take turns. A service takes one language pair in a request, and a lone query
        # should not stand behind a book.
        self._lines: dict[tuple[object, bool], deque[Ticket]] = {}
        self._has_work = asyncio.Event()

    def submit(self, request: Any, is_urgent: bool) -> asyncio.Future[Any]:
        """Return where the answer will be. Cancelling that withdraws the request."""
        answer = asyncio.get_running_loop().create_future()
        line = language_pair(request), is_urgent
        self._lines.setdefault(line, deque()).append(Ticket(request, answer))
        self._has_work.set()
        return answer

    async def work(self) -> None:
        """Serve batches until cancelled."""
        while True:
            await self._has_work.wait()
            if self._lines and (batch := self._take()):
                await self._serve(batch)
                await asyncio.sleep(0)  # a server that never waits must not hold the loop

    def _take(self) -> list[Ticket]:
        line = next(iter(self._lines))
        waiting = self._lines.pop(line)
        batch: list[Ticket] = []
        room = self._room
        while waiting and len(batch) < self._batch_size:
            ticket = waiting[0]
            if not ticket.answer.done():
                if room is not None:
                    room -= self._size_of(ticket.request)
                    if room < 0 and batch:
                        break
                batch.append(ticket)
            waiting.popleft()
        if waiting:
            self._lines[line] = waiting  # at the back
        if not self._lines:
            self._has_work.clear()
        return batch


def language_pair(request: Any) -> tuple[str, str, str | None]:
    """Return what all the requests of a batch have in common: from, to, and the region."""
    return (
        getattr(request, "language", ""),
        getattr(request, "to", ""),
        getattr(request, "region", None),
    )


def deliver(tickets: Iterable[Ticket], answers: Iterable[Any]) -> None:
    """Give each ticket its answer, unless its caller has gone."""
    for ticket, answer in zip(tickets, answers, strict=True):
        if not ticket.answer.done():
            ticket.answer.set_result(answer)


def while_wanted(tickets: list[Ticket]) -> anyio.CancelScope:
    """Return a scope that is cancelled once every caller has gone."""
    scope = anyio.CancelScope()

    def check(answer: asyncio.Future[Any]) -> None:
        if answer.cancelled() and all(ticket.answer.done() for ticket in tickets):
            scope.cancel()

    for ticket in tickets:
        ticket.answer.add_done_callback(check)
    return scope
