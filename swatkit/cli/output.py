"""Where `swatkit run` writes: a stream, or a file that an interrupted run can be resumed into."""

import hashlib
import io
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import IO

import msgspec

from swatkit.cli import complain
from swatkit.cli.session import Located, Tally
from swatkit.errors import ConfigError, InputError, SwatkitError
from swatkit.files import check_not_an_input, printable
from swatkit.formats.readers import Item
from swatkit.model.query import Query, Unreadable

FORMAT = 2
SAVED_EVERY = 0.5  # seconds


class Stream:
    """Standard output, a pipe or a device."""

    def __init__(self, stream: IO[str], is_live: bool) -> None:
        self._stream, self._is_live = stream, is_live
        self.is_terminal = stream.isatty()

    def begin(self, header: str, signature: str, items: Iterator[Located]) -> Iterator[Located]:
        """Start the output, and return the items that are to be answered: all of them."""
        self._stream.write(header)
        return items

    def write(self, item: Item, text: str) -> None:
        """Add one item's answer."""
        self._stream.write(text)
        if self._is_live:
            self._stream.flush()


class Checkpoint(msgspec.Struct):
    """How much of the partial file is good, and what it was made from and with."""

    format: int
    signature: str
    size: int
    inputs: str  # a digest of the items that it answers
    tally: Tally
    content: str = ""  # a digest of those `size` bytes


class Mismatch(Exception):
    """Why a checkpoint cannot be picked up."""


