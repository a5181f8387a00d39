"""Turn a config into the components to open, with their options checked."""

import inspect
import typing
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from swatkit.config import Config, Settings, Table
from swatkit.errors import ConfigError, PluginError, describe
from swatkit.kinds import KINDS
from swatkit.registry import Registry, unknown

Builtins = Mapping[str, Mapping[str, Table]]  # a system's own tables, shaped like a config's
PROVIDED = ("http", "offline")  # options that come from the engine, not from the config


@dataclass(frozen=True)
class Plan:
    """One component or system, ready to be made."""

    kind: str
    name: str
    plugin: str
    settings: Settings
    factory: Callable[..., Any]
    options: dict[str, Any]  # with the defaults filled in
    provided: frozenset[str]  # those of PROVIDED that the factory takes

    @property
    def label(self) -> str:
        return f"{self.kind}.{self.name}"

    def make(self, **provided: Any) -> Any:
        try:
            return self.factory(**self.options, **{key: provided[key] for key in self.provided})
        except Exception as error:
            raise PluginError(f"{self.label}: {describe(error)}") from error


def plan_system(name: str, config: Config, registry: Registry) -> Plan:
    table = config.tables.get("systems", {}).get(name, {})
    return _plan("systems", name, table, config.folder, registry)


def plan_components(builtins: Builtins, config: Config, registry: Registry) -> Iterator[Plan]:
    """For each kind that the system uses: the config's, the plugins' handed in, then its own."""
    for kind in KINDS:
        configured, own = config.tables.get(kind, {}), builtins.get(kind)
        if own is None:
            # Unused, but a misspelling should not wait for the day that it is used.
            for name, table in configured.items():
                if table.get("enabled", True):
                    registry.find(kind, str(table.get("plugin", name)))
            continue
        named = {table.get("plugin", name) for name, table in configured.items()}
        tables: dict[str, Table] = {n: table for n, table in configured.items() if n not in own}
        for registration in registry.of_kind(kind):
            if registration.is_direct and registration.name not in named | set(own):
                tables[registration.name] = {}
        for name, defaults in own.items():
            changes = configured.get(name, {})
            if name in configured:  # naming a built-in that is off switches it on
                defaults = {**defaults, "enabled": True}
            tables[name] = changes if "plugin" in changes else {**defaults, **changes}
        for name, chosen in tables.items():
            if chosen.get("enabled", True) is not False:
                yield _plan(kind, name, chosen, config.folder, registry)


def _plan(kind: str, name: str, table: Table, folder: Path, registry: Registry) -> Plan:
    label = f"{kind}.{name}"
    given = {key: value for key, value in table.items() if key not in Settings.__struct_fields__}
    try:
        settings = msgspec.convert(dict(table), Settings)
    except msgspec.ValidationError as error:
        raise ConfigError(f"{label}: {error}") from None
    plugin = settings.plugin or name
    factory = registry.find(kind, plugin).load()
    try:
        parameters = dict(inspect.signature(factory).parameters)
        types = typing.get_type_hints(
            factory.__init__ if inspect.isclass(factory) else factory, include_extras=True
        )
    except Exception as error:
        raise PluginError(f"{label}: its factory cannot be read: {describe(error)}") from error
    provided = frozenset(key for key in PROVIDED if parameters.pop(key, None))
    for key in given.keys() - parameters.keys():
        known = [*parameters, *Settings.__struct_fields__]
        raise ConfigError(f"{label}: the option {unknown(key, known)}")
    options = {}
    for key, parameter in parameters.items():
        if key in given:
            options[key] = _converted(given[key], types.get(key, Any), folder, f"{label}: {key}")
        elif parameter.default is not parameter.empty:
            options[key] = parameter.default
        elif parameter.kind not in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL):
            raise ConfigError(f"{label}: the option {key!r} is required")
    return Plan(kind, name, plugin, settings, factory, options, provided)


def _converted(value: Any, wanted: Any, folder: Path, place: str) -> Any:
    def path(kind: type, text: Any) -> Path:
        if kind is not Path or not isinstance(text, str | Path):
            raise TypeError(f"Expected `{kind.__name__}`, got `{type(text).__name__}`")
        return folder / Path(text).expanduser()

    try:
        return msgspec.convert(value, wanted, dec_hook=path)
    except msgspec.ValidationError as error:
        raise ConfigError(f"{place}: {error}") from None
