import asyncio
import gzip
import signal
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp
import pytest

from daemons import serving
from swatkit import Config
from swatkit.server.engines import Engines
from swatkit.server.guards import Guard
from swatkit.server.load import Load
from swatkit.server.running import run_server
from swatkit.server.schemas import LARGEST_BATCH, LARGEST_BODY, LONGEST_PASSAGE

QUERY = {"id": "7", "text": "The [coach] told the team to rest."}
TOKEN = "a-token-of-some-length"


@pytest.fixture(scope="module")
def url():
    with serving("--allow-origin=https://reader.example", "--allow-host=proxy.example") as (_, url):
        yield url


async def ask(url, body=None, method=None, **settings):
    settings |= {"json": body} if body is not None else {}
    method = method or ("POST" if "json" in settings or "data" in settings else "GET")
    async with aiohttp.request(method, url, **settings) as reply:
        return reply.status, await reply.json(content_type=None), reply.headers


async def test_one_query_is_answered_as_on_the_command_line(url, fusion):
    status, reply, _ = await ask(f"{url}/v1/substitute", QUERY)
    assert (status, reply) == (200, fusion.substitute(QUERY).to_dict())
    chosen = QUERY | {"system": "dict", "to": "fr", "top": 1, "explain": True}
    (only,) = (await ask(f"{url}/v1/substitute", chosen))[1]["substitutes"]
    assert (only["lemma"], only["proposed_by"]) == ("entraîneur", ["lexicon"])


async def test_a_batch_keeps_its_order_and_its_bad_queries(url):
    queries = [QUERY, {"id": 8, "text": "no mark"}, "a [dog]", 5, {"text": "a [dog]", "to": "de"}]
    results = (await ask(f"{url}/v1/batch", {"queries": queries, "to": "it"}))[1]["results"]
    firsts = [
        each["substitutes"][0]["lemma"] if "error" not in each else each["id"] for each in results
    ]
    assert firsts == ["allenatore", 8, "cane", None, "Hund"]


async def test_a_passage(url):
    results = (await ask(f"{url}/v1/passage", {"text": "The dogs sleep."}))[1]["results"]
    assert [each["substitutes"][0]["form"] for each in results] == ["perros", "dormir"]


