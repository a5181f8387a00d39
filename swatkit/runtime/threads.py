"""Worker threads that end with the engine, which anyio's shared pool would outlive."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import anyio

T = TypeVar("T")


class Threads:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(thread_name_prefix="swatkit")

    async def run(self, function: Callable[..., T], *arguments: Any) -> T:
        """A thread cannot be interrupted, so a cancelled call still waits for it."""
        running = asyncio.get_running_loop().run_in_executor(self._pool, function, *arguments)
        with anyio.CancelScope(shield=True):
            await running
        return running.result()

    def close(self) -> None:
        self._pool.shutdown()
