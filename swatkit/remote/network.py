"""What an engine's remote components share. Nothing is imported or opened until one needs it."""

from pathlib import Path
from typing import TYPE_CHECKING

import anyio

from swatkit.errors import ConfigError

if TYPE_CHECKING:
    import aiohttp

    from swatkit.remote.cache import Cache


class Network:
    """One engine's HTTP session, request cache and secrets."""

    def __init__(
        self,
        offline: bool,
        cache_megabytes: int,
        lent: "aiohttp.ClientSession | None" = None,
        cache_path: Path | None = None,
    ) -> None:
        self.offline = offline
        self.is_forbidden = False
        self.secrets: set[str] = set()
        self._cache_megabytes, self._cache_path = cache_megabytes, cache_path
        self._session, self._is_lent = lent, lent is not None
        self._cache: Cache | None = None

    def session(self) -> "aiohttp.ClientSession":
        """Return the session, making it on first use."""
        import aiohttp

        if self._session is None:
            # The engine limits each service itself, so the pool does not.
            self._session = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0),
                cookie_jar=aiohttp.DummyCookieJar(),
            )
        return self._session

    async def cache(self) -> "Cache":
        """Return the cache, opening it on first use."""
        from swatkit.remote.cache import Cache

        if self._cache is None:
            self._cache = Cache(self._cache_megabytes, self._cache_path)
            await self._cache.open()
        return self._cache

    def check_allowed(self, component: str) -> None:
        """Raise ConfigError if this engine may have no remote component."""
        if self.is_forbidden:
            raise ConfigError(f"{component} is remote, and a cluster runs only local components")

    def redacted(self, message: str) -> str:
        """Return a message with every key struck out."""
        for secret in self.secrets:
            message = message.replace(secret, "[key]")
        return message

    async def close(self) -> None:
        """Close what was opened, but not a lent session."""
        with anyio.CancelScope(shield=True):
            if self._session and not self._is_lent:
                await self._session.close()
            if self._cache:
                await self._cache.close()
