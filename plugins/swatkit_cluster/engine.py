"""Spread a stream of queries over a Dask cluster, with one Engine on each worker."""

import logging
import threading
import uuid
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterable, Iterable
from contextlib import AsyncExitStack, ExitStack, suppress
from itertools import islice
from typing import Any, Self

import anyio
from distributed import Client, KilledWorker, WorkerPlugin, get_worker
from distributed.client import FutureCancelledError
from msgspec.structs import replace

from swatkit import BlockingEngine, Config, ConfigError, Engine, Result, SwatkitError

CHUNK = 256  # queries in a task
TASKS_PER_WORKER = 3
PATIENCE = 30  # seconds, for the scheduler to answer and for a worker to be there


class ClusterEngine(Engine):
    """Opens here too, to learn what every worker must have. Only `stream` uses the cluster."""

    local_only = True

    def __init__(self, address: str, config: Config, top: int, offline: bool) -> None:
        super().__init__(config=config, top=top, offline=offline)
        self._address, self._name = address, f"swatkit-{uuid.uuid4().hex}"
        self._stack = AsyncExitStack()

    async def __aenter__(self) -> Self:
        await super().__aenter__()
        for name in "distributed", "distributed.client":  # each has a level of its own
            logging.getLogger(name).setLevel(logging.CRITICAL)  # we report what matters
        try:
            client = Client(
                self._address, asynchronous=True, timeout=PATIENCE, set_as_default=False
            )
            self._client = await self._stack.enter_async_context(client)
            await self._wait_for_workers()
            host = _EngineHost(self._used_config(), self.top, self.offline, self.provenance)
            self._stack.push_async_callback(self._unregister)
            await self._client.register_plugin(host, name=self._name)
        except BaseException as error:
            await self.__aexit__()
            if isinstance(error, OSError | ValueError | ImportError):
                raise ConfigError(self._blamed(error)) from error
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        with anyio.CancelScope(shield=True):
            await self._stack.aclose()
        await super().__aexit__()

    async def stream(
        self, queries: Iterable[Any] | AsyncIterable[Any]
    ) -> AsyncGenerator[Result, None]:
        """As `Engine.stream`, on the workers."""
        started: deque[Any] = deque()
        async for chunk in _chunks(queries):
            started.append(self._client.submit(_answer, self._name, chunk, pure=False))
            workers = await self._wait_for_workers()
            while len(started) >= workers * TASKS_PER_WORKER:
                for result in await self._outcome(started.popleft()):
                    yield result
        while started:
            for result in await self._outcome(started.popleft()):
                yield result

    def _used_config(self) -> Config:
        """A table that is not in use may be a remote one's, with an address that is a secret."""
        used = {*self.components, f"systems.{self.config.system}"}
        tables = {
            kind: {
                name: table if f"{kind}.{name}" in used else {"enabled": False}
                for name, table in named.items()
            }
            for kind, named in self.config.tables.items()
        }
        return replace(self.config, tables=tables)

    async def _wait_for_workers(self) -> int:
        try:
            await self._client.wait_for_workers(1, timeout=PATIENCE)
            return len(await self._client.nthreads()) or 1
        except OSError as error:
            raise SwatkitError(self._blamed(error)) from error

    async def _outcome(self, task: Any) -> list[Result]:
        """Dask runs a lost task again elsewhere, but would wait for ever if no worker were left."""
        try:
            while True:
                with anyio.move_on_after(1):
                    await task.exception()  # returns once the task has ended, either way
                    break
                await self._wait_for_workers()
            return list(await task.result())
        except (OSError, KilledWorker, FutureCancelledError) as error:
            raise SwatkitError(self._blamed(error)) from error

    def _blamed(self, error: BaseException) -> str:
        return f"the cluster at {self._address}: {type(error).__name__}: {error}"

    async def _unregister(self) -> None:
        with suppress(Exception), anyio.move_on_after(5):
            await self._client.unregister_worker_plugin(self._name)


class _EngineHost(WorkerPlugin):
    """Dask gives one to each worker, those that join later too, and takes it away at the end."""

    def __init__(self, config: Config, top: int, offline: bool, expected: dict[str, str]) -> None:
        self._settings: dict[str, Any] = {"config": config, "top": top, "offline": offline}
        self._expected = expected

    def setup(self, worker: Any) -> None:
        self._lock, self._stack = threading.Lock(), ExitStack()
        self._engine: BlockingEngine | None = None

    def teardown(self, worker: Any) -> None:
        self._stack.close()

    def engine(self, worker: str) -> BlockingEngine:
        with self._lock:
            try:
                self._engine = self._engine or self._stack.enter_context(
                    BlockingEngine(**self._settings)
                )
            except SwatkitError as error:
                raise ConfigError(f"the worker {worker}: {error}") from None
        found = self._engine.engine.provenance
        for part in found | self._expected:
            if (theirs := found.get(part)) != (ours := self._expected.get(part)):
                raise ConfigError(
                    f"the worker {worker} differs in {part}: it has {theirs}, not {ours}"
                )
        return self._engine


def _answer(name: str, queries: list[Any]) -> list[Result]:
    worker: Any = get_worker()
    return list(worker.plugins[name].engine(worker.address).stream(queries))


async def _chunks(queries: Iterable[Any] | AsyncIterable[Any]) -> AsyncGenerator[list[Any], None]:
    chunk: list[Any] = []
    if isinstance(queries, AsyncIterable):
        async for query in queries:
            chunk.append(query)
            if len(chunk) == CHUNK:
                yield chunk
                chunk = []
        yield chunk
    else:
        source = iter(queries)
        while chunk := list(islice(source, CHUNK)):
            yield chunk
