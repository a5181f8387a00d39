"""The server under load, and how long the engine holds up its host's event loop."""

import asyncio
import gc
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import click
import msgspec

import swatkit
from benchmarks.workload import heading, news_queries, row

CLIENTS = 64


@contextmanager
def server(*options: str) -> Iterator[tuple[int, str]]:
    """Its process id and its URL."""
    command = [sys.executable, "-m", "swatkit", "serve", "--port=0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        try:
            yield process.pid, process.stdout.readline().split()[-1]
        finally:
            process.terminate()


async def load(
    url: str, bodies: Sequence[object], clients: int
) -> tuple[float, dict[int, list[float]]]:
    """Seconds in all, and each request's by status. A refused client waits as it is told to.

    The clients are bare streams, since they share the processors with the server.
    """
    parts = urlsplit(url)
    head = (
        f"POST {parts.path} HTTP/1.1\r\nHost: {parts.netloc}\r\nContent-Length: %d\r\n\r\n".encode()
    )
    waiting = iter([head % len(body) + body for body in map(msgspec.json.encode, bodies)])
    times: dict[int, list[float]] = defaultdict(list)

    async def client() -> None:
        reader, writer = await asyncio.open_connection(parts.hostname, parts.port)
        for request in waiting:
            began = time.perf_counter()
            writer.write(request)
            headers = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(headers.partition(b"Content-Length: ")[2].split()[0]))
            times[status := int(headers[9:12])].append(time.perf_counter() - began)
            if status == 429:
                await asyncio.sleep(1)
        writer.close()

    began = time.perf_counter()
    await asyncio.gather(*(client() for _ in range(clients)))
    return time.perf_counter() - began, times


def percentile(values: Sequence[float], share: int) -> float:
    """Without NumPy, whose import is part of what opening an engine costs."""
    return sorted(values)[min(len(values) * share // 100, len(values) - 1)]


def throughput() -> None:
    queries = news_queries(6000)

    async def library() -> float:
        async with swatkit.Engine(config={}) as engine:
            await engine.substitute(queries[0])
            began = time.perf_counter()
            return sum([r.ok async for r in engine.stream(queries)]) / (time.perf_counter() - began)

    rate = asyncio.run(library())
    heading(
        [
            "Clients",
            "Answers a second",
            f"% of the library's {rate:.0f}",
            "Answered",
            "p99, ms",
            "Refused",
            "Median, ms",
            "p99, ms",
            "Errors",
        ]
    )
    with server() as (_, url):
        asyncio.run(load(f"{url}/v1/substitute", queries[:1], 1))
        for clients in CLIENTS, 10 * CLIENTS, CLIENTS:
            seconds, times = asyncio.run(load(f"{url}/v1/substitute", queries, clients))
            answered, refused = times.pop(200), times.pop(429, [])
            row(
                clients,
                round(len(answered) / seconds),
                round(100 * len(answered) / seconds / rate),
                len(answered),
                round(percentile(answered, 99) * 1000),
                len(refused),
                *(
                    [round(percentile(refused, q) * 1000) for q in (50, 99)]
                    if refused
                    else ["", ""]
                ),
                sum(map(len, times.values())),
            )


def memory() -> None:
    queries = news_queries(100_000)
    heading(["Requests", "Resident MB"])
    with server() as (pid, url):
        for done in range(10_000, 100_001, 10_000):
            _, times = asyncio.run(
                load(f"{url}/v1/substitute", queries[done - 10_000 : done], CLIENTS)
            )
            assert list(times) == [200]
            row(f"{done:,}", int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * 4096 >> 20)


@asynccontextmanager
async def watched(label: str) -> AsyncIterator[None]:
    """How late a task that asks to wake every millisecond is woken."""
    stalls = []

    async def beat() -> None:
        while True:
            began = time.perf_counter()
            await asyncio.sleep(0.001)
            stalls.append((time.perf_counter() - began - 0.001) * 1000)

    beating = asyncio.create_task(beat())
    await asyncio.sleep(0)
    yield
    await asyncio.sleep(0.002)  # so that a stall at the very end is seen
    beating.cancel()
    row(label, len(stalls), *(percentile(stalls, q) for q in (50, 99, 100)))


async def stalls(system: str) -> None:
    """Run in a fresh process, so that the opening includes its imports."""
    queries = news_queries(5000)
    gc.collect()
    engine = swatkit.Engine(system, config={})
    async with watched(f"{system}: opening"):
        await engine.__aenter__()
    async with watched(f"{system}: flat out, from its first query"):
        async for result in engine.stream(queries):
            assert result.ok
    await engine.__aexit__()


@click.command()
@click.argument("parts", nargs=-1)
@click.option("--stalls-of", hidden=True)
def main(parts: Sequence[str], stalls_of: str | None) -> None:
    """PARTS may be throughput, stalls and memory; all by default."""
    if stalls_of:
        asyncio.run(stalls(stalls_of))
        return
    if not parts or "throughput" in parts:
        throughput()
    if not parts or "stalls" in parts:
        heading(["Stall of the loop", "Wakings", "Median, ms", "p99, ms", "Longest, ms"])
        for system in "fusion", "swat-e":
            subprocess.run(
                [sys.executable, "-m", "benchmarks.serving", "--stalls-of", system], check=True
            )
    if not parts or "memory" in parts:
        memory()


if __name__ == "__main__":
    main()
