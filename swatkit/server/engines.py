"""One engine for each system on offer. All but the main one open when they are first asked for."""

import asyncio
from collections.abc import Sequence
from typing import Self

from swatkit.config import Config
from swatkit.engine import Engine
from swatkit.errors import ConfigError
from swatkit.registry import Registry, unknown

LIGHT_SYSTEMS = ("fusion", "swat-e", "dict", "dictcorp")


class Engines:
    def __init__(self, config: Config, others: Sequence[str], offline: bool) -> None:
        for name in others:
            Registry().find("systems", name)
        translators = config.tables.get("translators", {}).values()
        can_translate = any(table.get("enabled", True) for table in translators)
        others = others or [*LIGHT_SYSTEMS, *["swat-s"] * can_translate]
        self.names = list(dict.fromkeys([config.system, *others]))
        self._config, self._offline = config, offline
        self._opening: dict[str, asyncio.Task[Engine]] = {}

    async def __aenter__(self) -> Self:
        await self.named(None)
        return self

    async def __aexit__(self, *_: object) -> None:
        for opened in await asyncio.gather(*self._opening.values(), return_exceptions=True):
            if isinstance(opened, Engine):
                await opened.__aexit__()

    async def named(self, name: str | None) -> Engine:
        name = name or self.names[0]
        if name not in self.names:
            raise ConfigError(f"the system {unknown(name[:40], self.names)}")
        if name not in self._opening:
            engine = Engine(name, config=self._config, offline=self._offline)
            self._opening[name] = asyncio.create_task(engine.__aenter__())
        opening = self._opening[name]
        # Shielded, since the request that began the opening is not the only one to wait for it.
        return opening.result() if opening.done() else await asyncio.shield(opening)
