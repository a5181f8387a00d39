"""Throughput, latency, cold start and memory, beside LaBSE's bare forward pass."""

import asyncio
import statistics
import tempfile
import time
from pathlib import Path

import msgspec

import swatkit
from benchmarks.workload import heading, news_queries, program, row
from swatkit import Query

SYSTEMS = ("fusion", "swat-e")
SENTENCE = "The [coach] told the team to rest."


def labse_rate(queries: list[Query]) -> float:
    """PyTorch fp32, in batches of 32 of like length; tokenising is not counted."""
    import torch
    import transformers

    from swatkit_large.hub import quietly
    from swatkit_large.models import LABSE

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


async def stream_rate(system: str, queries: list[Query]) -> float:
    async with swatkit.Engine(system, config={}) as engine:
        await engine.substitute(SENTENCE)
        began = time.perf_counter()
        async for result in engine.stream(queries):
            assert result.ok
        return len(queries) / (time.perf_counter() - began)


def blocking_rate(system: str, queries: list[Query]) -> float:
    with swatkit.BlockingEngine(system, config={}) as engine:
        engine.substitute(SENTENCE)
        began = time.perf_counter()
        return sum(result.ok for result in engine.stream(queries)) / (time.perf_counter() - began)


async def latency(system: str, queries: list[Query]) -> float:
    times = []
    async with swatkit.Engine(system, config={}) as engine:
        await engine.substitute(SENTENCE)
        for query in queries:
            began = time.perf_counter()
            await engine.substitute(query)
            times.append(time.perf_counter() - began)
    return statistics.median(times) * 1000


def main() -> None:
    queries, many = news_queries(1900), news_queries(20_000)
    heading(
        [
            "System",
            "Engine.stream",
            "BlockingEngine",
            "CLI, 20,000",
            "One warm, ms",
            "One cold, s",
            "Peak MB",
        ]
    )
    rates = {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "queries.jsonl")
        path.write_bytes(msgspec.json.Encoder().encode_lines(many))
        for system in SYSTEMS:
            rates[system] = statistics.median(
                asyncio.run(stream_rate(system, queries)) for _ in range(3)
            )
            seconds, megabytes = program("run", str(path), "--system", system, "--format=jsonl")
            cold = statistics.median(
                program("run", SENTENCE, "--system", system)[0] for _ in range(5)
            )
            row(
                system,
                round(rates[system]),
                round(blocking_rate(system, queries)),
                round(len(many) / seconds),
                asyncio.run(latency(system, queries[:500])),
                f"{cold:.2f}",
                round(megabytes),
            )
    with swatkit.BlockingEngine("dict", config={}) as engine:
        tagged = [
            msgspec.structs.replace(query, lemma=result.lemma, pos=result.pos)
            for query, result in zip(queries, engine.stream(queries), strict=True)
        ]
    rate = statistics.median(asyncio.run(stream_rate("swat-e", tagged)) for _ in range(3))
    print(f"\nswat-e, given the lemma and part of speech: {rate:.0f} a second.")
    baseline = labse_rate(queries[::5])
    print(
        f"\nLaBSE: {baseline:.1f} a second. fusion is {rates['fusion'] / baseline:.1f} times that."
    )


if __name__ == "__main__":
    main()
