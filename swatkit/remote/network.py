"""What an engine's remote components share. Nothing is imported or opened until one needs it."""

from typing import TYPE_CHECKING

import anyio

if TYPE_CHECKING:
    import aiohttp

    from swatkit.remote.cache import Cache


class Network:
    def __init__(self, offline: bool, cache_megabytes: int) -> None:
        self.offline = offline
        self.secrets: set[str] = set()
        self._cache_megabytes = cache_megabytes
        self._session: aiohttp.ClientSession | None = None
        self._cache: Cache | None = None

    def session(self) -> "aiohttp.ClientSession":
        import aiohttp

        if self._session is None:
            # The engine limits and times each service itself, so the pool does neither.
            self._session = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0),
                timeout=aiohttp.ClientTimeout(total=None),
                cookie_jar=aiohttp.DummyCookieJar(),
            )
        return self._session

    async def cache(self) -> "Cache":
        from swatkit.remote.cache import Cache

        if self._cache is None:
            self._cache = Cache(self._cache_megabytes)
            await self._cache.open()
        return self._cache

    def redacted(self, message: str) -> str:
        for secret in self.secrets:
            message = message.replace(secret, "[key]")
        return message

    async def close(self) -> None:
        with anyio.CancelScope(shield=True):
            if self._session:
                await self._session.close()
            if self._cache:
                await self._cache.close()
