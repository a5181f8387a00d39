"""Run queries through an engine for a command: progress, complaints and the exit status."""

import sys
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, aclosing
from pathlib import Path
from typing import Any

import anyio
import msgspec
from msgspec.structs import replace

from swatkit.cli import complain
from swatkit.errors import InputError
from swatkit.files import display_name
from swatkit.formats.readers import Item, read_placed
from swatkit.model.results import Result
from swatkit.runtime.engine import Engine

MOST_COMPLAINTS = 10
DATA_FILES = ("*.data", "*.xml", "*.jsonl")
GOLD_FILES = ("*.gold", "*gold.txt")
Located = tuple[str, Item]  # where it was read, and what


def from_files(paths: Sequence[Path], encoding: str, form: str | None = None) -> Iterator[Located]:
    """Yield the files' queries, each with its file and line."""
    for path in paths:
        for line, item in read_placed(path, encoding, form):
            yield f"{display_name(path)}, line {line}", item


def in_folders(paths: Sequence[Path], patterns: Sequence[str]) -> list[Path]:
    """A folder stands for its files of the given kinds."""
    found = []
    for path in paths:
        inside = sorted(file for pattern in patterns for file in path.glob(pattern))
        if path.is_dir() and not inside:
            raise InputError(f"{path} has no {' or '.join(patterns)} files")
        found += inside or [path]
    return found


def numbered(items: Iterable[Located]) -> Iterator[Located]:
    """Give each item that has no id its number."""
    for number, (place, item) in enumerate(items, 1):
        yield place, replace(item, id=str(number)) if item.id is None else item


class Tally(msgspec.Struct):
    """How many items a run has answered, and what went wrong."""

    count: int = 0
    errors: int = 0
    failures: dict[str, int] = {}

    def add(self, result: Result) -> None:
        """Count one result."""
        self.count += 1
        self.errors += result.error is not None
        for each in result.failures:
            failure = f"{each.component}: {each.error}"
            if failure not in self.failures and len(self.failures) >= MOST_COMPLAINTS:
                failure = f"{each.component}: other errors"
            self.failures[failure] = self.failures.get(failure, 0) + 1

    def faults(self) -> Iterator[str]:
        """Yield a sentence for each thing that went wrong."""
        for failure, count in self.failures.items():
            yield f"Failed for {count} of {self.count} items: {failure}"
        if self.errors and self.count > 1:
            yield f"{self.errors} of {self.count} items could not be answered."

    def take_over(self, earlier: "Tally") -> None:
        """Go on from an earlier run's counts."""
        self.count, self.errors, self.failures = earlier.count, earlier.errors, earlier.failures


class Session:
    """One engine's run for a command. Input that `is_live` may be slow, and is read in a thread."""

    def __init__(self, engine: Engine, shows_progress: bool, is_live: bool = False) -> None:
        self.engine = engine
        self.provenance: dict[str, str] = {}
        self._shows_progress = shows_progress and sys.stderr.isatty()
        self._is_live = is_live
        self._asked: deque[Located] = deque()
        self.tally = Tally()

    def run(
        self,
        begin: Callable[[], Iterable[Located]],
        take: Callable[[Item, Result], None],
        total: int | None = None,
    ) -> None:
        """Open the engine, get the items from `begin`, and hand each with its result to `take`."""
        with ExitStack() as stack:
            bar = None
            if self._shows_progress:
                from tqdm import tqdm

                bar = stack.enter_context(tqdm(total=total, unit=" items", leave=False, delay=0.5))
            anyio.run(self._run, begin, take, bar)
        if not self.tally.count:
            raise InputError("the input has no queries")

    def answer_all(
        self, items: Sequence[Located], no_hints: bool, context_free: bool
    ) -> list[Result]:
        """Return a result for each item, with its hints or its sentence withheld if so asked."""
        from swatkit.scoring.evaluation import ablated

        results: list[Result] = []
        asked = [
            (place, ablated(item, not no_hints, not context_free))
            for place, item in numbered(items)
        ]
        self.run(lambda: asked, lambda _, result: results.append(result), len(asked))
        withheld = {"hints": no_hints, "context": context_free}
        self.provenance |= {name: "withheld" for name in withheld if withheld[name]}
        return results

    async def _run(
        self, begin: Callable[[], Iterable[Located]], take: Callable[[Item, Result], None], bar: Any
    ) -> None:
        async with self.engine as engine:
            for problem in engine.problems:
                complain(f"Warning: {problem}")
            self.provenance = engine.provenance
            queries = self._noting(await anyio.to_thread.run_sync(begin, abandon_on_cancel=True))
            results = engine.stream(_in_thread(queries) if self._is_live else queries)
            async with aclosing(results):
                async for result in results:
                    place, item = self._asked.popleft()
                    take(item, self._noted(place, result))
                    if bar is not None:
                        bar.update()

    def _noting(self, items: Iterable[Located]) -> Iterator[Item]:
        for place, item in items:
            self._asked.append((place, item))
            yield item

    def _noted(self, place: str, result: Result) -> Result:
        self.tally.add(result)
        if result.error is None:
            return result
        error = f"{place}: {result.error}" if place else result.error
        if self.tally.errors <= MOST_COMPLAINTS:
            complain(error)
        return replace(result, error=error)

    def finish(self) -> None:
        """Say what went wrong, and exit with 1 if anything did."""
        if self.sum_up():
            raise SystemExit(1)

    def sum_up(self) -> bool:
        """Say what went wrong, and whether anything did."""
        tally = self.tally
        for fault in tally.faults():
            complain(fault)
        sys.stdout.flush()
        return bool(tally.errors or tally.failures)


async def _in_thread(queries: Iterator[Item]) -> AsyncIterator[Item]:
    while query := await anyio.to_thread.run_sync(next, queries, None, abandon_on_cancel=True):
        yield query
