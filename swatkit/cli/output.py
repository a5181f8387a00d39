"""Where `swatkit run` writes: a stream, or a file that an interrupted run can be resumed into."""

import hashlib
import io
import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import IO

import msgspec

from swatkit.cli import complain
from swatkit.cli.session import Located, Tally
from swatkit.errors import ConfigError, InputError, SwatkitError
from swatkit.files import replacing
from swatkit.formats.readers import Item

FORMAT = 1
SAVED_EVERY = 0.5  # seconds


class Stream:
    """Standard output, a pipe or a device."""

    def __init__(self, stream: IO[str], is_live: bool) -> None:
        self._stream, self._is_live = stream, is_live
        self.is_terminal = stream.isatty()

    def begin(self, header: str, signature: str) -> None:
        self._stream.write(header)

    def write(self, item: Item, text: str) -> None:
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


class Resumable:
    """Writes OUT.partial, with a checkpoint in OUT.resume, and renames it when all is done."""

    is_terminal = False

    def __init__(self, path: Path, tally: Tally) -> None:
        self._path, self._final, self._tally = path, path.resolve(), tally
        self._partial, self._notes = (
            self._final.with_name(f"{self._final.name}.{end}") for end in ("partial", "resume")
        )
        self._digest = hashlib.blake2b(digest_size=16)
        self._saved: Checkpoint | None = None
        self._signature: str | None = None
        self._due = time.monotonic() + SAVED_EVERY
        self._file = self._partial.open("ab")
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                self._file.close()
                raise ConfigError(f"another run is writing {path}") from None
        if self._final.exists():
            shutil.copymode(self._final, self._partial)

    def skip_done(self, items: Iterator[Located]) -> None:
        """Take from `items` those that an earlier run has answered."""
        if not self._notes.exists():
            return
        try:
            saved = msgspec.json.decode(self._notes.read_bytes(), type=Checkpoint)
        except msgspec.DecodeError as error:
            raise self._unusable(f"{self._notes} is damaged: {error}") from None
        if saved.format != FORMAT:
            raise self._unusable(f"{self._notes} has format {saved.format}")
        if self._partial.stat().st_size < saved.size:
            raise self._unusable(f"{self._partial} is missing, or has been cut")
        for _, item in islice(items, saved.tally.count):
            self._digest.update(ascii(item).encode())
        if self._digest.hexdigest() != saved.inputs:
            raise self._unusable(f"the first {saved.tally.count:,} items are not the same")
        self._saved = saved
        self._tally.take_over(saved.tally)

    def begin(self, header: str, signature: str) -> None:
        if self._saved and self._saved.signature != signature:
            raise self._unusable("the options, the config or the data are not the same")
        if not self._saved:
            self._notes.unlink(missing_ok=True)
        self._file.truncate(self._saved.size if self._saved else 0)
        self._file.seek(0, os.SEEK_END)
        self._file.write(b"" if self._saved else header.encode())
        self._signature = signature

    def write(self, item: Item, text: str) -> None:
        self._file.write(text.encode(errors="replace"))
        self._digest.update(ascii(item).encode())
        if time.monotonic() > self._due:
            self._save()

    def finish(self) -> None:
        if self._final.exists() and self._tally.errors == self._tally.count:
            self._notes.unlink(missing_ok=True)
            raise SwatkitError(f"no item could be answered, so {self._path} is left as it was")
        self._flush()
        self._file.close()
        self._partial.replace(self._final)
        self._notes.unlink(missing_ok=True)

    def give_up(self) -> None:
        """Keep what the last checkpoint covers."""
        with suppress(OSError):
            self._file.close()
        if not self._notes.exists():
            self._partial.unlink(missing_ok=True)
        elif self._signature:
            complain(f"The answers so far are in {self._partial}. To go on, add --resume.")

    def _flush(self) -> None:
        self._file.flush()
        os.fsync(self._file.fileno())

    def _save(self) -> None:
        self._flush()
        state = self._signature or "", self._file.tell(), self._digest.hexdigest(), self._tally
        with replacing(self._notes) as scratch:
            scratch.write_bytes(msgspec.json.encode(Checkpoint(FORMAT, *state)))
        self._due = time.monotonic() + SAVED_EVERY

    def _unusable(self, cause: str) -> InputError:
        return InputError(
            f"{self._path} cannot be resumed: {cause}. Without --resume, it starts over."
        )


@contextmanager
def opened(path: Path | None, tally: Tally, is_live: bool) -> Iterator[Stream | Resumable]:
    if path is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="replace")
        yield Stream(sys.stdout, is_live)
        return
    try:
        if path.exists() and not path.is_file():
            with path.open("w", encoding="utf-8", errors="replace") as stream:
                yield Stream(stream, is_live)
            return
        output = Resumable(path, tally)
        try:
            yield output
            output.finish()
        except BaseException:
            output.give_up()
            raise
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None
