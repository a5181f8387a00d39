"""Run a component as the engine would, and look for the usual mistakes."""

import asyncio
import inspect
import math
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, AbstractContextManager
from itertools import groupby
from pathlib import Path
from typing import Any

import msgspec

from swatkit.errors import describe
from swatkit.extension.registry import unknown
from swatkit.kinds import KINDS
from swatkit.remote.network import Network
from swatkit.runtime.component import OpenComponent
from swatkit.runtime.config import load_config
from swatkit.runtime.pipeline import open_pipeline
from swatkit.runtime.queue import language_pair
from swatkit.testing.fakes import plugin
from swatkit.testing.samples import sample_requests
from swatkit.testing.watches import Holdings, timed_steps

SLOW_STEP = 0.02  # seconds without giving way; twice is a habit, not a busy machine
STALL = 0.5


class ContractError(AssertionError):
    """A component breaks its kind's contract."""


async def check_contract(
    kind: str,
    factory: Callable[..., Any] | str,
    options: Mapping[str, Any] | None = None,
    requests: Sequence[Any] | None = None,
) -> None:
    """Raise ContractError unless the component behaves. `kind` is as in a config: "dictionaries".

    Give `requests` if it knows none of the sample words. The user's cache is not touched.
    """
    if kind not in KINDS:
        raise ContractError(f"the kind {unknown(kind, KINDS)}")

    class Bare:
        builtins: dict[str, Any] = {kind: {}}

    table = {"retries": 0, **(options or {})}
    config = load_config({"system": "bare", kind: {"checked": table}})
    plugins = [plugin(systems={"bare": Bare}, **{kind: {"checked": factory}})]
    before = Holdings.now()
    with tempfile.TemporaryDirectory() as folder:
        network = Network(False, config.cache_megabytes, cache_path=Path(folder, "cache"))
        async with open_pipeline(config, plugins, network, is_whole=False) as pipeline:
            if not pipeline.components[kind]:
                raise ContractError("it is idle: give it options under which it has work")
            (component,) = pipeline.components[kind]
            await _check_answers(component, list(requests or sample_requests(kind)))
    await _check_closed(component.instance, before)


async def _check_answers(component: OpenComponent, requests: list[Any]) -> None:
    steps: list[float] = []

    async def ask(batch: list[Any]) -> list[Any]:
        try:
            answers: list[Any] = await timed_steps(component.call(batch), steps)
        except Exception as error:
            raise ContractError(f"asked {batch!r:.150}: {describe(error)}") from error
        for request, answer in zip(batch, answers, strict=True):
            if isinstance(answer, Exception):
                raise ContractError(f"asked {request!r:.150}: {describe(answer)}") from answer
        return [msgspec.to_builtins(answer, enc_hook=_plain) for answer in answers]

    # Batches come first: answers remembered from single calls could hide a wrong order.
    asked: list[tuple[int, Any]] = []
    for _, same in groupby(range(len(requests)), lambda at: language_pair(requests[at])):
        places = list(same)
        for order in places, places[::-1]:
            for first in range(0, len(order), component.batch_size):
                batch = order[first : first + component.batch_size]
                answers = await ask([requests[at] for at in batch])
                asked += zip(batch, answers, strict=True)
    alone = [(await ask([request]))[0] for request in requests]
    if sum(step > SLOW_STEP for step in steps) > 2 or max(steps) > STALL:
        raise ContractError(
            f"it blocks the event loop for {max(steps) * 1000:.0f} ms: await what waits, and "
            f"compute in a plain `def {component.kind.method}_batch`, which runs in a thread"
        )
    for at, answer in asked:
        if not _alike(answer, alone[at]):
            raise ContractError(
                f"a batch must keep its order, and answer as single calls do: asked "
                f"{requests[at]!r:.150}, it gave {answer!r:.150}, but alone {alone[at]!r:.150}"
            )
    if len(alone) > 1 and all(answer == alone[0] for answer in alone):
        raise ContractError("it gives one answer to everything: pass `requests` that it knows")


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else repr(value)


def _alike(one: Any, other: Any) -> bool:
    """Batching may change a number's last digits."""
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=0.01, abs_tol=0.01)
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_alike(one[key], other[key]) for key in one)
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(_alike, one, other))
    return bool(one == other)


async def _check_closed(component: Any, before: Holdings) -> None:
    advice = "close it in `__exit__` or `__aexit__`, which the engine calls"
    is_managed = isinstance(component, AbstractContextManager | AbstractAsyncContextManager)
    for name in "close", "aclose":
        if not is_managed and inspect.ismethod(getattr(component, name, None)):
            raise ContractError(f"nothing calls its `{name}`: {advice}")
    for name, value in getattr(component, "__dict__", {}).items():
        if getattr(value, "closed", None) is False or getattr(value, "is_closed", None) is False:
            raise ContractError(f"it leaves `{name}` open: {advice}")
    for _ in range(100):  # a socket or a thread may need a moment to end
        if not (left := Holdings.now().beyond(before)):
            return
        await asyncio.sleep(0.01)
    raise ContractError(f"it leaves {', '.join(left)} behind: {advice}")