@pytest.mark.parametrize(
    ("path", "settings", "status", "cause"),
    [
        ("substitute", {"json": {"text": "no mark"}}, 400, "no word is marked"),
        ("substitute", {"json": QUERY | {"to": "ja"}}, 400, "Supported: de"),
        ("substitute", {"json": QUERY | {"system": "fusion-large"}}, 400, "Known: dict"),
        ("substitute", {"json": QUERY | {"top": 0}}, 400, "top"),
        ("substitute", {"json": [QUERY]}, 400, "object"),
        ("substitute", {"data": b"\xff{"}, 400, "cannot be read"),
        ("substitute", {"data": '{"a":' + "[" * 100_000}, 400, "cannot be read"),
        ("substitute", {"data": '{"text": "\\ud800 a [dog]"}'}, 400, "cannot be read"),
        ("substitute", {"json": {"text": "x" * 1_000_001}}, 400, "the limit is"),
        ("substitute", {"json": QUERY | {"lemma": "x" * 10**6}}, 400, "lemma"),
        ("substitute", {"json": QUERY | {"from": "de"}}, 400, "from 'de'"),
        ("substitute", {}, 405, "Method"),
        ("nothing", {}, 404, "Not Found"),
        ("batch", {"json": {"queries": [""] * (LARGEST_BATCH + 1)}}, 413, "queries"),
        ("passage", {"json": {"text": "a" * (LONGEST_PASSAGE + 1)}}, 413, "characters"),
        (
            "batch",
            {
                "data": gzip.compress(b" " * 9 * LARGEST_BODY),
                "headers": {"Content-Encoding": "gzip"},
            },
            413,
            "size",
        ),
        ("systems", {"headers": {"Host": "rebound.example"}}, 403, "Host"),
        ("systems", {"headers": {"Host": "127.0.0.1.rebound.example"}}, 403, "Host"),
        ("systems", {"headers": {"Origin": "https://other.example"}}, 403, "Origin"),
        ("systems", {"headers": {"Origin": "null"}}, 403, "Origin"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_refusals_are_json_and_name_their_cause(url, path, settings, status, cause):
    found, reply, _ = await ask(f"{url}/v1/{path}", **settings)
    assert (found, cause in reply["error"]) == (status, True), reply


async def test_allowed_hosts_and_origins(url):
    assert (await ask(f"{url}/health", headers={"Host": "proxy.example:443"}))[0] == 200
    origin = {"Origin": "https://reader.example"}
    status, _, headers = await ask(f"{url}/v1/batch", method="OPTIONS", headers=origin)
    assert (status, headers["Access-Control-Allow-Origin"]) == (204, origin["Origin"])


async def test_the_description_matches_the_replies(url):
    described = (await ask(f"{url}/openapi.json"))[1]
    for path, operations in described["paths"].items():
        body = QUERY | {"queries": []} if "post" in operations else None
        assert (await ask(url + path, body))[0] == 200
    schemas = described["components"]["schemas"]
    reply = (await ask(f"{url}/v1/substitute", QUERY | {"explain": True}))[1]
    assert (
        set(schemas["Answered"]["required"]) <= set(reply) <= set(schemas["Answered"]["properties"])
    )
    assert set(reply["substitutes"][0]) <= set(schemas["Substitute"]["properties"])


def test_another_address_needs_a_token(cli, monkeypatch):
    monkeypatch.delenv("SWATKIT_TOKEN", raising=False)
    outcome = cli("serve", "--host", "0.0.0.0")
    assert (outcome.exit_code, "SWATKIT_TOKEN" in outcome.stderr) == (2, True)


def test_a_port_in_use_is_named(program, url):
    outcome = program("serve", "--port", url.rpartition(":")[2])
    assert (outcome.returncode, "in use" in outcome.stderr) == (2, True)


async def test_a_token_is_checked():
    with serving(SWATKIT_TOKEN=TOKEN) as (_, url):
        for given, status in ("", 401), ("Bearer é", 401), (f"Bearer {TOKEN}", 200):
            assert (
                await ask(f"{url}/v1/batch", {"queries": []}, headers={"Authorization": given})
            )[0] == status
        assert (await ask(f"{url}/health"))[0] == 200


@asynccontextmanager
async def held_up(services, *options):
    """A server whose translator answers nothing about dogs until the event is set."""
    released = asyncio.Event()

    async def hold(request):
        if b"dog" in await request.read():
            await released.wait()

    services.interfere = hold
    table = f'[translators.libretranslate]\nurl = "{services.url}"\ntimeout = 900\nconcurrency = 99'
    Path("c.toml").write_text(table)  # noqa: ASYNC240
    with serving("--config=c.toml", *options) as (server, url):
        yield server, url, released


async def until(condition):
    while not condition():
        await asyncio.sleep(0.01)


async def test_a_full_queue_refuses_and_a_stop_finishes_what_was_accepted(services):
    async with held_up(services, "--queue=1") as (server, url, released):
        held = asyncio.create_task(ask(f"{url}/v1/substitute", {"text": "the [dog] barks"}))
        await until(lambda: services.requests)
        status, _, headers = await ask(f"{url}/v1/substitute", QUERY)
        assert (status, headers["Retry-After"]) == (429, "1")
        server.terminate()
        with pytest.raises(aiohttp.ClientConnectionError):  # noqa: PT012
            while True:
                await ask(f"{url}/health")
        released.set()
        assert (await held)[0] == 200
        await asyncio.to_thread(server.wait)


async def test_a_classroom_fits_the_defaults_and_a_single_query_passes_it(services):
    async with held_up(services) as (_, url, released):
        passages = [{"text": f"the dog barks {n} " * 30} for n in range(30)]
        held = asyncio.gather(*(ask(f"{url}/v1/passage", each) for each in passages))
        await until(lambda: services.requests)
        assert (await ask(f"{url}/v1/substitute", QUERY))[0] == 200
        released.set()
        assert {status for status, _, _ in await held} == {200}


async def test_stalled_clients_shut_nobody_out_and_are_dropped():
    head = b"POST /v1/substitute HTTP/1.1\r\nHost: localhost\r\n"
    with serving("--queue=2") as (_, url):
        stalled = []
        for start in [head, head + b"Content-Length: 99\r\n\r\n{"] * 4:
            reader, writer = await asyncio.open_connection("127.0.0.1", url.rpartition(":")[2])
            writer.write(start)
            stalled.append((reader, writer))
        assert (await ask(f"{url}/v1/substitute", QUERY))[0] == 200
        said = [(await reader.read())[9:12] for reader, _ in stalled]
        for _, writer in stalled:
            writer.close()
    assert said == [b"", b"408"] * 4


async def test_it_serves_where_the_loop_has_no_signal_handlers(monkeypatch):
    monkeypatch.setattr(asyncio.get_running_loop(), "add_signal_handler", None)
    engines, guard = Engines(Config(system="dict"), (), False), Guard("127.0.0.1", "", (), ())
    announced = []
    await run_server(
        engines,
        guard,
        Load(1),
        0,
        lambda url: (announced.append(url), signal.raise_signal(signal.SIGTERM)),
    )
    assert announced[0].startswith("http://127.0.0.1:")
