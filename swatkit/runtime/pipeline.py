"""Open a system with its components, keep them running, and close them again."""

import logging
from collections.abc import AsyncIterator, Iterable
from contextlib import (
    AbstractAsyncContextManager,
    AbstractContextManager,
    AsyncExitStack,
    asynccontextmanager,
    suppress,
)
from dataclasses import dataclass
from functools import cache, cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import Any

import anyio

from swatkit.errors import ConfigError, PluginError, describe
from swatkit.extension.components import Grammar
from swatkit.extension.registry import Registry
from swatkit.kinds import ANALYSERS, KINDS
from swatkit.remote.http import Http
from swatkit.remote.network import Network
from swatkit.remote.service import RemoteComponent
from swatkit.runtime.component import OpenComponent, Traits, names_in
from swatkit.runtime.config import Config, language_and_region, language_code
from swatkit.runtime.job import System
from swatkit.runtime.ordering import Lifetime
from swatkit.runtime.plan import Plan, plan_components, plan_system
from swatkit.runtime.stepping import Stepper
from swatkit.runtime.threads import Threads

DEFAULT_SOURCE = "en"
log = logging.getLogger("swatkit")


@dataclass
class Pipeline:
    """An open system, with all that it runs on."""

    system: System
    components: dict[str, list[OpenComponent]]  # by kind, in the config's order
    grammars: dict[str, Grammar]
    problems: list[str]
    threads: Threads
    stepper: Stepper
    lifetime: Lifetime

    def __post_init__(self) -> None:
        self._say_what_is_unused = cache(self._unused)  # once for each language

    @cached_property
    def languages(self) -> list[str] | None:
        """What it can translate into; None if a component does not say."""
        offers = [each.traits.languages for each in self.components["dictionaries"]]
        if not offers or None in offers or self.components["translators"]:
            return None
        return sorted({language for offer in offers for language in offer or ()})

    def checked_language(self, tag: str) -> tuple[str, str | None]:
        """Return the language and the region of a `to`. Raises ConfigError if it is not offered."""
        code, region = language_and_region(tag)
        if self.languages is not None and code not in self.languages:
            raise ConfigError(
                f"no dictionary translates into {code!r}. Supported: {', '.join(self.languages)}."
            )
        self._say_what_is_unused(code)
        return code, region

    def checked_source(self, tag: str | None) -> str:
        """Return the language of a `from`. Raises ConfigError if no grammar reads it."""
        code = DEFAULT_SOURCE if not tag or tag.lower() == "english" else language_code(tag)
        if code not in self.grammars:
            known = ", ".join("English (en)" if each == "en" else each for each in self.grammars)
            raise ConfigError(f"swatkit cannot translate from {tag!r}, only from {known}")
        return code

    def _unused(self, code: str) -> None:
        for each in self.components["dictionaries"]:
            offer = each.traits.languages
            if each.plan.options.get("path") and offer is not None and code not in offer:
                log.warning(
                    "%s is for %s, so it is not used for %s.",
                    each.plan.label,
                    ", ".join(offer),
                    code,
                )


@asynccontextmanager
async def open_pipeline(
    config: Config, plugins: Iterable[object], network: Network, is_whole: bool = True
) -> AsyncIterator[Pipeline]:
    """Open the config's system. Unless it `is_whole`, its needs and language go unchecked."""
    async with AsyncExitStack() as stack:
        threads = Threads()
        stack.callback(threads.close)
        stack.push_async_callback(network.close)
        # Imports and model loading happen in a thread, to keep the host's loop free.
        registry = await threads.run(lambda: Registry(plugins))
        packs = await threads.run(lambda: _packs(registry))
        from_engine = {"http": Http(network), "offline": network.offline, "packs": packs}
        system = await threads.run(
            lambda: plan_system(config.system, config, registry).make(**from_engine)
        )
        plans = await threads.run(lambda: list(plan_components(system.builtins, config, registry)))
        components: dict[str, list[OpenComponent]] = {kind: [] for kind in KINDS}
        for plan in plans:
            component = await _open(plan, from_engine, stack, threads, network)
            if not component.traits.is_idle:
                components[plan.kind].append(component)
        components["analysers"] = _providers_first(components["analysers"])
        # A dictionary may find its own terms in the sentence, once the analysers have read it.
        components["analysers"] += [
            OpenComponent(each.plan, each.instance, each.traits, threads, ANALYSERS)
            for each in components["dictionaries"]
            if hasattr(each.instance, "analyse_batch") and not each.limits.remote
        ]
        opened = [component for own in components.values() for component in own]
        if is_whole:
            await threads.run(lambda: _check_needs(config.system, system, opened, registry))
        grammars = await threads.run(lambda: _made(registry, "grammars"))
        stepper, error = Stepper(threads), None
        async with anyio.create_task_group() as tasks:
            pipeline = Pipeline(
                system, components, grammars, registry.problems, threads, stepper, Lifetime(tasks)
            )
            for queue in [stepper.queue, *(queue for each in opened for queue in each.queues)]:
                for _ in range(queue.workers):
                    tasks.start_soon(queue.work)
            try:
                if is_whole:
                    pipeline.checked_language(config.to)
                yield pipeline
            except Exception as raised:
                error = raised  # raised in here, it would come out in an exception group
            finally:
                pipeline.lifetime.end()
                tasks.cancel_scope.cancel()
                await threads.settle({call for each in opened for call in each.stuck})
        if error:
            raise error


