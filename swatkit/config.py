"""The config file, and the folders that swatkit keeps things in."""

import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec

from swatkit.errors import ConfigError
from swatkit.kinds import KINDS
from swatkit.registry import unknown
from swatkit.values import DEFAULT_LANGUAGE

LONGEST_CONFIG = 100_000  # characters
Table = Mapping[str, Any]
Positive = Annotated[int, msgspec.Meta(gt=0)]
Seconds = Annotated[float, msgspec.Meta(gt=0)]


class Settings(msgspec.Struct, frozen=True):
    """The keys of a component's table that the engine reads. The rest are its options."""

    plugin: str | None = None
    enabled: bool = True
    weight: Annotated[float, msgspec.Meta(ge=0)] | None = None
    batch_size: Positive | None = None
    concurrency: Positive | None = None
    timeout: Seconds | None = None
    rate: Seconds | None = None
    retries: Annotated[int, msgspec.Meta(ge=0)] | None = None


class _TopLevel(msgspec.Struct, frozen=True):
    """The keys that stand above the first table."""

    system: str = "fusion"
    to: str = DEFAULT_LANGUAGE
    cache_megabytes: Positive = 256


class Config(_TopLevel, frozen=True):
    tables: dict[str, dict[str, dict[str, Any]]] = {}  # by kind, then by name
    folder: Path = Path()  # what relative paths start from


def load_config(source: str | os.PathLike[str] | Table | Config | None) -> Config:
    """From a TOML file, from a mapping of the same shape, or else from the user's own file."""
    if isinstance(source, Config):
        return source
    if isinstance(source, Mapping):
        return _parse(source, "config", Path())
    path = Path(source) if source is not None else config_file()
    if source is None and not path.is_file():
        return Config()
    try:
        with path.open(encoding="utf-8-sig") as file:
            if len(text := file.read(LONGEST_CONFIG + 1)) > LONGEST_CONFIG:
                raise ConfigError(f"{path} has over {LONGEST_CONFIG:,} characters")
        data = tomllib.loads(text)
    except RecursionError:
        raise ConfigError(f"{path} is nested too deeply") from None
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise ConfigError(f"{path}: a config file must be saved as UTF-8") from None
    except ValueError as error:
        advice = ". Put a Windows path in 'single quotes'" * bool(re.search(r'=\s*".*\\', text))
        raise ConfigError(f"{path}: {error}{advice}") from None
    return _parse(data, str(path), path.absolute().parent)


def _parse(data: Table, place: str, folder: Path) -> Config:
    kinds = [*KINDS, "systems"]
    known = [*kinds, *_TopLevel.__struct_fields__]
    for key, value in data.items():
        if key not in known:
            raise ConfigError(f"{place}: {unknown(key, known)}")
        if key in kinds and not (
            isinstance(value, Mapping) and all(isinstance(x, Mapping) for x in value.values())
        ):
            raise ConfigError(f"{place}: each of {key} needs a table of its own: [{key}.NAME]")
    try:
        top = msgspec.convert(dict(data), _TopLevel)
    except msgspec.ValidationError as error:
        raise ConfigError(f"{place}: {error}") from None
    tables = {
        kind: {name: dict(table) for name, table in data[kind].items()}
        for kind in kinds
        if kind in data
    }
    return Config(top.system, top.to, top.cache_megabytes, tables, folder)


def language_code(name: str) -> str:
    """ "pt" for "PT", "pt-BR" or "pt_BR"."""
    if not (found := re.fullmatch(r"([a-z]{2,3})(?:[-_]\w+)?", name.strip().lower())):
        raise ConfigError(
            f"a language is given by its code, such as es, fr, it, de, nl or pt, not {name!r:.40}"
        )
    return found[1]


def config_file() -> Path:
    return _user_folder("config") / "config.toml"


def cache_folder() -> Path:
    home = os.environ.get("SWATKIT_HOME")
    return Path(home, "cache") if home else _user_folder("cache")


def data_folder() -> Path:
    """Where installed resources are kept."""
    home = os.environ.get("SWATKIT_HOME")
    return Path(home, "data") if home else _user_folder("data")


def _user_folder(purpose: str) -> Path:
    import platformdirs  # a tenth of the time that `swatkit --help` takes

    return Path(getattr(platformdirs, f"user_{purpose}_dir")("swatkit"))
