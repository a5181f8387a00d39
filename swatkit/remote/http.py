"""The HTTP client that a component gets by taking an `http` option."""

import os
import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar, overload
from urllib.parse import quote, urlsplit

import msgspec

from swatkit.errors import ComponentError, ConfigError, RefusedError, TemporaryError
from swatkit.remote.network import Network
from swatkit.text import normalise

BAD_URL = "its url must be like http://HOST:PORT or https://HOST"
T = TypeVar("T")
LARGEST_REPLY = 8 * 2**20  # bytes, after decompression


@dataclass(frozen=True)
class Rejection:
    """A reply whose status is not 2xx."""

    status: int
    body: bytes
    retry_after: float
    summary: str  # fit to show: the status, and the start of the body without keys

    def usual_error(self) -> ComponentError:
        """Return what the status means at most services."""
        if self.status in (429, 529):
            return TemporaryError(f"rate limit reached ({self.summary})", self.retry_after)
        if self.status == 408 or self.status >= 500:
            return TemporaryError(self.summary, self.retry_after)
        if self.status in (401, 403):
            return RefusedError(f"the key is missing or was refused ({self.summary})")
        if self.status == 402:
            return RefusedError(f"the quota is spent ({self.summary})")
        if 300 <= self.status < 400:
            return RefusedError(f"HTTP {self.status}: redirects are not followed; set the new url")
        return ComponentError(self.summary)


Rules = Mapping[int, Any] | Callable[[Rejection], Any]


class Http:
    """The engine's HTTP client. Its errors say whether to retry, and never show a key."""

    def __init__(self, network: Network) -> None:
        self._network = network

    def key(self, variable: str, required: bool = True) -> str:
        """Return the key in an environment variable, and strike it from every message from now on.

        Raises ConfigError if it is `required` and missing.
        """
        key = os.environ.get(variable, "").strip()
        if not key and required and not self._network.offline:
            # Someone may have put the key itself in `key_env`.
            name = variable if re.fullmatch("[A-Z_]+[0-9]?", variable) else "that `key_env` names"
            raise ConfigError(f"it needs a key, in the environment variable {name}")
        if not (key.isascii() and key.isprintable()):
            raise ConfigError(f"the key in {variable} has characters that no key has")
        if key:
            self._network.secrets |= {key, quote(key, safe="")}
        return key

    @overload
    async def get(self, url: str, *, reply: type[T], **request: Any) -> T: ...
    @overload
    async def get(self, url: str, **request: Any) -> Any: ...
    async def get(self, url: str, **request: Any) -> Any:
        """Send a GET. It takes what `request` takes."""
        return await self.request("GET", url, **request)

    @overload
    async def post(self, url: str, *, reply: type[T], **request: Any) -> T: ...
    @overload
    async def post(self, url: str, **request: Any) -> Any: ...
    async def post(self, url: str, **request: Any) -> Any:
        """Send a POST. It takes what `request` takes."""
        return await self.request("POST", url, **request)

    async def request(
        self,
        method: str,
        url: str,
        *,
        reply: Any = Any,
        rules: Rules | None = None,
        params: Mapping[str, str] | None = None,
        headers: Mapping[str, str] | None = None,
        json: Any = None,
        data: Mapping[str, str] | None = None,
    ) -> Any:
        """Return the reply's JSON, checked against the type `reply`. Raises ComponentError.

        `rules` says what a status other than 2xx means: a dict by status, or a function of the
        Rejection. An error, or its class, is raised. None goes by the status. Anything else is
        returned as the reply, so `rules={404: []}` takes a 404 for "no such word".
        """
        import aiohttp

        host = urlsplit(url).netloc.rpartition("@")[2]
        content: Any = data
        if json is not None:
            content = aiohttp.BytesPayload(
                msgspec.json.encode(json), content_type="application/json"
            )
        proxy = None
        try:
            proxy = _proxy_for(url)
            async with self._network.session().request(
                method,
                url,
                params=params,
                headers=headers,
                data=content,
                allow_redirects=False,
                # Whatever a lent session prefers, the engine times the call and reads the status.
                raise_for_status=False,
                timeout=aiohttp.ClientTimeout(total=None),
                proxy=proxy,
            ) as response:
                body = bytearray()
                async for chunk in response.content.iter_any():
                    body += chunk
                    if len(body) > LARGEST_REPLY:
                        raise ComponentError(
                            f"the reply from {host} is over {LARGEST_REPLY >> 20} MB"
                        )
        except (aiohttp.ClientProxyConnectionError, aiohttp.ClientHttpProxyError):
            raise TemporaryError(f"the environment's proxy gives no way to {host}") from None
        except aiohttp.ClientSSLError as error:
            raise RefusedError(f"no secure connection to {host}: {error.os_error}") from None
        except ValueError as error:  # aiohttp's errors for a bad URL are of this kind too
            if proxy and str(getattr(error, "url", "")) == proxy:
                raise RefusedError(
                    "the environment's proxy must be like http://HOST:PORT"
                ) from None
            raise RefusedError(BAD_URL) from None
        except aiohttp.NonHttpUrlClientError:
            raise RefusedError(BAD_URL) from None
        except aiohttp.ClientConnectorError:
            raise TemporaryError(f"cannot connect to {host}") from None
        except (aiohttp.ClientError, OSError) as error:
            # Only the type: aiohttp's messages can quote the whole URL.
            raise TemporaryError(f"{host} broke off its reply ({type(error).__name__})") from None
        if not 200 <= response.status < 300:
            said = normalise(self._network.redacted(body.decode(errors="replace"))[:160]).strip()
            summary = f"HTTP {response.status} from {host}" + (f": {said}" if said else "")
            wait = _seconds(response.headers.get("Retry-After", ""))
            rejection = Rejection(response.status, bytes(body), wait, summary)
            return _ruled(rejection, rules or {})
        try:
            return msgspec.json.decode(body, type=reply)
        except msgspec.ValidationError as error:
            raise ComponentError(f"an unexpected reply from {host}: {error}") from None
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise TemporaryError(f"the reply from {host} is not JSON") from None


def _ruled(rejection: Rejection, rules: Rules) -> Any:
    outcome = rules.get(rejection.status) if isinstance(rules, Mapping) else rules(rejection)
    if outcome is None:
        raise rejection.usual_error()
    if outcome is TemporaryError:
        raise TemporaryError(rejection.summary, rejection.retry_after)
    if isinstance(outcome, type) and issubclass(outcome, Exception):
        raise outcome(rejection.summary)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _proxy_for(url: str) -> str | None:
    """The environment's proxy, but never for this machine: local text must stay local."""
    from urllib.request import getproxies_environment, proxy_bypass

    parts = urlsplit(url)
    host = parts.hostname or ""
    port = parts.port or (443 if parts.scheme == "https" else 80)
    if host in ("localhost", "::1") or host.startswith("127.") or proxy_bypass(f"{host}:{port}"):
        return None
    proxy = getproxies_environment().get(parts.scheme)
    return proxy if not proxy or "://" in proxy else f"http://{proxy}"


def _seconds(retry_after: str) -> float:
    from email.utils import parsedate_to_datetime

    with suppress(ValueError):
        return max(0.0, float(retry_after))
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return 0.0
