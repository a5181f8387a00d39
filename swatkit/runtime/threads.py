"""Worker threads that end with the engine, and that a stuck plugin cannot hold the process by.

anyio's shared pool would outlive the engine, and the standard one is joined at exit.
"""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

import anyio

from swatkit.errors import ComponentError, describe

T = TypeVar("T")
GRACE = 5  # seconds for which closing waits for a call that may never return


class Threads:
    """A pool that grows to the number of calls in progress."""

    def __init__(self) -> None:
        self._calls: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._running: set[asyncio.Future[Any]] = set()

    async def run(self, function: Callable[[], T]) -> T:
        """Return what `function` does. Even a cancelled caller waits for it."""
        running = self.start(function)
        with anyio.CancelScope(shield=True):
            await asyncio.shield(running)
        return outcome_of(running)  # type: ignore[no-any-return]

    def start(self, function: Callable[[], Any]) -> asyncio.Future[Any]:
        """Start `function`, and return a future for `outcome_of`. Do not cancel that."""
        loop = asyncio.get_running_loop()
        running = loop.create_future()

        def finish(outcome: tuple[Any, Exception | None]) -> None:
            self._running.discard(running)
            running.set_result(outcome)

        def call() -> None:
            outcome: tuple[Any, Exception | None]
            try:
                outcome = function(), None
            except BaseException as error:
                outcome = None, ordinary(error)
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(finish, outcome)

        self._running.add(running)
        if len(self._running) > len(self._threads):
            self._threads.append(threading.Thread(target=self._work, name="swatkit", daemon=True))
            self._threads[-1].start()
        self._calls.put(call)
        return running

    def _work(self) -> None:
        while call := self._calls.get():
            call()
            del call  # or an idle thread would keep its last batch alive

    async def settle(self, given_up: set[asyncio.Future[Any]]) -> None:
        """Give the calls in progress a moment to end, but for those `given_up` on."""
        if running := self._running - given_up:
            with anyio.CancelScope(shield=True):
                await asyncio.wait(running, timeout=GRACE)

    def close(self) -> None:
        """End every thread that is not stuck."""
        for _ in self._threads:
            self._calls.put(None)
        for thread in self._threads:
            thread.join(0.1 if self._running else None)


def outcome_of(finished: asyncio.Future[Any]) -> Any:
    """Return what a finished call returned, or raise what it raised."""
    value, error = finished.result()
    if error:
        raise error
    return value


def ordinary(error: BaseException) -> Exception:
    """Return a plugin's exception as one that stops nothing else: no loop, task or process."""
    if isinstance(error, Exception) and not isinstance(error, StopIteration):
        return error
    return ComponentError(f"it raised {describe(error)}")
