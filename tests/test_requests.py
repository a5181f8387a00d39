"""The request layer: limits, retries, the cache, and secrets."""

import asyncio
import json
import os
import random
import sqlite3
import sys
import threading
import time
from contextlib import closing

import pytest
from aiohttp import web
from hypothesis import given, settings
from hypothesis import strategies as st

import swatkit
from mock_services import KEY, serving
from swatkit.remote.cache import Cache, cache_file
from swatkit.remote.http import _proxy_for
from swatkit.testing import plugin
from toys import ONLY_TOYS, lemmas

TEXTS = [f"the [dog] barks {n}" for n in range(120)]


def engine(services, offline=False, to=None, **options):
    table = {"plugin": "deepl", "url": services.url, "batch_size": 10} | options
    config = {"translators": {"mt": table}}
    return swatkit.Engine("swat-s", config=config, offline=offline, to=to)


async def run(services, texts=TEXTS, **options):
    async with engine(services, **options) as opened:
        return [result async for result in opened.stream(texts)]


async def start_program(services, tmp_path, *arguments):
    (tmp_path / "in.txt").write_text("\n".join(TEXTS))
    (tmp_path / "c.toml").write_text(f'[translators.deepl]\nurl="{services.url}"\nbatch_size=5')
    return await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "swatkit", "run", "in.txt", "--system=swat-s", "--config=c.toml"),
        *("--format=jsonl", "--explain", *arguments),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )


async def test_concurrency_and_batching(services):
    services.latency = 0.05
    await run(services, concurrency=3)
    assert services.busiest == 3
    assert len(services.texts) == 120
    assert len(services.requests) < 20


async def test_rate_and_retry_after_hold_requests_back(services):
    times = []

    def once_busy(_):
        times.append(time.monotonic())
        return web.Response(status=429, headers={"Retry-After": "0.3"}) if len(times) == 1 else None

    services.interfere = once_busy
    assert all(result.ok for result in await run(services, TEXTS[:50], rate=10))
    assert times[-1] - times[0] >= 0.3 + 4 * 0.1 - 0.1


async def test_identical_requests_go_once_and_survive_a_callers_cancellation(services):
    services.latency = 0.2
    async with engine(services) as opened:
        first, *others = (asyncio.create_task(opened.substitute(TEXTS[0])) for _ in range(5))
        while not services.requests:
            await asyncio.sleep(0.005)
        first.cancel()
        assert all(result.ok for result in await asyncio.gather(*others))
    assert len(services.texts) == 1


async def test_cancelling_leaves_no_connection_or_thread(services):
    services.latency, threads = 30, set(threading.enumerate())
    running = asyncio.create_task(run(services))
    while not services.requests:
        await asyncio.sleep(0.005)
    running.cancel()
    await asyncio.wait([running])
    await asyncio.sleep(0.1)
    assert all(request.transport is None for request in services.requests)
    assert {thread for thread in threading.enumerate() if "asyncio" not in thread.name} <= threads


async def test_the_cache_is_by_item_and_on_what_affects_the_answer(services, monkeypatch):
    first = await run(services, TEXTS[:70])
    assert (await run(services, batch_size=7))[:70] == first
    assert len(services.texts) == 120
    monkeypatch.setenv("OTHER_KEY", "another")
    assert all(result.ok for result in await run(services, key_env="OTHER_KEY"))
    assert len(services.texts) == 120
    await run(services, TEXTS[:1], url=services.url + "/")
    assert len(services.texts) == 121


async def test_the_cache_is_private_and_holds_no_key(services):
    await run(services)
    assert cache_file().stat().st_mode & 0o077 == 0
    assert b"perro" in cache_file().read_bytes()
    assert KEY.encode() not in cache_file().read_bytes()


async def test_offline_uses_only_the_cache_and_needs_no_key(services, monkeypatch):
    (known,) = await run(services, TEXTS[:1])
    monkeypatch.delenv("DEEPL_API_KEY")
    cached, missing = await run(services, TEXTS[:2], offline=True)
    assert cached == known
    assert "offline" in missing.failures[0].error
    assert len(services.requests) == 1


