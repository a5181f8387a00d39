"""Who may ask."""

import hmac
import ipaddress
import socket
from collections.abc import Sequence

from aiohttp import web

from swatkit.errors import ConfigError

SHORTEST_TOKEN = 16


class Refusal(Exception):
    """A request that is turned away, with the status and the headers to send."""

    def __init__(self, status: int, message: str, **headers: str) -> None:
        super().__init__(message)
        self.status = status
        self.headers = {name.replace("_", "-"): value for name, value in headers.items()}


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    """Return whether a name or an address is this machine's own."""
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


class Guard:
    """Checks senders and tokens. Raises ConfigError if a public `host` has no good `token`."""

    def __init__(self, host: str, token: str, hosts: Sequence[str], origins: Sequence[str]) -> None:
        if not is_loopback(host) and len(token) < SHORTEST_TOKEN:
            raise ConfigError(
                f"listening on {host!r} needs a token of at least {SHORTEST_TOKEN} characters, "
                "in the environment variable SWATKIT_TOKEN"
            )
        self.host = host
        self.origins = {origin.lower().rstrip("/") for origin in origins}
        self._token, self._is_public = token, not is_loopback(host)
        own = [host, socket.gethostname()] if self._is_public else []
        self._hosts = {name.lower() for name in [*hosts, *own]}

    def check_sender(self, request: web.Request) -> None:
        """Refuse a strange Host, which means DNS rebinding, or another site's script."""
        host = request.headers.get("Host", "").lower()
        name = host if host.endswith("]") else host.rpartition(":")[0] or host
        if not (is_loopback(name) or name in self._hosts or (self._is_public and _address(name))):
            raise Refusal(403, "this Host is not allowed: name it with --allow-host")
        origin = request.headers.get("Origin")
        if origin and origin.lower() not in {f"http://{host}", f"https://{host}", *self.origins}:
            raise Refusal(403, "this Origin is not allowed: name it with --allow-origin")

    def check_token(self, request: web.Request) -> None:
        """Refuse a request that lacks the token, if there is one."""
        scheme, _, given = request.headers.get("Authorization", "").partition(" ")
        tokens = (each.encode(errors="replace") for each in (given.strip(), self._token))
        if self._token and not (scheme.lower() == "bearer" and hmac.compare_digest(*tokens)):
            raise Refusal(
                401, "send the token as `Authorization: Bearer TOKEN`", WWW_Authenticate="Bearer"
            )
