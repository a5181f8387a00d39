"""Write a file whole or not at all, and clear away what a killed run left behind."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from swatkit.files.inputs import check_not_an_input

SCRATCH_PREFIX = ".swatkit-"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a scratch file, which takes the place of `path` if the block ends well.

    The scratch file has a folder to itself, which the block may use too. Raises InputError if the
    command reads `path`, and OSError, naming `path`, if it cannot be written.
    """
    if path.exists() and not path.is_file():
        yield path  # a device or a pipe is written to, not replaced
        return
    check_not_an_input(path)
    final = path.resolve()
    try:
        with _scratch_folder(final.parent) as folder:
            scratch = folder / f"output{final.suffix}"
            scratch.touch()
            if final.exists():
                shutil.copymode(final, scratch)
            yield scratch
            check_not_an_input(path)  # the block may have read more
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
            scratch.replace(final)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None


@contextmanager
def _scratch_folder(parent: Path) -> Iterator[Path]:
    """A hidden folder, locked while in use: one that is not locked has lost its owner."""
    from filelock import FileLock

    for marker in parent.glob(f"{SCRATCH_PREFIX}*/in-use"):
        with suppress(OSError):  # it is locked, or another user's
            with FileLock(marker.with_name("lock"), blocking=False):
                marker.unlink()
            shutil.rmtree(marker.parent)
    with (
        tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=parent) as folder,
        FileLock(Path(folder, "lock")),
    ):
        (marker := Path(folder, "in-use")).touch()
        try:
            yield Path(folder)
        finally:
            marker.unlink()
