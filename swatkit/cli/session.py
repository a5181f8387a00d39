"""Run queries through an engine for a command: progress, complaints and the exit status."""

import signal
import sys
from collections import Counter, deque
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, aclosing, contextmanager
from pathlib import Path
from typing import Any

import anyio
from msgspec.structs import replace

from swatkit.cli import complain
from swatkit.engine import Engine
from swatkit.errors import InputError
from swatkit.files import display_name
from swatkit.formats.readers import Item, read_placed
from swatkit.results import Result

MOST_COMPLAINTS = 10
Located = tuple[str, Item]  # where it was read, and what


def from_files(paths: Sequence[Path], encoding: str, form: str | None = None) -> Iterator[Located]:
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


class Session:
    """`is_live` is for input that may be slow to come: it is read in a thread."""

    def __init__(self, engine: Engine, shows_progress: bool, is_live: bool = False) -> None:
        self.engine = engine
        self.provenance: dict[str, str] = {}
        self._shows_progress = shows_progress and sys.stderr.isatty()
        self._is_live = is_live
        self._asked: deque[Located] = deque()
        self._count = self._errors = 0
        self._failures: Counter[str] = Counter()

    def run(self, items: Iterable[Located], take: Callable[[Item, Result], None]) -> None:
        with ExitStack() as stack:
            bar = None
            if self._shows_progress:
                from tqdm import tqdm

                total = len(items) if isinstance(items, list) else None
                bar = stack.enter_context(tqdm(total=total, unit=" items", leave=False, delay=0.5))
            stack.enter_context(_terminated_like_interrupted())
            anyio.run(self._run, items, take, bar)
        if not self._count:
            raise InputError("the input has no queries")

    async def _run(
        self, items: Iterable[Located], take: Callable[[Item, Result], None], bar: Any
    ) -> None:
        queries = self._numbered(items)
        async with (
            self.engine as engine,
            aclosing(engine.stream(_in_thread(queries) if self._is_live else queries)) as results,
        ):
            for problem in engine.problems:
                complain(f"Warning: {problem}")
            system = f"{engine.config.system}@{engine.system_version}".rstrip("@")
            self.provenance = {"system": system, "to": engine.config.to, **engine.components}
            async for result in results:
                place, item = self._asked.popleft()
                take(item, self._noted(place, result))
                if bar is not None:
                    bar.update()

    def _numbered(self, items: Iterable[Located]) -> Iterator[Item]:
        for number, (place, item) in enumerate(items, 1):
            item = replace(item, id=str(number)) if item.id is None else item
            self._asked.append((place, item))
            yield item

    def _noted(self, place: str, result: Result) -> Result:
        self._count += 1
        self._failures.update(f"{each.component}: {each.error}" for each in result.failures)
        if result.error is None:
            return result
        self._errors += 1
        error = f"{place}: {result.error}" if place else result.error
        if self._errors <= MOST_COMPLAINTS:
            complain(error)
        return replace(result, error=error)

    def finish(self) -> None:
        """Sum up what went wrong, and exit with 1 if anything did."""
        for failure, count in self._failures.most_common(MOST_COMPLAINTS):
            complain(f"Failed for {count} of {self._count} items: {failure}")
        if self._errors and self._count > 1:
            complain(f"{self._errors} of {self._count} items could not be answered.")
        if self._errors or self._failures:
            sys.stdout.flush()
            raise SystemExit(1)

    @property
    def has_failed_wholly(self) -> bool:
        return self._errors == self._count


@contextmanager
def _terminated_like_interrupted() -> Iterator[None]:
    """So that `kill` too removes the unfinished output and ends the subprocesses."""
    before = signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


async def _in_thread(queries: Iterator[Item]) -> AsyncIterator[Item]:
    while query := await anyio.to_thread.run_sync(next, queries, None, abandon_on_cancel=True):
        yield query
