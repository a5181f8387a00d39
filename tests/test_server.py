import asyncio
import gzip
import json

import aiohttp
import pytest

from daemons import serving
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


async def test_a_full_queue_refuses_and_a_stop_finishes_what_was_accepted():
    arrived = asyncio.Event()

    async def slowly():
        yield b" "
        await arrived.wait()
        yield json.dumps(QUERY).encode()

    with serving("--queue=1") as (server, url):
        held = asyncio.create_task(ask(f"{url}/v1/substitute", data=slowly()))
        await asyncio.sleep(0.2)
        status, _, headers = await ask(f"{url}/v1/substitute", QUERY)
        assert (status, headers["Retry-After"]) == (429, "1")
        server.terminate()
        await asyncio.sleep(0.2)
        with pytest.raises(aiohttp.ClientConnectorError):
            await ask(f"{url}/health")
        arrived.set()
        assert (await held)[0] == 200
        server.wait()