def echoed(text):
    return web.json_response({"translations": [{"text": text}]})


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (lambda: web.Response(), "not JSON"),
        (lambda: web.Response(text="<html>Log in</html>"), "not JSON"),
        (lambda: web.json_response({"hello": 1}), "unexpected reply"),
        (lambda: web.json_response({"translations": []}), "0 answers"),
        (lambda: echoed(""), "empty"),
        (lambda: echoed("the dog barks 0"), "untranslated"),
        (lambda: web.Response(status=429), "rate limit"),
        (lambda: web.Response(status=429, headers={"Retry-After": "9999"}), "wait of 9999"),
        (lambda: web.Response(body=b" " * 9 * 2**20), "over 8 MB"),
    ],
)
async def test_a_bad_reply_is_a_failure_and_is_never_cached(services, reply, cause):
    services.interfere = lambda _: reply()
    (result,) = await run(services, TEXTS[:1], retries=1)
    assert result.failures[0].component == "translators.mt"
    assert cause in result.failures[0].error
    services.interfere = lambda _: None
    assert (await run(services, TEXTS[:1]))[0].alignments[0].lemma == "perro"


async def test_a_service_that_is_down_is_given_up_on(services):
    services.interfere = lambda _: web.Response(status=500)
    results = await run(services, TEXTS * 3, concurrency=1, retries=2)
    assert len(services.requests) == 3
    assert all("HTTP 500" in result.failures[0].error for result in results)


async def test_a_key_never_follows_a_redirect(services):
    async with serving() as elsewhere:
        location = {"Location": elsewhere.url + "/v2/translate"}
        services.interfere = lambda _: web.Response(status=307, headers=location)
        (result,) = await run(services, TEXTS[:1])
    assert "redirect" in result.failures[0].error
    assert elsewhere.requests == []


async def test_bad_input_makes_no_request(services):
    assert not any(result.ok for result in await run(services, ["", "no mark", "[]"]))
    assert services.requests == []


async def test_a_fifth_of_requests_failing_changes_nothing(services, monkeypatch, tmp_path):
    clean = await run(services, batch_size=2)
    monkeypatch.setenv("SWATKIT_HOME", str(tmp_path / "other"))
    rng, faults = random.Random(1), []

    async def flaky(request):
        if rng.random() >= 0.2:
            return None
        faults.append(fault := [429, 500, 503, "reset", "truncated"][len(faults) % 5])
        if isinstance(fault, int):
            return web.Response(status=fault)
        if fault == "truncated":
            request.transport.write(b'HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{"transl')
        request.transport.abort()
        return web.Response()

    services.interfere = flaky
    assert await run(services, batch_size=2) == clean
    assert len(faults) >= 10


@pytest.mark.parametrize("requests_before_the_kill", [1, 9, 20])
async def test_a_rerun_after_a_kill_asks_only_for_what_is_missing(
    services, tmp_path, monkeypatch, requests_before_the_kill
):
    services.latency = 0.02
    killed = await start_program(services, tmp_path, "-o", "out.jsonl")
    while len(services.requests) < requests_before_the_kill:
        await asyncio.sleep(0.001)
    killed.kill()
    await killed.communicate()
    assert not (tmp_path / "out.jsonl").exists()
    resumed, _ = await (await start_program(services, tmp_path)).communicate()
    assert len(services.texts) <= 120 + 4 * 5
    monkeypatch.setenv("SWATKIT_HOME", str(tmp_path / "other"))
    clean, _ = await (await start_program(services, tmp_path)).communicate()
    assert resumed == clean
    assert clean.count(b"\n") == 120


async def test_processes_share_the_cache(services, tmp_path):
    programs = [await start_program(services, tmp_path) for _ in range(3)]
    outputs = await asyncio.gather(*(program.communicate() for program in programs))
    assert len(set(outputs)) == 1
    assert outputs[0][1] == b""
    with closing(sqlite3.connect(cache_file())) as database:
        assert database.execute("SELECT count(*) FROM answers").fetchone() == (120,)


async def test_a_failed_component_sets_the_exit_status_with_one_message(services, tmp_path):
    services.interfere = lambda _: web.Response(status=403, text=f"bad key {KEY}")
    program = await start_program(services, tmp_path)
    output, errors = await program.communicate()
    assert program.returncode == 1
    assert errors.count(b"\n") == 1
    assert b"translators.deepl" in errors
    assert KEY.encode() not in output + errors
    assert json.loads(output.splitlines()[0])["failures"][0]["component"] == "translators.deepl"


