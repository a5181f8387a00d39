"""How much the server takes on at once, and how long it waits for a client."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import anyio
from aiohttp import web

from swatkit.server.guards import Refusal

PATIENCE = 10  # seconds for a request's headers, and as many for its body
MOST_BUFFERED = 2**27  # bytes of bodies that are still arriving


class Load:
    """Counts what is in progress. `queue` single queries may be, and a quarter as many long jobs.

    The two are counted apart, so long work never shuts a reader's click out. A request counts only
    once its body is here, so stalled clients shut nobody out.
    """

    def __init__(self, queue: int) -> None:
        self.is_closing = False
        self._limits = {"queries": queue, "long jobs": queue // 4 or 1, "bytes": MOST_BUFFERED}
        self._taken: Counter[str] = Counter()
        self._busy: set[object] = set()  # connections with a request in hand
        self._idle_since: dict[object, float] = {}

    @contextmanager
    def taking(self, what: str, amount: int = 1) -> Iterator[None]:
        """Hold some "queries", "long jobs" or "bytes". Raises Refusal if there is no room."""
        if self._taken[what] + amount > self._limits[what]:
            raise Refusal(429, "the queue is full", Retry_After="1")
        self._taken[what] += amount
        try:
            yield
        finally:
            self._taken[what] -= amount

    @contextmanager
    def handling(self, request: web.Request) -> Iterator[None]:
        """Mark the request's connection as in use."""
        self._busy.add(request.protocol)
        try:
            yield
        finally:
            self._busy.discard(request.protocol)
            self._idle_since[request.protocol] = time.monotonic()

    async def drop_idle(self, server: web.Server) -> None:
        """Until cancelled, close each connection that is slow to send a request's headers."""
        while True:
            await anyio.sleep(PATIENCE / 10)
            now = time.monotonic()
            self._idle_since = {
                each: self._idle_since.get(each, now) for each in server.connections
            }
            for each in server.connections:
                if each not in self._busy and now - self._idle_since[each] > PATIENCE:
                    each.force_close()

    async def drain(self) -> None:
        """Refuse new requests, and wait for those in hand."""
        self.is_closing = True
        while self._busy:
            await anyio.sleep(0.02)
