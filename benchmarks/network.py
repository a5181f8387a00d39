"""SWAT-S on 1,000 sentences against a loopback service that takes 100 ms for each request."""

import asyncio
import os
import tempfile
import time
from typing import Any

import aiohttp
from aiohttp import web

import swatkit
from benchmarks.workload import heading, news_queries, row
from swatkit import Query

LATENCY, BATCH, AT_ONCE = 0.1, 10, 4


class Service:
    """A LibreTranslate look-alike that knows the translations in advance."""

    def __init__(self, translations: dict[str, str]) -> None:
        self.translations = translations
        self.requests = self.busy = self.busiest = 0

    async def translate(self, request: web.Request) -> web.Response:
        texts = (await request.json())["q"]
        assert len(texts) <= BATCH
        self.requests += 1
        self.busy += 1
        self.busiest = max(self.busiest, self.busy)
        await asyncio.sleep(LATENCY)
        self.busy -= 1
        return web.json_response({"translatedText": [self.translations[text] for text in texts]})


async def translated() -> tuple[list[Query], dict[str, str]]:
    """Apertium's translations, of sentences in which the first step finds the target.

    Each then costs exactly one translation, so the least possible time is known.
    """
    queries, translations = [], {}
    config = {"translators": {"apertium": {}}, "systems": {"swat-s": {"rounds": [["dictionary"]]}}}
    async with swatkit.Engine("swat-s", config=config) as engine:
        async for result in engine.stream(news_queries(1900)):
            if (
                (passage := result.passage)
                and result.alignments
                and passage.text not in translations
            ):
                queries.append(Query(passage.text, passage.start, passage.end))
                translations[passage.text] = result.alignments[0].passage.text
    return queries[:1000], translations


async def timed(queries: list[Query], url: str) -> float:
    table: dict[str, Any] = {"url": url, "batch_size": BATCH, "concurrency": AT_ONCE}
    async with swatkit.Engine(
        "swat-s", config={"translators": {"libretranslate": table}}
    ) as engine:
        began = time.perf_counter()
        async for result in engine.stream(queries):
            assert result.ok
        return time.perf_counter() - began


async def one_at_a_time(queries: list[Query], url: str) -> float:
    async with aiohttp.ClientSession() as session:
        began = time.perf_counter()
        for query in queries:
            async with session.post(f"{url}/translate", json={"q": [query.text]}) as response:
                await response.json()
        return time.perf_counter() - began


async def main() -> None:
    queries, translations = await translated()
    service = Service(translations)
    app = web.Application()
    app.router.add_post("/translate", service.translate)
    runner = web.AppRunner(app)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    url = f"http://127.0.0.1:{runner.addresses[0][1]}"
    least = len(queries) / BATCH / AT_ONCE * LATENCY
    heading([f"{len(queries)} sentences", "Seconds", "Requests", "Times the least"])
    runs = {"first run": timed, "second run": timed, "one sentence at a time": one_at_a_time}
    for name, run in runs.items():
        service.requests = 0
        seconds = await run(queries, url)
        row(name, f"{seconds:.2f}", service.requests, f"{seconds / least:.2f}")
    assert service.busiest <= AT_ONCE
    await runner.cleanup()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["SWATKIT_HOME"] = home
        asyncio.run(main())
