"""A remote component, as the engine calls it: cached, sent once, retried, and stopped."""

import asyncio
import hashlib
import math
import os
import random
import time
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import anyio
import msgspec

from swatkit.errors import ComponentError, LanguageError, RefusedError, TemporaryError, describe
from swatkit.model.values import SharedSentence
from swatkit.remote.network import Network
from swatkit.runtime.component import OpenComponent, Traits
from swatkit.runtime.plan import Plan
from swatkit.runtime.queue import BatchQueue, Ticket, deliver, language_pair
from swatkit.runtime.threads import Threads

if TYPE_CHECKING:
    from swatkit.remote.cache import Cache

FIRST_WAIT = 0.1  # seconds; it doubles with each retry
LONGEST_WAIT = 120.0
REST = 30.0  # seconds for which a service that is down is not asked


def _plain(value: Any) -> Any:
    if isinstance(value, SharedSentence):
        return None
    if isinstance(value, Path):
        return str(value)
    # Nothing tells whether an unknown object is the same as before, so it matches nothing.
    return value.tolist() if hasattr(value, "tolist") else os.urandom(16)


_encode = msgspec.msgpack.Encoder(enc_hook=_plain).encode


@dataclass
class Flight:
    """One request on its way, and everyone who waits for it."""

    request: Any
    is_urgent: bool
    waiting: set[asyncio.Future[Any]] = field(default_factory=set)
    answer: asyncio.Future[Any] | None = None