async def _open(
    plan: Plan,
    from_engine: dict[str, Any],
    stack: AsyncExitStack,
    threads: Threads,
    network: Network,
) -> OpenComponent:
    if "http" in plan.from_engine:
        network.check_allowed(plan.label)
        await threads.run(lambda: import_module("aiohttp"))
    instance = await threads.run(partial(plan.make, **from_engine))
    if Traits.of(plan, instance).limits.remote:
        network.check_allowed(plan.label)
    try:
        if isinstance(instance, AbstractAsyncContextManager):
            await stack.enter_async_context(instance)
        elif isinstance(instance, AbstractContextManager):
            stack.enter_context(instance)
    except Exception as error:
        raise PluginError(f"{plan.label}: {network.redacted(describe(error))}") from error
    traits = Traits.of(plan, instance)  # it may have learnt some of them on opening
    if traits.limits.remote:
        return RemoteComponent(plan, instance, traits, threads, network, await network.cache())
    return OpenComponent(plan, instance, traits, threads)


def _made(registry: Registry, kind: str) -> dict[str, Any]:
    """All of a kind that takes no options. One that is broken harms no other."""
    made = {}
    for each in registry.of_kind(kind):
        try:
            made[each.name] = each.load()()
        except Exception as error:
            registry.problems.append(f"plugin {each.plugin!r} is broken: {describe(error)}")
    return made


def _packs(registry: Registry) -> list[Path]:
    paths = {name: Path(path) for name, path in _made(registry, "packs").items()}
    missing = {name: path for name, path in paths.items() if not path.is_file()}
    registry.problems += [
        f"packs.{name} is broken: {path}: no such file" for name, path in missing.items()
    ]
    return [path for name, path in paths.items() if name not in missing]


def _providers_first(analysers: list[OpenComponent]) -> list[OpenComponent]:
    """The config's order, but that each waits for those that provide what it needs."""
    ordered, left = [], list(analysers)

    def must_wait(one: OpenComponent) -> bool:
        return any(one.traits.needs & other.traits.provides for other in left if other is not one)

    while left:
        ordered.append(next((each for each in left if not must_wait(each)), left[0]))
        left.remove(ordered[-1])
    return ordered


def _check_needs(
    name: str, system: System, opened: list[OpenComponent], registry: Registry
) -> None:
    for kind, advice in getattr(system, "requires", {}).items():
        if not any(each.plan.kind == kind for each in opened):
            raise ConfigError(f"{name} {advice}")
    provided = {thing for each in opened for thing in each.traits.provides}
    needs = {f"systems.{name}": names_in(getattr(system, "needs", ()))}
    needs |= {each.plan.label: each.traits.needs for each in opened}
    for label, needed in needs.items():
        for thing in sorted(needed - provided):
            providers = " or ".join(_providers(thing, registry))
            advice = f"Add {providers}" if providers else "Install a plugin that does"
            raise ConfigError(
                f"{label} needs {thing!r}, which no component in use provides. "
                f"{advice}, or switch {label} off."
            )
    if check := getattr(system, "check", None):
        check(opened)


def _providers(thing: str, registry: Registry) -> list[str]:
    found = []
    for each in registry.registrations.values():
        with suppress(PluginError):
            if each.kind in KINDS and thing in names_in(getattr(each.load(), "provides", ())):
                found.append(f"{each.kind}.{each.name}")
    return found
