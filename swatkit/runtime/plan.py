"""Turn a config into the components to open, with their options checked."""

import inspect
import typing
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from swatkit.errors import ConfigError, PluginError, describe
from swatkit.extension.registry import Registry, unknown
from swatkit.files import note_input
from swatkit.kinds import KINDS
from swatkit.runtime.config import Config, Settings, Table

Builtins = Mapping[str, Mapping[str, Table]]  # a system's own tables, shaped like a config's
FROM_ENGINE = ("http", "offline", "packs")  # options that do not come from the config
WEIGHED = ("dictionaries", "translators", "rankers")  # the kinds that take a `weight`


@dataclass(frozen=True)
class Plan:
    """One component or system, ready to be made."""

    kind: str
    name: str
    plugin: str
    settings: Settings
    factory: Callable[..., Any]
    options: dict[str, Any]  # with the defaults filled in
    from_engine: frozenset[str]  # those of FROM_ENGINE that the factory takes

    @property
    def label(self) -> str:
        """Its table's name, such as "dictionaries.house"."""
        return f"{self.kind}.{self.name}"

    def make(self, **from_engine: Any) -> Any:
        """Call the factory. Raises PluginError."""
        try:
            return self.factory(
                **self.options, **{key: from_engine[key] for key in self.from_engine}
            )
        except Exception as error:
            raise PluginError(f"{self.label}: {describe(error)}") from error


def plan_system(name: str, config: Config, registry: Registry) -> Plan:
    """Plan the system so named, with its options. Raises ConfigError."""
    table = config.tables.get("systems", {}).get(name, {})
    return _plan("systems", name, table, config.folder, registry)


def plan_components(builtins: Builtins, config: Config, registry: Registry) -> Iterator[Plan]:
    """Plan, for each kind that a system uses: the config's, those handed in, then its own."""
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
            is_replaced = changes.get("plugin", name) != name
            tables[name] = changes if is_replaced else {**defaults, **changes}
            if tables[name].get("enabled") is False and (heir := _renamed(name, configured)):
                del tables[heir]
                tables[heir] = {**defaults, **configured[heir]}
        for name, chosen in tables.items():
            if chosen.get("enabled", True) is not False:
                yield _plan(kind, name, chosen, config.folder, registry)


def _renamed(built_in: str, configured: Mapping[str, Table]) -> str | None:
    """The table that is a switched-off built-in under another name, and takes its place."""
    for name, table in configured.items():
        if name != built_in and table.get("plugin") == built_in and "path" not in table:
            return name
    return None


def _plan(kind: str, name: str, table: Table, folder: Path, registry: Registry) -> Plan:
    label = f"{kind}.{name}"
    given = {key: value for key, value in table.items() if key not in Settings.__struct_fields__}
    try:
        settings = msgspec.convert(dict(table), Settings)
    except msgspec.ValidationError as error:
        raise ConfigError(f"{label}: {error}") from None
    if settings.weight is not None and kind not in WEIGHED:
        raise ConfigError(f"{label}: only {', '.join(WEIGHED)} take a weight")
    plugin = settings.plugin or name
    factory = registry.find(kind, plugin).load()
    try:
        parameters = dict(inspect.signature(factory).parameters)
        types = typing.get_type_hints(
            factory.__init__ if inspect.isclass(factory) else factory, include_extras=True
        )
    except Exception as error:
        raise PluginError(f"{label}: its factory cannot be read: {describe(error)}") from error
    from_engine = frozenset(key for key in FROM_ENGINE if parameters.pop(key, None))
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
    return Plan(kind, name, plugin, settings, factory, options, from_engine)


def _converted(value: Any, wanted: Any, folder: Path, place: str) -> Any:
    def path(kind: type, text: Any) -> Path:
        if kind is not Path or not isinstance(text, str | Path):
            raise TypeError(f"Expected `{kind.__name__}`, got `{type(text).__name__}`")
        note_input(found := folder / Path(text).expanduser())
        return found

    try:
        return msgspec.convert(value, wanted, dec_hook=path)
    except msgspec.ValidationError as error:
        raise ConfigError(f"{place}: {error}") from None