class RemoteComponent(OpenComponent):
    """Requests pass through two queues: to the cache, and if it misses, to the service."""

    def __init__(
        self,
        plan: Plan,
        instance: Any,
        traits: Traits,
        threads: Threads,
        network: Network,
        cache: "Cache",
    ) -> None:
        super().__init__(plan, instance, traits, threads)
        self._network, self._cache = network, cache
        (self._sending,) = self.queues
        self._recalling = BatchQueue(self._recall, batch_size=256, workers=1)
        self.queues = [self._recalling, self._sending]
        self._lacking: dict[object, LanguageError] = {}
        self._flights: dict[bytes, Flight] = {}
        # Which variable holds the key does not change the answer.
        options = {name: value for name, value in sorted(plan.options.items()) if name != "key_env"}
        self._identity = _encode([plan.kind, plan.plugin, traits.version, options])
        self._stop: tuple[ComponentError, float] | None = None
        self._stopped = asyncio.Event()
        self._last_success = -math.inf

    def describe(self, error: BaseException) -> str:
        """Return the message for one of its failures, with no key in it."""
        return self._network.redacted(describe(error))

    def submit(self, request: Any, is_urgent: bool) -> asyncio.Future[Any]:
        """Queue a request, unless the same one is on its way already."""
        key = self._key(request)
        flight = self._flights.get(key)
        if flight is None:
            flight = self._flights[key] = Flight(request, is_urgent)
            self._follow(key, flight, self._recalling.submit(request, is_urgent))
        mine = asyncio.get_running_loop().create_future()
        flight.waiting.add(mine)
        mine.add_done_callback(partial(self._leave, key, flight))
        return mine

    def _follow(self, key: bytes, flight: Flight, step: asyncio.Future[Any]) -> None:
        def arrive(_: object) -> None:
            if self._flights.get(key) is not flight:
                return
            if step.result() is msgspec.UNSET:
                self._follow(key, flight, self._sending.submit(flight.request, flight.is_urgent))
                return
            del self._flights[key]
            for waiter in flight.waiting:
                if not waiter.done():
                    waiter.set_result(step.result())

        flight.answer = step
        step.add_done_callback(arrive)

    def _leave(self, key: bytes, flight: Flight, waiter: asyncio.Future[Any]) -> None:
        """The request is given up only when its last caller has gone."""
        flight.waiting.discard(waiter)
        if not flight.waiting and flight.answer and self._flights.get(key) is flight:
            del self._flights[key]
            flight.answer.cancel()

    def _key(self, request: Any) -> bytes:
        fields = msgspec.structs.asdict(request)
        if not fields.get("region"):  # only a region that is asked for is part of a key
            fields.pop("region", None)
        return hashlib.blake2b(self._identity + _encode(fields), digest_size=20).digest()

    async def _recall(self, tickets: list[Ticket]) -> None:
        keys = [self._key(ticket.request) for ticket in tickets]
        missing: Any = msgspec.UNSET
        if self._network.offline:
            missing = ComponentError("offline, and the answer is not in the cache")
        try:
            found = await self._cache.get(keys)
            answers = [
                self._decoded(found[key], missing) if key in found else missing for key in keys
            ]
        except Exception as error:
            answers = [ComponentError(f"the cache {self._cache.path}: {error}")] * len(keys)
        deliver(tickets, answers)

    def _decoded(self, stored: bytes, missing: Any) -> Any:
        try:
            return msgspec.msgpack.decode(stored, type=self.kind.stored_as)
        except (msgspec.DecodeError, UnicodeError, TypeError):
            return missing  # a damaged answer is asked for again

    async def call(self, requests: list[Any]) -> list[Any]:
        """Call the service, with retries, and keep its answers in the cache."""
        pair = language_pair(requests[0])
        try:
            if pair in self._lacking:
                raise LanguageError(str(self._lacking[pair]))
            answers = await self._retried(requests)
        except LanguageError as error:
            self._lacking.setdefault(pair, error)
            if pair[1] == "en" and self.kind.name == "translators":
                return [None] * len(requests)  # a translator may go one way only
            raise
        self._last_success = time.monotonic()
        keep = {
            self._key(request): _encode(answer)
            for request, answer in zip(requests, answers, strict=True)
            if not isinstance(answer, Exception)
        }
        await self._cache.put(self.plan.plugin, keep)
        return answers

    async def wait_for_turn(self) -> None:
        """Keep to its `rate`. Raises RefusedError while the service is stopped."""
        self._raise_if_stopped()
        await super().wait_for_turn()
        self._raise_if_stopped()

    async def _retried(self, requests: list[Any]) -> list[Any]:
        began, attempt = time.monotonic(), 0
        while True:
            try:
                return await super().call(requests)
            except RefusedError as error:
                self._stop_for(error, math.inf)
            except TemporaryError as error:
                if error.wait and self._last_success > began:
                    # Others are getting through its rate limit, so this one's turn will come.
                    began, attempt = time.monotonic(), 0
                # Time-outs would make the full count of retries take minutes.
                is_late = not error.wait and time.monotonic() - began > 3 * self.limits.timeout
                if error.wait > LONGEST_WAIT:
                    asked = RefusedError(f"{error}; it asks for a wait of {error.wait:.0f} s")
                    self._stop_for(asked, error.wait)
                elif attempt < self.limits.retries and not is_late:
                    await self._back_off(error.wait, attempt)
                elif self._last_success < began and attempt:
                    self._stop_for(RefusedError(f"{error}, after {attempt + 1} tries"), REST)
                else:
                    raise
            self._raise_if_stopped()
            attempt += 1

    async def _back_off(self, asked: float, attempt: int) -> None:
        # A wait that the service asks for holds back all of its requests.
        self._next_turn = max(self._next_turn, time.monotonic() + asked)
        wait = min(FIRST_WAIT * 2**attempt, LONGEST_WAIT) * random.uniform(0.5, 1)
        with anyio.move_on_after(wait):
            await self._stopped.wait()

    def _stop_for(self, error: ComponentError, seconds: float) -> None:
        if not self._stop:
            self._stop = error, time.monotonic() + seconds
            self._stopped.set()

    def _raise_if_stopped(self) -> None:
        if self._stop and time.monotonic() >= self._stop[1]:
            self._stop = None
            self._stopped.clear()
        if self._stop:
            raise RefusedError(str(self._stop[0]))