async def test_a_strangers_plugin_gets_the_same_layer(services):
    class Mine:
        def __init__(self, http: swatkit.Http, url: str = services.url):
            self.http, self.url = http, url

        async def lookup(self, word):
            body = {"q": [word.text], "target": word.to}
            return (await self.http.post(f"{self.url}/translate", json=body))["translatedText"]

    busy = [web.Response(status=503)]
    services.interfere = lambda _: busy.pop() if busy else None
    for _ in range(2):
        toys = [plugin(dictionaries={"mine": Mine})]
        async with swatkit.Engine("dict", config=ONLY_TOYS, plugins=toys) as opened:
            assert lemmas(await opened.substitute("[dog]")) == ["perro"]
    assert len(services.requests) == 2


@pytest.mark.parametrize(
    ("rule", "ok", "requests"),
    [
        ([], True, 2),
        (swatkit.ComponentError, False, 2),
        (swatkit.RefusedError, False, 1),
        (swatkit.TemporaryError, False, 2),
    ],
)
async def test_rules_may_be_a_dict_and_a_404_may_mean_no_such_word(services, rule, ok, requests):
    class Mine:
        limits = swatkit.Limits(retries=1)

        def __init__(self, http: swatkit.Http):
            self.http = http

        async def lookup(self, word):
            return await self.http.get(f"{services.url}/{word.text}", rules={404: rule})

    async with swatkit.Engine(
        "dict", config=ONLY_TOYS, plugins=[plugin(dictionaries={"m": Mine})]
    ) as opened:
        assert [(await opened.substitute(text)).ok for text in ("[dog]", "[cat]")] == [ok, ok]
    assert len(services.requests) == requests


def test_proxies_as_people_set_them(monkeypatch):
    for name in "no_proxy", "https_proxy":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HTTPS_PROXY", "proxy.example:3128")
    monkeypatch.setenv("NO_PROXY", "inside.example:8443,office.example")
    urls = "inside.example:8443", "office.example:99", "inside.example", "localhost"
    assert [_proxy_for(f"https://{url}/x") for url in urls] == [
        None,
        None,
        "http://proxy.example:3128",
        None,
    ]


async def test_the_cache_command(services, cli):
    await run(services)
    await run(services, TEXTS[:3], plugin="google")

    async def held():
        outcome = await asyncio.to_thread(cli, "cache", "show", "--json")
        return {
            name: each["answers"] for name, each in json.loads(outcome.stdout)["services"].items()
        }

    assert await held() == {"deepl": 120, "google": 3}
    assert (await asyncio.to_thread(cli, "cache", "clear", "deep")).exit_code == 2
    await asyncio.to_thread(cli, "cache", "clear", "deepl")
    assert await held() == {"google": 3}
    await asyncio.to_thread(cli, "cache", "clear")
    assert b"perro" not in cache_file().read_bytes()


async def test_the_cache_is_bounded_and_drops_its_oldest():
    cache = Cache(megabytes=1)
    await cache.open()
    for batch in range(40):
        await cache.put("s", {f"{batch}.{n}".encode(): os.urandom(2000) for n in range(50)})
    assert set(await cache.get([b"0.0", b"39.49"])) == {b"39.49"}
    await cache.close()
    assert cache_file().stat().st_size < 1.3 * 2**20


async def test_a_newer_cache_is_refused_whole(services):
    await run(services, TEXTS[:1])
    with closing(sqlite3.connect(cache_file())) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(swatkit.ConfigError, match="newer swatkit"):
        await run(services)


@settings(max_examples=15)
@given(st.lists(st.dictionaries(st.binary(max_size=2), st.binary()), max_size=4))
def test_the_cache_returns_what_was_last_put(batches):
    async def check():
        cache, expected = Cache(megabytes=8), {}
        await cache.open()
        await cache.clear(None)
        for batch in batches:
            await cache.put("s", batch)
            expected |= batch
        found = await cache.get([*expected, b"missing"])
        await cache.close()
        assert found == expected

    asyncio.run(check())
