"""Memory over a long `swatkit run`."""

import tempfile
from pathlib import Path

import click

from benchmarks.workload import heading, news_queries, program, row, write_queries


@click.command()
@click.argument("system", default="dict")
def main(system: str) -> None:
    heading([system, "Seconds", "Peak MB"])
    with tempfile.TemporaryDirectory() as folder:
        for size in 100_000, 1_000_000:
            write_queries(path := Path(folder, "queries.jsonl"), news_queries(size))
            output = f"--output={folder}/answers.jsonl"
            seconds, megabytes = program("run", str(path), output, f"--system={system}")
            row(f"{size:,}", round(seconds), round(megabytes))


if __name__ == "__main__":
    main()
