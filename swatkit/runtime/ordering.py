"""Work on many batches at once, and hand their outcomes back in order."""

from collections.abc import AsyncGenerator, AsyncIterable, Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Generic, TypeVar

import anyio
from anyio.abc import TaskGroup

from swatkit.errors import SwatkitError

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
IN_FLIGHT = 256  # items read ahead


class Lifetime:
    """The time for which an engine is open. Its `tasks`, and all who wait on it, end with it."""

    def __init__(self, tasks: TaskGroup) -> None:
        self.tasks = tasks
        self._has_ended = False
        self._waiting: set[anyio.CancelScope] = set()

    @contextmanager
    def while_open(self) -> Iterator[None]:
        """Run a block, or raise SwatkitError if the engine closes first."""
        if not self._has_ended:
            with anyio.CancelScope() as scope:
                self._waiting.add(scope)
                try:
                    yield
                finally:
                    self._waiting.discard(scope)
        if self._has_ended:
            raise SwatkitError("the Engine was closed before it could answer")

    def end(self) -> None:
        """Fail all who wait."""
        self._has_ended = True
        for scope in self._waiting:
            scope.cancel()


class _Place(Generic[Outcome]):
    """A batch's place in the order, which is filled when its work ends."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.is_filled = anyio.Event()
        self.outcomes: list[Outcome] = []
        self.error: Exception | None = None

    async def fill(self, work: Callable[[], Awaitable[list[Outcome]]]) -> None:
        try:
            self.outcomes = await work()
        except Exception as error:
            self.error = error
        self.is_filled.set()


async def in_order(
    batches: AsyncIterable[list[Item]],
    work: Callable[[list[Item]], Awaitable[list[Outcome]]],
    lifetime: Lifetime,
) -> AsyncGenerator[Outcome, None]:
    """Yield what `work` makes of each batch.

    The work runs among the engine's tasks, since a generator could not leave a task group of its
    own in the task that entered it.
    """
    send, places = anyio.create_memory_object_stream[_Place[Outcome]](IN_FLIGHT)
    room, scope = anyio.Semaphore(IN_FLIGHT, fast_acquire=True), anyio.CancelScope()

    async def feed() -> None:
        with scope, send:
            async with anyio.create_task_group() as tasks:
                try:
                    async for batch in batches:
                        place = _Place[Outcome](min(len(batch), IN_FLIGHT))
                        for _ in range(place.size):
                            await room.acquire()
                        await send.send(place)
                        tasks.start_soon(place.fill, lambda batch=batch: work(batch))
                except Exception as error:  # the source's, which comes after its earlier items
                    place = _Place[Outcome](0)
                    place.error = error
                    place.is_filled.set()
                    with suppress(anyio.BrokenResourceError, anyio.ClosedResourceError):
                        await send.send(place)

    with places:
        try:
            with lifetime.while_open():
                lifetime.tasks.start_soon(feed)
            while True:
                with lifetime.while_open():
                    if (place := await anext(places, None)) is None:
                        return
                    await place.is_filled.wait()
                if place.error:
                    raise place.error
                for outcome in place.outcomes:
                    yield outcome
                for _ in range(place.size):
                    room.release()
        finally:
            scope.cancel()
            send.close()


async def in_batches(
    items: Iterable[Item] | AsyncIterable[Item], size: int
) -> AsyncGenerator[list[Item], None]:
    """Yield lists of up to `size` items. Those that may be slow to come are not held back."""
    if isinstance(items, AsyncIterable):
        async for item in items:
            yield [item]
        return
    batch: list[Item] = []
    try:
        for item in items:
            batch.append(item)
            if len(batch) == size:
                yield batch
                batch = []
    except Exception:
        yield batch
        raise
    yield batch
