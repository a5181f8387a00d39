"""python -m benchmarks [PART...]: every timing, one part after another."""

import subprocess
import sys

import click

PARTS = ("speed", "commands", "serving", "network", "ngrams", "million")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
def main(parts: tuple[str, ...]) -> None:
    for part in parts or PARTS:
        print(f"\n## {part}", flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{part}"], check=True)


if __name__ == "__main__":
    main()
