"""Find plugins, and collect what they register."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from importlib import metadata
from pkgutil import resolve_name
from typing import Any

import pluggy

from swatkit.errors import ConfigError, PluginError, describe
from swatkit.extension import hooks

HOOKS = tuple(name for name in vars(hooks) if name.startswith("register_"))


@dataclass(frozen=True)
class Registration:
    """A factory that a plugin offers, under a kind and a name."""

    kind: str
    name: str
    plugin: str
    factory: Callable[..., Any] | str
    is_direct: bool  # handed to the Engine rather than installed

    def load(self) -> Any:
        """Return the factory, importing it if need be. Raises PluginError."""
        if not isinstance(self.factory, str):
            return self.factory
        try:
            return resolve_name(self.factory)
        except Exception as error:
            raise PluginError(f"{self.kind}.{self.name}: {describe(error)}") from error


class Registry:
    """What the installed plugins, and `plugins`, offer.

    A broken plugin registers nothing, and is listed in `problems`.
    """

    def __init__(self, plugins: Iterable[object] = ()) -> None:
        self.registrations: dict[tuple[str, str], Registration] = {}
        self.problems: list[str] = []
        # Ours first, so that a name clash is blamed on the newcomer.
        points = sorted(
            metadata.entry_points(group="swatkit"),
            key=lambda point: (point.dist is None or point.dist.name != "swatkit", point.name),
        )
        for point in points:
            try:
                self._add(point.name, point.load(), is_direct=False)
            except Exception as error:
                self.problems.append(f"plugin {point.name!r} is broken: {describe(error)}")
        for plugin in plugins:
            name = getattr(plugin, "__name__", type(plugin).__name__)
            try:
                self._add(name, plugin, is_direct=True)
            except Exception as error:
                raise PluginError(f"plugin {name!r} is broken: {describe(error)}") from error

    def of_kind(self, kind: str) -> list[Registration]:
        """Return all that is registered for one kind."""
        return [each for each in self.registrations.values() if each.kind == kind]

    def find(self, kind: str, name: str) -> Registration:
        """Return one registration. Raises ConfigError, which lists the known names."""
        if found := self.registrations.get((kind, name)):
            return found
        known = [each.name for each in self.of_kind(kind)]
        raise ConfigError("\n".join([f"{kind}: {unknown(name, known)}", *self.problems]))

    def _add(self, plugin_name: str, plugin: object, is_direct: bool) -> None:
        # A manager for each plugin, so that one's fault leaves no trace on the others.
        manager = pluggy.PluginManager("swatkit")
        manager.add_hookspecs(hooks)
        manager.register(plugin, plugin_name)
        callers = manager.get_hookcallers(plugin)
        if not callers:
            raise PluginError("it has no function marked @swatkit.hookimpl")
        found: dict[tuple[str, str], Registration] = {}
        for caller in callers:
            if not caller.has_spec():
                raise PluginError(f"hooks: {unknown(caller.name, HOOKS)}")
            if any(inspect.iscoroutinefunction(hook.function) for hook in caller.get_hookimpls()):
                raise PluginError(f"{caller.name} must be a plain def, not async")
            kind = caller.name.removeprefix("register_")

            def register(name: str, factory: Callable[..., Any] | str, kind: str = kind) -> None:
                if not is_direct and (taken := self.registrations.get((kind, name))):
                    raise PluginError(f"{kind}.{name} already belongs to {taken.plugin!r}")
                found[kind, name] = Registration(kind, name, plugin_name, factory, is_direct)

            caller(register=register)
        self.registrations |= found


def unknown(name: str, known: Iterable[str]) -> str:
    """Return the message for a name that is not among the known ones."""
    names = sorted(known)
    guess = get_close_matches(name.lower(), names, n=1)
    hint = f" (did you mean {guess[0]!r}?)" if guess else ""
    return f"{name!r} is unknown{hint}. Known: {', '.join(names) or 'none'}."
