"""What the benchmarks share: their data, their clocks and their tables."""

import gc
import os
import random
import re
import subprocess
import sys
import timeit
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from pathlib import Path

import msgspec

from swatkit import Query

NTREX = "389e8f5796c66db4f646dfad33e1ec622d74767af5ef112b42a1f2cd814df3cc"  # its English side
FUNCTION_WORDS = frozenset(
    "that this these those with from have were been their they them there which what when where "
    "while would could should will than then into also after before over under about some such "
    "both each other being does during between because since until your whose through".split()
)
# A child's peak counts its parent's memory at the fork, so a small process does the starting.
MEASURE = """
import resource, subprocess, sys, time
began = time.perf_counter()
run = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
assert not run.returncode, run.stderr
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def data_folder() -> Path:
    folder = os.environ.get("SWATKIT_TEST_DATA")
    if not folder:
        raise SystemExit("Skipped: SWATKIT_TEST_DATA does not name the folder with the data.")
    return Path(folder)


def is_content_word(word: str) -> bool:
    return len(word) > 3 and word.isalpha() and word.islower() and word not in FUNCTION_WORDS


def news_queries(count: int) -> list[Query]:
    """News sentences that nothing was tuned on, each with a random content word as its target."""
    lines = (data_folder() / "mirror" / NTREX).read_text(encoding="utf-8").splitlines()
    spans = [
        [w.span() for w in re.finditer(r"[\w'’-]+", x) if is_content_word(w[0])] for x in lines
    ]
    rng = random.Random(0)
    queries = (
        Query(x, *rng.choice(own)) for x, own in cycle(zip(lines, spans, strict=True)) if own
    )
    return list(islice(queries, count))


def write_queries(path: Path, queries: Sequence[Query]) -> None:
    path.write_bytes(msgspec.json.Encoder().encode_lines(queries))


def program(*arguments: str) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    command = [sys.executable, "-S", "-c", MEASURE, sys.executable, "-m", "swatkit", *arguments]
    seconds, megabytes = map(float, subprocess.check_output(command).split())
    return seconds, megabytes


def best_time(work: Callable[[], object], repeats: int = 3) -> float:
    return min(timeit.repeat(work, "gc.enable()", number=1, repeat=repeats, globals={"gc": gc}))


def row(*cells: object) -> None:
    print(
        "| " + " | ".join(f"{c:.1f}" if isinstance(c, float) else str(c) for c in cells) + " |",
        flush=True,
    )


def heading(cells: Sequence[str]) -> None:
    print()
    row(*cells)
    print("|" + "---|" * len(cells))