class Resumable:
    """Writes OUT.partial, with a checkpoint in OUT.resume, and renames it when all is done.

    A checkpoint that matches is picked up. One that does not is an error if it `must_resume`.
    """

    is_terminal = False

    def __init__(self, path: Path, tally: Tally, must_resume: bool, stack: ExitStack) -> None:
        self._path, self._final, self._tally = path, path.resolve(), tally
        self._partial, self._notes, self._new_notes = (
            self._final.with_name(f"{self._final.name}.{end}")
            for end in ("partial", "resume", "resume.new")
        )
        self._must_resume, self._stack = must_resume, stack
        self._inputs, self._content = hashlib.blake2b(), hashlib.blake2b()
        self._signature: str | None = None
        self._due = time.monotonic() + SAVED_EVERY

    def begin(self, header: str, signature: str, items: Iterator[Located]) -> Iterator[Located]:
        """Start or pick up the output, and return the items that are still to be answered."""
        for path in self._path, self._partial, self._notes, self._new_notes:
            check_not_an_input(path)
        self._file = self._stack.enter_context(self._partial.open("ab"))
        self._lock()
        if self._final.exists():
            shutil.copymode(self._final, self._partial)
        # Standard input cannot be read twice, so the items that are compared are kept at hand.
        compared = self._stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        size = 0
        try:
            size = self._pick_up(signature, items, compared) if self._notes.exists() else 0
        except Mismatch as cause:
            message = f"{self._path} cannot be resumed: {cause}."
            if self._must_resume:
                raise InputError(f"{message} Without --resume, it starts over.") from None
            complain(f"{message} Starting over.")
            self._notes.unlink()
            self._inputs, self._content = hashlib.blake2b(), hashlib.blake2b()
            items = chain(_replayed(compared), items)
        self._file.truncate(size)
        self._file.seek(size)
        self._signature, self._due = signature, time.monotonic() + SAVED_EVERY
        if not self._tally.count:
            self._append(header)
        return items

    def _lock(self) -> None:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise ConfigError(f"another run is writing {self._path}") from None

    def _pick_up(self, signature: str, items: Iterator[Located], compared: IO[bytes]) -> int:
        """Take from `items` those that an earlier run has answered, and return their size."""
        try:
            saved = msgspec.json.decode(self._notes.read_bytes(), type=Checkpoint)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise Mismatch(f"{self._notes} is damaged: {error}") from None
        if saved.format > FORMAT:
            raise Mismatch(f"{self._notes} has format {saved.format}")
        if saved.signature != signature:
            raise Mismatch("the options, the config, the data or swatkit itself are not the same")
        with self._partial.open("rb") as partial:
            while chunk := partial.read(max(min(2**20, saved.size - partial.tell()), 0)):
                self._content.update(chunk)
        if self._digest_with(saved.tally) != saved.content:
            raise Mismatch(f"{self._partial} is damaged")
        for place, item in islice(items, saved.tally.count):
            compared.write(
                msgspec.json.encode([printable(place), isinstance(item, Query), item]) + b"\n"
            )
            self._inputs.update(ascii(item).encode())
        if self._inputs.hexdigest() != saved.inputs:
            raise Mismatch(f"the first {saved.tally.count:,} items are not the same")
        self._tally.take_over(saved.tally)
        complain(f"Going on after the {saved.tally.count:,} items that an earlier run answered.")
        return saved.size

    def _digest_with(self, tally: Tally) -> str:
        digest = self._content.copy()
        digest.update(msgspec.json.encode(tally))
        return digest.hexdigest()

    def write(self, item: Item, text: str) -> None:
        """Add one item's answer, and save a checkpoint if one is due."""
        self._append(text)
        self._inputs.update(ascii(item).encode())
        if time.monotonic() > self._due:
            self._save()

    def _append(self, text: str) -> None:
        content = text.encode(errors="replace")
        self._file.write(content)
        self._content.update(content)

    def finish(self) -> None:
        """Put the output in its place."""
        if self._final.exists() and self._tally.errors == self._tally.count:
            self._notes.unlink(missing_ok=True)
            raise SwatkitError(f"no item could be answered, so {self._path} is left as it was")
        check_not_an_input(self._path)
        self._flush()
        self._file.close()
        self._partial.replace(self._final)
        for notes in self._notes, self._new_notes:
            notes.unlink(missing_ok=True)

    def give_up(self) -> None:
        """Keep what the last checkpoint covers."""
        if self._signature is None:  # nothing here is this run's yet
            return
        with suppress(OSError):
            self._file.close()
        if self._notes.exists():
            complain(
                f"The answers so far are in {self._partial}. "
                "The same command, or one with --resume, goes on from there."
            )
        else:
            self._partial.unlink(missing_ok=True)

    def _flush(self) -> None:
        self._file.flush()
        os.fsync(self._file.fileno())

    def _save(self) -> None:
        self._flush()
        state = self._file.tell(), self._inputs.hexdigest(), self._tally
        saved = Checkpoint(FORMAT, self._signature or "", *state, self._digest_with(self._tally))
        self._new_notes.write_bytes(msgspec.json.encode(saved))
        self._new_notes.replace(self._notes)
        self._due = time.monotonic() + SAVED_EVERY


def _replayed(compared: IO[bytes]) -> Iterator[Located]:
    compared.seek(0)
    for place, is_query, item in map(msgspec.json.decode, compared):
        read = msgspec.convert(item, Query) if is_query else msgspec.convert(item, Unreadable)
        yield place, read


@contextmanager
def opened(
    path: Path | None, tally: Tally, is_live: bool, must_resume: bool
) -> Iterator[Stream | Resumable]:
    """Give the output for `path`, or standard output. It is finished if the block ends well."""
    is_stream = path is None or (path.exists() and not path.is_file())
    if must_resume and is_stream:
        raise ConfigError("--resume needs a file to write to: add -o")
    if path is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="replace")
        yield Stream(sys.stdout, is_live)
        return
    try:
        with ExitStack() as stack:
            if is_stream:
                device = stack.enter_context(path.open("w", encoding="utf-8", errors="replace"))
                yield Stream(device, is_live)
                return
            output = Resumable(path, tally, must_resume, stack)
            try:
                yield output
                output.finish()
            except BaseException:
                output.give_up()
                raise
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None
