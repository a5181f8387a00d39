"""The engine for scripts and notebooks."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, Self

from swatkit.errors import InputError, SwatkitError
from swatkit.model.query import Query
from swatkit.model.results import Result
from swatkit.runtime.config import Table
from swatkit.runtime.engine import Engine, Input
from swatkit.runtime.ordering import IN_FLIGHT
from swatkit.runtime.stepping import BATCH

if TYPE_CHECKING:
    from anyio.from_thread import BlockingPortal


class BlockingEngine:
    """An Engine without `await`, in a thread. It takes the same arguments; open it with `with`."""

    def __init__(self, system: str | None = None, **settings: Any) -> None:
        self.engine = Engine(system, **settings)
        self._portal: BlockingPortal | None = None

    def __enter__(self) -> Self:
        from anyio.from_thread import start_blocking_portal

        with ExitStack() as stack:
            portal = stack.enter_context(start_blocking_portal())
            stack.enter_context(portal.wrap_async_context_manager(self.engine))
            self._stack, self._portal, self._process = stack.pop_all(), portal, os.getpid()
        return self

    def __exit__(self, *_: object) -> None:
        self._portal = None
        if self._process == os.getpid():  # a forked child has none of its threads to end
            self._stack.close()

    def substitute(self, query: Query | str | Table, **fields: Any) -> Result:
        """As `Engine.substitute`."""
        return self._open().call(partial(self.engine.substitute, query, **fields))

    def gloss(self, text: str, to: str | None = None, top: int | None = None) -> list[Result]:
        """As `Engine.gloss`."""
        return self._open().call(self.engine.gloss, text, to, top)

    def gloss_stream(
        self, text: str | Iterable[str], to: str | None = None, top: int | None = None
    ) -> Iterator[Result]:
        """As `Engine.gloss_stream`. The pieces are read in the engine's thread."""
        results = self.engine.gloss_stream(text, to, top)

        async def take_some() -> list[Result]:
            taken = [await anext(results, None) for _ in range(BATCH)]
            return [result for result in taken if result]

        try:
            while taken := self._open().call(take_some):
                yield from taken
        finally:
            if self._portal:
                self._open().call(results.aclose)

    def stream(self, queries: Iterable[Input]) -> Iterator[Result]:
        """As `Engine.stream`."""
        if isinstance(queries, str):
            raise InputError("stream() takes many queries; for one, use substitute()")
        # Read here, in the caller's thread: the source may be tied to it, as a cursor is.
        source = iter(queries)
        started: deque[Future[list[Result]]] = deque()
        while chunk := list(islice(source, BATCH)):
            started.append(self._open().start_task_soon(self._answer_all, chunk))
            if len(started) * BATCH >= IN_FLIGHT:
                yield from started.popleft().result()
        for answers in started:
            yield from answers.result()

    async def _answer_all(self, queries: list[Input]) -> list[Result]:
        return [result async for result in self.engine.stream(queries)]

    def _open(self) -> "BlockingPortal":
        if self._portal is None:
            raise SwatkitError(
                "the BlockingEngine is not open: use `with swatkit.BlockingEngine() as engine`"
            )
        if self._process != os.getpid():
            raise SwatkitError("a BlockingEngine does not survive a fork: open one in this process")
        return self._portal
