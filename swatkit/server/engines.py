"""One engine for each system on offer. All but the main one open when they are first asked for."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import AsyncExitStack
from typing import Self

import anyio

from swatkit.errors import ConfigError
from swatkit.extension.registry import Registry, unknown
from swatkit.runtime.config import Config
from swatkit.runtime.engine import Engine

LIGHT_SYSTEMS = ("fusion", "swat-e", "dict", "dictcorp")


class Engines:
    """The config's system and `others`, by default the light ones. Open it with `async with`."""

    def __init__(self, config: Config, others: Sequence[str], offline: bool) -> None:
        for name in others:
            Registry().find("systems", name)
        if not others:
            others = list(LIGHT_SYSTEMS)
            translators = config.tables.get("translators", {}).values()
            if any(table.get("enabled", True) for table in translators):
                others.append("swat-s")
        self.names = list(dict.fromkeys([config.system, *others]))
        self._config, self._offline = config, offline
        self._open: dict[str, Engine] = {}
        self._opening: dict[str, anyio.Lock] = defaultdict(anyio.Lock)
        self._stack = AsyncExitStack()

    async def __aenter__(self) -> Self:
        await self.named(None)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()

    async def named(self, name: str | None) -> Engine:
        """Return a system's open engine, or the main one. Raises ConfigError."""
        name = name or self.names[0]
        if name not in self.names:
            raise ConfigError(f"the system {unknown(name[:40], self.names)}")
        if name not in self._open:
            async with self._opening[name]:
                if name not in self._open:
                    engine = Engine(name, config=self._config, offline=self._offline)
                    self._open[name] = await self._stack.enter_async_context(engine)
        return self._open[name]
