"""Listen until a signal comes, then finish what has been accepted."""

import os
import signal
from collections.abc import Callable

import anyio
from aiohttp import web

from swatkit.errors import ConfigError
from swatkit.server.api import application
from swatkit.server.engines import Engines
from swatkit.server.guards import Door

DRAIN_TIMEOUT = 30  # seconds
BACKLOG = 2048  # so that a crowd gets its 429s, and is not left to time out on connecting


async def run_server(
    engines: Engines, door: Door, port: int, announce: Callable[[str], None]
) -> None:
    runner = web.AppRunner(
        application(engines, door), access_log=None, handler_cancellation=True, shutdown_timeout=1
    )
    with anyio.open_signal_receiver(signal.SIGTERM, signal.SIGINT) as signals:
        async with engines:
            await runner.setup()
            try:
                site = web.TCPSite(runner, door.host, port, backlog=BACKLOG)
                try:
                    await site.start()
                except OSError as error:
                    reason = (
                        os.strerror(error.errno)
                        if error.errno and error.errno > 0
                        else error.strerror
                    )
                    raise ConfigError(f"cannot listen on {door.host}:{port}: {reason}") from None
                host = f"[{door.host}]" if ":" in door.host else door.host
                announce(f"http://{host}:{runner.addresses[0][1]}")
                await anext(signals)
                await site.stop()
                with anyio.move_on_after(DRAIN_TIMEOUT):
                    await door.drain()
            finally:
                await runner.cleanup()
