"""The config file, and the folders that swatkit keeps things in."""

import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec

from swatkit.errors import ConfigError
from swatkit.extension.registry import unknown
from swatkit.files import note_input
from swatkit.kinds import KINDS
from swatkit.model.values import DEFAULT_LANGUAGE

LONGEST_CONFIG = 100_000  # characters
LANGUAGE_TAG = re.compile(
    r"(?P<language>[a-z]{2,3})(?:-[a-z]{4})?(?:-(?P<region>[a-z]{2}|[0-9]{3}))?(?:-\w+)*"
)
Table = Mapping[str, Any]
Positive = Annotated[int, msgspec.Meta(gt=0)]
Seconds = Annotated[float, msgspec.Meta(gt=0)]


class Settings(msgspec.Struct, frozen=True):
    """The keys of a component's table that the engine reads. The rest are its options."""

    plugin: str | None = None
    enabled: bool = True
    weight: Annotated[float, msgspec.Meta(ge=0, le=1e6)] | None = None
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
    """A config that has been read. `to` is a language tag, such as "es" or "pt-BR"."""

    tables: dict[str, dict[str, dict[str, Any]]] = {}  # by kind, then by name
    folder: Path = Path()  # what relative paths start from


def load_config(source: str | os.PathLike[str] | Table | Config | None) -> Config:
    """Read a TOML file, a mapping of the same shape, or else the user's own file.

    Raises ConfigError, naming the place, if it cannot be read.
    """
    if isinstance(source, Config):
        return source
    if isinstance(source, Mapping):
        return _parse(source, "config", Path())
    path = Path(source) if source is not None else config_file()
    if source is None and not path.is_file():
        return Config()
    note_input(path)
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
        has_backslash = re.search(r'=\s*".*\\', text)
        advice = ". Put a Windows path in 'single quotes'" if has_backslash else ""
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
    """Return "pt" for "PT", "pt-BR" or "pt_BR". Raises ConfigError for what is no language tag."""
    return language_and_region(name)[0]


def language_and_region(tag: str) -> tuple[str, str | None]:
    """Return ("pt", "BR") for "pt-BR", and ("sr", None) for "sr-Latn"."""
    if not (found := LANGUAGE_TAG.fullmatch(tag.strip().lower().replace("_", "-"))):
        raise ConfigError(
            f"a language is given by its code, such as es, fr, it, de, nl or pt, not {tag!r:.40}"
        )
    return found["language"], found["region"] and found["region"].upper()


def language_tag(name: str) -> str:
    """Return "pt-BR" for "PT_br"."""
    return "-".join(filter(None, language_and_region(name)))


def config_file() -> Path:
    """Return where the user's own config file would be."""
    return _user_folder("config") / "config.toml"


def cache_folder() -> Path:
    """Return the folder for what can be made again. It may not exist yet."""
    home = os.environ.get("SWATKIT_HOME")
    return Path(home, "cache") if home else _user_folder("cache")


def data_folder() -> Path:
    """Return the folder of installed resources. It may not exist yet."""
    home = os.environ.get("SWATKIT_HOME")
    return Path(home, "data") if home else _user_folder("data")


def _user_folder(purpose: str) -> Path:
    import platformdirs  # a tenth of the time that `swatkit --help` takes

    return Path(getattr(platformdirs, f"user_{purpose}_dir")("swatkit"))
