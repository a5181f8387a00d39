"""Whatever a plugin does, and however the engine is misused, nothing hangs or goes unnamed."""

import asyncio
import os
import subprocess
import sys
import threading

import pytest

import swatkit
from swatkit import Engine, Limits
from swatkit.testing import fake, plugin
from toys import lemmas


class Exhausted:
    def lookup_batch(self, words):
        return [next(iter(["ok"] * (word.text != "dog")))[:0].split() for word in words]


class ExhaustedInline(Exhausted):
    limits = Limits(inline=True)


class Exiting:
    def lookup_batch(self, words):
        return [sys.exit(3) if word.text == "dog" else [] for word in words]


class Cancelled:
    async def lookup(self, word):
        if word.text == "dog":
            raise asyncio.CancelledError
        return []


@pytest.mark.parametrize("factory", [Exhausted, ExhaustedInline, Exiting, Cancelled])
async def test_an_exception_of_any_kind_is_a_named_failure(factory):
    async with Engine("dict", plugins=[plugin(dictionaries={"odd": factory})]) as engine:
        failed, following = [await engine.substitute(text) for text in ("a [dog]", "a [cat]")]
    assert [each.component for each in failed.failures] == ["dictionaries.odd"]
    assert (lemmas(failed)[0], following.ok) == ("perro", True)


async def test_so_is_a_systems_leaked_cancellation():
    class Leaky:
        builtins = {}

        async def answer(self, job):
            raise asyncio.CancelledError

    async with Engine("leaky", plugins=[plugin(systems={"leaky": Leaky})]) as engine:
        with pytest.raises(swatkit.PluginError, match=r"systems\.leaky.*CancelledError"):
            await engine.substitute("[a]")


def test_a_plain_method_that_never_returns_times_out_and_the_process_ends():
    script = """
import threading, swatkit, swatkit.testing
class Stuck:
    def lookup_batch(self, words):
        return [threading.Event().wait() if word.text == "dog" else [] for word in words]
plugins = [swatkit.testing.plugin(dictionaries={"stuck": Stuck})]
config = {"dictionaries": {"stuck": {"timeout": 2}}}
with swatkit.BlockingEngine("dict", config=config, plugins=plugins) as engine:
    print(engine.substitute("a [dog]").failures[0].error, engine.substitute("a [cat]").ok)
"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True, timeout=120)
    assert printed == "no answer within 2 s True\n"


async def test_any_object_in_extras_can_go_with_a_remote_ranker():
    class Marking:
        async def analyse(self, analysis):
            return swatkit.Analysis(analysis.passage, extras={"lock": threading.Lock()})

    class Remote:
        limits = Limits(remote=True)

        async def rank(self, choice):
            return {"chucho": 1.0}

    async with Engine(plugins=[plugin(analysers={"a": Marking}, rankers={"r": Remote})]) as engine:
        result = await engine.substitute("a [dog]")
    assert (result.ok, "chucho" in lemmas(result)) == (True, True)


@pytest.mark.parametrize(
    ("kind", "answer"),
    [
        ("rankers", {"perro": 1e308, "can": -1e308}),
        ("rankers", {"perro": float("nan")}),
        ("dictionaries", [swatkit.Entry("a", 1e308), swatkit.Entry("b", 1e308)]),
    ],
)
async def test_a_number_that_would_overflow_is_its_components_failure(kind, answer):
    async with Engine(plugins=[plugin(**{kind: {"huge": fake(kind, {"dog": answer})}})]) as engine:
        result = await engine.substitute("a [dog]")
    assert [each.component for each in result.failures] == [f"{kind}.huge"]
    assert all(0 < each.score <= 1 for each in result.substitutes)


@pytest.mark.parametrize("how", ["stream", "gloss"])
async def test_closing_during_a_stream_or_a_gloss_says_so(how):
    asked = asyncio.Event()

    class Waiting:
        async def lookup(self, word):
            asked.set()
            await asyncio.Event().wait()

    async def drained(engine):
        return [result async for result in engine.stream(["a [dog]"] * 999)]

    async with Engine("dict", plugins=[plugin(dictionaries={"w": Waiting})]) as engine:
        call = asyncio.create_task(
            drained(engine) if how == "stream" else engine.gloss("Dogs bark.")
        )
        await asked.wait()
    with pytest.raises(swatkit.SwatkitError, match="closed"):
        await call


def test_a_blocking_engine_that_is_not_open_says_so():
    engine = swatkit.BlockingEngine("dict")
    with pytest.raises(swatkit.SwatkitError, match=r"use `with swatkit\.BlockingEngine"):
        engine.substitute("a [dog]")
    with engine:
        pass
    with pytest.raises(swatkit.SwatkitError, match="not open"):
        list(engine.stream(["a [dog]"]))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this platform cannot fork")
def test_a_blocking_engine_after_a_fork_says_so():
    script = """
import os, swatkit
with swatkit.BlockingEngine("dict") as engine:
    if os.fork():
        os.wait()
        print(*engine.substitute("a [dog]").best)
    else:
        try:
            engine.substitute("a [dog]")
        except swatkit.SwatkitError as error:
            print(error, flush=True)
            os._exit(0)
"""
    printed = subprocess.check_output(
        [sys.executable, "-Wignore", "-c", script], text=True, timeout=120
    )
    assert printed.splitlines() == [
        "a BlockingEngine does not survive a fork: open one in this process",
        "perro",
    ]


async def test_a_lone_query_passes_long_work():
    order, gate = [], asyncio.Semaphore(0)

    class Gated:
        limits = Limits(concurrency=1)

        async def lookup(self, word):
            await gate.acquire()
            order.append(word.text)
            return []

    async def drained(engine):
        return [result async for result in engine.stream(["a [dog]"] * 200)]

    async with Engine("dict", plugins=[plugin(dictionaries={"g": Gated})]) as engine:
        lines = engine._open().pipeline.components["dictionaries"][0].queues[0]._lines
        long = asyncio.create_task(drained(engine))
        while sum(map(len, lines.values())) < 199:
            await asyncio.sleep(0.01)
        lone = asyncio.create_task(engine.substitute("a [cat]"))
        while len(lines) < 2:
            await asyncio.sleep(0.01)
        for _ in range(201):
            gate.release()
        await asyncio.gather(long, lone)
    assert order.index("cat") <= 2
