"""The open resources that `swatkit data` can install."""

import tomllib
from collections.abc import Iterable
from pathlib import Path

import msgspec

from swatkit import ConfigError


class File(msgspec.Struct, frozen=True):
    """A file to download, with its SHA-256 and its size in bytes."""

    url: str
    sha256: str
    size: int


class Resource(msgspec.Struct, frozen=True):
    """An entry of the catalogue: what it is, its licence, its format and its files."""

    about: str
    licence: str
    format: str
    files: list[File]

    @property
    def megabytes(self) -> float:
        """The size of all its files together."""
        return sum(file.size for file in self.files) / 1e6


def catalogue() -> dict[str, Resource]:
    """Each is named SOURCE-LANGUAGE."""
    text = Path(__file__).with_name("catalogue.toml").read_text(encoding="utf-8")
    return msgspec.convert(tomllib.loads(text), dict[str, Resource])


def chosen(wanted: Iterable[str], names: Iterable[str]) -> list[str]:
    """A source or a language alone stands for all the names that have it."""
    found: list[str] = []
    for given in wanted:
        word = given.lower()
        exact = [name for name in names if name.lower() == word]
        if not (fitting := exact or [n for n in names if word in ("all", *n.rsplit("-", 1))]):
            raise ConfigError(f"{given!r} is not among {', '.join(names) or 'what is installed'}")
        found += fitting
    return list(dict.fromkeys(found))
