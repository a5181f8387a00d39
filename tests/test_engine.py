import asyncio
import itertools
import threading
from contextlib import aclosing

import pytest

import swatkit
from swatkit import Engine
from swatkit.testing import fake, plugin
from toys import ONLY_TOYS, lemmas


def engine_with(**dictionaries):
    return Engine("dict", config=ONLY_TOYS, plugins=[plugin(dictionaries=dictionaries)])


class Shouting:
    async def lookup(self, word):
        await asyncio.sleep(0.02 if word.text == "slow" else 0)
        return [word.text.upper()]


def hanging(log):
    class Hanging:
        async def __aenter__(self):
            return self

        async def __aexit__(self, *_):
            log.append("closed")

        async def lookup(self, word):
            log.append("asked")
            try:
                await asyncio.Event().wait()
            finally:
                log.append("cancelled")

    return Hanging


async def until(condition):
    async with asyncio.timeout(300):
        while not condition():
            await asyncio.sleep(0.005)


async def test_a_stream_keeps_its_order_and_its_failures_places():
    queries = ["[slow]", "no mark", {"text": "a b", "target": "b", "id": 7}, {"id": "x"}, 5]
    async with engine_with(one=Shouting) as engine:
        results = [result async for result in engine.stream(queries)]
    assert [lemmas(result) for result in results] == [["SLOW"], [], ["B"], [], []]
    assert [result.id for result in results] == [None, None, 7, "x", None]
    assert [result.ok for result in results] == [True, False, True, False, False]


async def test_a_stream_reads_only_a_little_ahead():
    read = itertools.count()
    async with (
        engine_with(one=Shouting) as engine,
        aclosing(engine.stream(f"[w{n}]" for n in read)) as results,
    ):
        await anext(results)
        await asyncio.sleep(0.1)
    assert next(read) < 300


async def test_a_stream_answers_while_its_source_waits():
    answered = asyncio.Event()

    async def source():
        yield "[first]"
        await answered.wait()
        yield "[second]"

    async with asyncio.timeout(300), engine_with(one=Shouting) as engine:
        seen = []
        async for result in engine.stream(source()):
            seen += lemmas(result)
            answered.set()
    assert seen == ["FIRST", "SECOND"]


async def test_a_failing_source_raises_after_its_earlier_results():
    def source():
        yield "[first]"
        raise LookupError

    async with engine_with(one=Shouting) as engine:
        results = engine.stream(source())
        assert lemmas(await anext(results)) == ["FIRST"]
        with pytest.raises(LookupError):
            await anext(results)


async def test_concurrent_calls_are_batched_off_the_loop():
    batches = []

    class Batched:
        def lookup_batch(self, words):
            batches.append((len(words), threading.current_thread()))
            return [[word.text] for word in words]

    async with engine_with(one=Batched) as engine:
        results = await asyncio.gather(*(engine.substitute(f"[w{n}]") for n in range(20)))
    assert [lemmas(result) for result in results] == [[f"w{n}"] for n in range(20)]
    ((size, thread),) = batches
    assert size == 20
    assert thread is not threading.current_thread()


async def test_inline_stages_take_a_whole_batch_in_one_step():
    seen = []

    class Stage:
        limits = swatkit.Limits(inline=True)

        def analyse_batch(self, analyses):
            seen.append((len(analyses), threading.current_thread()))
            return analyses

        def lookup_batch(self, words):
            return [[word.text] for word in self.analyse_batch(words)]

    stages = plugin(analysers={"a": Stage, "b": Stage}, dictionaries={"c": Stage})
    async with Engine("dict", config=ONLY_TOYS, plugins=[stages]) as engine:
        results = [result async for result in engine.stream(f"[w{n}]" for n in range(20))]
    assert [result.best for result in results] == [(f"w{n}",) for n in range(20)]
    (size, thread), *others = seen
    assert (size, others) == (20, [(20, thread)] * 3)
    assert thread is not threading.current_thread()


async def test_a_system_may_await_whatever_it_likes():
    class Patient:
        builtins = {"dictionaries": {"lexicon": {}}}

        async def answer(self, job):
            await asyncio.sleep(0.001)
            asked = (job.ask(swatkit.kinds.DICTIONARIES, job.word(w, "n")) for w in ("dog", "cat"))
            firsts = [reply["lexicon"][0].lemma for reply in await asyncio.gather(*asked)]
            return swatkit.Answer(
                swatkit.Reading("x", None), [swatkit.Substitute(x, 1) for x in firsts]
            )

    async with Engine("patient", plugins=[plugin(systems={"patient": Patient})]) as engine:
        assert lemmas(await engine.substitute("[a]")) == ["perro", "gato"]


async def test_one_bad_item_does_not_sink_its_batch():
    class Fragile:
        def lookup_batch(self, words):
            return [[str(1 // (word.text != "bad"))] for word in words]

    async with engine_with(fragile=Fragile, steady=Shouting) as engine:
        good, bad, other = [r async for r in engine.stream(["[good]", "[bad]", "[other]"])]
    assert (lemmas(good), lemmas(bad), lemmas(other)) == (["1", "GOOD"], ["BAD"], ["1", "OTHER"])
    (failure,) = bad.failures
    assert failure.component == "dictionaries.fragile"
    assert "ZeroDivisionError" in failure.error


@pytest.mark.parametrize("answer", ["word", None, [1], [swatkit.Entry("a", -1)]])
async def test_a_malformed_answer_is_blamed(answer):
    async with engine_with(odd=fake("dictionaries", {"a": answer})) as engine:
        result = await engine.substitute("[a]")
    assert [failure.component for failure in result.failures] == ["dictionaries.odd"]
    assert "dictionaries.odd" in result.note


async def test_the_configs_order_decides_not_who_answers_first():
    async with engine_with(late=Shouting, prompt=fake("dictionaries", {"slow": ["x"]})) as engine:
        assert lemmas(await engine.substitute("[slow]")) == ["SLOW", "x"]


async def test_a_component_that_hangs_times_out():
    config = ONLY_TOYS | {"dictionaries": {"stuck": {"timeout": 0.05}}}
    toys = plugin(dictionaries={"stuck": hanging([])})
    async with Engine("dict", config=config, plugins=[toys]) as engine:
        result = await engine.substitute("a [dog]")
    assert "0.05 s" in result.failures[0].error
    assert lemmas(result)[0] == "perro"


async def test_cancelling_a_call_cancels_the_plugins():
    log = []
    async with engine_with(one=hanging(log)) as engine:
        call = asyncio.create_task(engine.substitute("[a]"))
        await until(lambda: log)
        call.cancel()
        await until(lambda: "cancelled" in log)


@pytest.mark.parametrize("delay", [0, 0.002, 0.02, 0.3])
async def test_cancelling_leaves_no_task_or_thread(delay):
    tasks, threads, log = asyncio.all_tasks(), set(threading.enumerate()), []

    async def work():
        async with Engine(plugins=[plugin(dictionaries={"one": hanging(log)})]) as engine:
            async for _ in engine.stream(itertools.repeat("a [dog]")):
                pass

    task = asyncio.create_task(work())
    await asyncio.sleep(delay)
    task.cancel()
    await asyncio.wait([task])
    assert task.cancelled()
    assert asyncio.all_tasks() == tasks
    assert set(threading.enumerate()) == threads
    assert log.count("asked") == log.count("cancelled")
    assert not log or log[-1] == "closed"


async def test_closing_fails_a_waiting_caller_plainly():
    log = []
    async with engine_with(one=hanging(log)) as engine:
        call = asyncio.create_task(engine.substitute("[a]"))
        await until(lambda: log)
    with pytest.raises(swatkit.SwatkitError, match="closed"):
        await call


async def test_errors_reach_the_caller_unwrapped():
    with pytest.raises(swatkit.InputError):
        async with engine_with(one=Shouting) as engine:
            await engine.substitute("no mark")
    with pytest.raises(swatkit.SwatkitError, match="async with"):
        await engine.substitute("[a]")


async def test_the_blocking_engine_works_inside_a_running_loop():
    threads = set(threading.enumerate())
    toys = plugin(dictionaries={"one": Shouting})
    with swatkit.BlockingEngine("dict", config=ONLY_TOYS, plugins=[toys]) as engine:
        assert lemmas(engine.substitute("a b", target="b")) == ["B"]
        streamed = [lemmas(result) for result in engine.stream(f"[w{n}]" for n in range(600))]
    assert streamed == [[f"W{n}"] for n in range(600)]
    assert set(threading.enumerate()) == threads
