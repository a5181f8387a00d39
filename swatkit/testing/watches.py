"""Watch a component from outside: how long it holds the loop, and what it leaves open."""

import asyncio
import os
import threading
import time
import types
from collections.abc import Coroutine, Generator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")
# The loop's and libraries' own pools, which outlive any one component.
SHARED_THREADS = ("asyncio_", "AnyIO worker")


@types.coroutine
def timed_steps(work: Coroutine[Any, Any, T], steps: list[float]) -> Generator[Any, Any, T]:
    """Await `work`, noting how long it runs each time before it gives way."""
    thrown: BaseException | None = None
    while True:
        began = time.perf_counter()
        try:
            waiting = work.throw(thrown) if thrown else work.send(None)
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]
        finally:
            steps.append(time.perf_counter() - began)
        try:
            thrown = None
            yield waiting
        except BaseException as error:
            thrown = error


class Holdings(NamedTuple):
    """What a process has open, each with a name to show."""

    named: dict[object, str]

    @classmethod
    def now(cls) -> "Holdings":
        """The tasks, threads and open files of this moment, apart from shared threads."""
        named: dict[object, str] = {}
        for task in asyncio.all_tasks():
            named[task] = f"the task {getattr(task.get_coro(), '__qualname__', '')}"
        for thread in threading.enumerate():
            if not thread.name.startswith(SHARED_THREADS) and type(thread).__name__ != "TMonitor":
                named[thread] = f"the thread {thread.name}"
        for link in Path("/proc/self/fd").glob("*"):  # only Linux has these
            with suppress(OSError):
                target = os.readlink(link)
                if not target.startswith(("/dev/", "/proc/")):
                    named[link.name, target] = f"the open file {target}"
        return cls(named)

    def beyond(self, earlier: "Holdings") -> list[str]:
        """The names of what is held here and was not held earlier."""
        return [name for held, name in self.named.items() if held not in earlier.named]
