"""Work on many items at once, and hand the outcomes back in the items' order."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Coroutine, Iterable
from typing import Any, TypeVar

import anyio

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
IN_FLIGHT = 256  # items read ahead
BURST = 32  # items started before the loop gets a turn


class Tasks:
    """An engine's work in progress. `check_open` raises once the engine has closed."""

    def __init__(self, check_open: Callable[[], object]) -> None:
        self.check_open = check_open
        self.running: set[asyncio.Task[Any]] = set()

    def spawn(self, work: Coroutine[Any, Any, Outcome]) -> asyncio.Task[Outcome]:
        task = asyncio.create_task(work)
        self.running.add(task)
        task.add_done_callback(self.running.discard)
        return task


async def as_async(items: Iterable[Item] | AsyncIterable[Item]) -> AsyncGenerator[Item, None]:
    if isinstance(items, AsyncIterable):
        async for item in items:
            yield item
    else:
        for item in items:
            yield item


async def in_order(
    items: Iterable[Item] | AsyncIterable[Item],
    work: Callable[[Item], Coroutine[Any, Any, Outcome]],
    tasks: Tasks,
) -> AsyncGenerator[Outcome, None]:
    """It holds no task group, which a generator could not leave in the task that entered it."""
    started: asyncio.Queue[asyncio.Task[Outcome] | None] = asyncio.Queue()
    room = asyncio.Semaphore(IN_FLIGHT)

    async def feed() -> None:
        count = 0
        async for item in as_async(items):
            await room.acquire()
            started.put_nowait(tasks.spawn(work(item)))
            count += 1
            if count % BURST == 0:
                await asyncio.sleep(0)

    tasks.check_open()
    feeding = tasks.spawn(feed())
    feeding.add_done_callback(lambda _: started.put_nowait(None))
    try:
        while working := await started.get():
            tasks.check_open()
            yield await working
            room.release()
        tasks.check_open()
        feeding.result()
    finally:
        left = [feeding, *filter(None, (started.get_nowait() for _ in range(started.qsize())))]
        for task in left:
            task.cancel()
        with anyio.CancelScope(shield=True):
            await asyncio.wait(left)
