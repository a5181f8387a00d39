"""Open a system with its components, keep them running, and close them again."""

from collections.abc import AsyncIterator, Iterable
from contextlib import (
    AbstractAsyncContextManager,
    AbstractContextManager,
    AsyncExitStack,
    asynccontextmanager,
)
from dataclasses import dataclass
from functools import cached_property, partial
from importlib import import_module

import anyio

from swatkit.config import Config, language_code
from swatkit.errors import ConfigError, PluginError, describe
from swatkit.job import System
from swatkit.kinds import KINDS
from swatkit.registry import Registry
from swatkit.remote.http import Http
from swatkit.remote.network import Network
from swatkit.remote.service import ServiceHandle
from swatkit.runtime.handle import Handle, limits_of
from swatkit.runtime.plan import Plan, plan_components, plan_system
from swatkit.runtime.threads import Threads


@dataclass
class Workshop:
    system: System
    handles: dict[str, list[Handle]]  # by kind, in the config's order
    problems: list[str]

    @cached_property
    def languages(self) -> list[str] | None:
        """What it can translate into; None if a component does not say."""
        offers = [getattr(h.component, "languages", None) for h in self.handles["dictionaries"]]
        if not offers or None in offers or self.handles["translators"]:
            return None
        return sorted({language for offer in offers for language in offer or ()})

    def checked_language(self, name: str) -> str:
        code = language_code(name)
        if self.languages is not None and code not in self.languages:
            raise ConfigError(
                f"no dictionary translates into {code!r}. Supported: {', '.join(self.languages)}."
            )
        return code


@asynccontextmanager
async def open_workshop(
    config: Config, plugins: Iterable[object], network: Network, checks_language: bool = True
) -> AsyncIterator[Workshop]:
    async with AsyncExitStack() as stack:
        threads = Threads()
        stack.callback(threads.close)
        stack.push_async_callback(network.close)
        # Imports and model loading happen in a thread, to keep the host's loop free.
        registry = await threads.run(Registry, plugins)
        system = await threads.run(
            lambda: plan_system(config.system, config, registry).make(offline=network.offline)
        )
        plans = await threads.run(lambda: list(plan_components(system.builtins, config, registry)))
        handles: dict[str, list[Handle]] = {kind: [] for kind in KINDS}
        for plan in plans:
            handle = await _open(plan, stack, threads, network)
            if not getattr(handle.component, "is_idle", False):
                handles[plan.kind].append(handle)
        for kind, advice in getattr(system, "requires", {}).items():
            if not handles[kind]:
                raise ConfigError(f"{config.system} {advice}")
        workshop = Workshop(system, handles, registry.problems)
        if checks_language:
            workshop.checked_language(config.to)
        async with anyio.create_task_group() as workers:
            for lane in (lane for kind in handles.values() for h in kind for lane in h.lanes):
                for _ in range(lane.workers):
                    workers.start_soon(lane.work)
            yield workshop
            workers.cancel_scope.cancel()


async def _open(plan: Plan, stack: AsyncExitStack, threads: Threads, network: Network) -> Handle:
    if "http" in plan.provided:
        network.check_allowed(plan.label)
        await threads.run(import_module, "aiohttp")
    component = await threads.run(partial(plan.make, http=Http(network), offline=network.offline))
    if is_remote := limits_of(plan, component).remote:
        network.check_allowed(plan.label)
    try:
        if isinstance(component, AbstractAsyncContextManager):
            await stack.enter_async_context(component)
        elif isinstance(component, AbstractContextManager):
            stack.enter_context(component)
    except Exception as error:
        raise PluginError(f"{plan.label}: {network.redacted(describe(error))}") from error
    if is_remote:
        return ServiceHandle(plan, component, threads, network, await network.cache())
    return Handle(plan, component, threads)
