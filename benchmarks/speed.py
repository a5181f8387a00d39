"""Every system through every interface, beside LaBSE's bare forward pass and the encoder's own."""

import asyncio
import os
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from typing import Any

import click

import swatkit
from benchmarks.serving import load, server
from benchmarks.workload import heading, news_queries, program, row, write_queries
from swatkit import Query
from swatkit.model.query import locate
from swatkit_encoder.network import Network

SIZES = {
    "fusion": (1000, 100_000),
    "swat-e": (1000, 100_000),
    "dict": (1000, 100_000),
    "dictcorp": (1000, 100_000),
    "swat-s": (1000, 10_000),
    "fusion-large": (100, 1000),
}
SENTENCE = "The [coach] told the team to rest."
BATCH = 250  # queries in a request


def labse_rate(queries: list[Query]) -> float:
    """PyTorch fp32, in batches of 32 of like length; tokenising is not counted."""
    import torch
    import transformers

    from swatkit_encoder.large.hub import quietly
    from swatkit_encoder.large.models import LABSE

    with quietly():
        tokenizer = transformers.AutoTokenizer.from_pretrained(LABSE.fetch())
        model = transformers.AutoModel.from_pretrained(LABSE.fetch()).eval()
    texts = sorted((query.text for query in queries), key=len)
    batches = [
        tokenizer(texts[at : at + 32], padding=True, return_tensors="pt")
        for at in range(0, len(texts), 32)
    ]
    with torch.inference_mode():
        model(**batches[0])
        began = time.perf_counter()
        for batch in batches:
            model(**batch)
    return len(texts) / (time.perf_counter() - began)


def encoder_rate(queries: list[Query]) -> float:
    """The shipped encoder and nothing else, on every core: what fusion cannot pass."""
    network, targets = Network(), [locate(query) for query in queries]

    def read(first: int) -> None:
        for target in targets[first::cores]:
            network.read(target.text, (target.start, target.end))

    cores = os.cpu_count() or 1
    with ThreadPoolExecutor(cores) as pool:
        began = time.perf_counter()
        list(pool.map(read, range(cores)))
        return len(queries) / (time.perf_counter() - began)


async def through_python(system: str, queries: list[Query], one_by_one: bool = False) -> float:
    """Items a second or, one by one, the median in milliseconds. The engine is new but open."""
    config: dict[str, Any] = {"translators": {"apertium": {}}} if system == "swat-s" else {}
    async with swatkit.Engine(system, config=config) as engine:
        await engine.substitute(SENTENCE)
        times = [time.perf_counter()]
        if not one_by_one:
            assert all([result.ok async for result in engine.stream(queries)])
            return len(queries) / (time.perf_counter() - times[0])
        for query in queries:
            await engine.substitute(query)
            times.append(time.perf_counter())
    return statistics.median(1000 * (b - a) for a, b in pairwise(times))


async def through_http(options: list[str], queries: list[Query], one_by_one: bool = False) -> float:
    with server(*options) as (_, url):
        await load(f"{url}/v1/substitute", [Query(SENTENCE)], 1)
        if one_by_one:
            return 1000 * statistics.median(
                (await load(f"{url}/v1/substitute", queries, 1))[1][200]
            )
        batches = [{"queries": queries[at : at + BATCH]} for at in range(0, len(queries), BATCH)]
        seconds, times = await load(f"{url}/v1/batch", batches, 2)
        assert list(times) == [200]
        return len(queries) / seconds


@click.command()
@click.argument("systems", nargs=-1, type=click.Choice(list(SIZES)))
def main(systems: tuple[str, ...]) -> None:
    heading(["System", "Items", "CLI", "Python", "HTTP", "CLI's peak MB"])
    with tempfile.TemporaryDirectory() as os.environ["SWATKIT_HOME"]:
        path = Path(os.environ["SWATKIT_HOME"], "queries.jsonl")
        for system in systems or SIZES:
            options = [f"--system={system}", *["--translator=apertium"] * (system == "swat-s")]
            cold, megabytes = sorted(program("run", SENTENCE, *options) for _ in range(3))[1]
            some = news_queries(SIZES[system][0] // 4)
            warm = through_python(system, some, True), through_http(options, some, True)
            row(
                system,
                1,
                f"{cold:.2f} s",
                *(f"{asyncio.run(each):.1f} ms" for each in warm),
                round(megabytes),
            )
            for size in SIZES[system]:
                queries = news_queries(size)
                write_queries(path, queries)
                seconds, megabytes = program("run", str(path), "--format=jsonl", *options)
                rates = through_python(system, queries), through_http(options, queries)
                cells = (f"{rate:,.0f}/s" for rate in (size / seconds, *map(asyncio.run, rates)))
                row("", f"{size:,}", *cells, round(megabytes))
    queries = news_queries(1900)
    ours = asyncio.run(through_python("fusion", queries))
    heading(["1,900 sentences", "A second", "fusion, as a multiple"])
    row("fusion", round(ours), "1")
    for name, rate in {
        "The shipped encoder alone": encoder_rate(queries),
        "LaBSE's forward pass alone": labse_rate(queries[::5]),
    }.items():
        row(name, round(rate), f"{ours / rate:.2f}")


if __name__ == "__main__":
    main()
