"""The engine for scripts and notebooks."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack
from functools import partial
from itertools import islice
from typing import Any, Self

from swatkit.config import Table
from swatkit.engine import Engine, Input
from swatkit.errors import InputError
from swatkit.query import Query
from swatkit.results import Result
from swatkit.runtime.ordering import BURST, IN_FLIGHT


class BlockingEngine:
    """A context manager that takes the arguments of Engine, and runs one in a thread."""

    def __init__(self, system: str | None = None, **settings: Any) -> None:
        self.engine = Engine(system, **settings)

    def __enter__(self) -> Self:
        from anyio.from_thread import start_blocking_portal

        with ExitStack() as stack:
            self._portal = stack.enter_context(start_blocking_portal())
            stack.enter_context(self._portal.wrap_async_context_manager(self.engine))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def substitute(self, query: Query | str | Table, **fields: Any) -> Result:
        return self._portal.call(partial(self.engine.substitute, query, **fields))

    def gloss(self, text: str, to: str | None = None, top: int | None = None) -> list[Result]:
        return self._portal.call(self.engine.gloss, text, to, top)

    def stream(self, queries: Iterable[Input]) -> Iterator[Result]:
        if isinstance(queries, str):
            raise InputError("stream() takes many queries; for one, use substitute()")
        # Read here, in the caller's thread: the source may be tied to it, as a cursor is.
        source = iter(queries)
        started: deque[Future[list[Result]]] = deque()
        while chunk := list(islice(source, BURST)):
            started.append(self._portal.start_task_soon(self._answer_all, chunk))
            if len(started) * BURST >= IN_FLIGHT:
                yield from started.popleft().result()
        for answers in started:
            yield from answers.result()

    async def _answer_all(self, queries: list[Input]) -> list[Result]:
        return [result async for result in self.engine.stream(queries)]
