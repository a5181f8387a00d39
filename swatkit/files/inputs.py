"""The one record of the files that a command reads, which keeps it from writing over any."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from swatkit.errors import InputError

# Empty outside a command, so that an embedded engine keeps no global state.
_records: list[set[tuple[int, int]]] = []


@contextmanager
def recording_inputs() -> Iterator[None]:
    """Keep the record for the length of one command."""
    _records.append(set())
    try:
        yield
    finally:
        _records.pop()


def note_input(path: Path) -> None:
    """Record that the command reads `path`; "-" is standard input.

    swatkit's readers call this, and so does the engine for every option that is a `Path`.
    """
    if _records:
        with suppress(OSError):
            _records[-1].add(_identity(os.fstat(0) if str(path) == "-" else path.stat()))


def check_not_an_input(path: Path | None) -> None:
    """Raise InputError if the command reads `path`, under this or any other name."""
    if path and _records and path.is_file() and _identity(path.stat()) in _records[-1]:
        raise InputError(f"{path} is also an input: choose another output")


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino
