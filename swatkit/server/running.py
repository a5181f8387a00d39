"""Listen until a signal comes, then finish what has been accepted."""

import asyncio
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import anyio
from aiohttp import web

from swatkit.errors import ConfigError
from swatkit.server.api import application
from swatkit.server.engines import Engines
from swatkit.server.guards import Guard
from swatkit.server.load import Load

DRAIN_TIMEOUT = 30  # seconds
BACKLOG = 2048  # so that a crowd gets its 429s, and is not left to time out on connecting


async def run_server(
    engines: Engines, guard: Guard, load: Load, port: int, announce: Callable[[str], None]
) -> None:
    """Serve until SIGTERM or Ctrl-C. `announce` gets the URL. Raises ConfigError."""
    app = application(engines, guard, load)
    runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=1)
    with _stop_signal() as stopped:
        async with engines:
            await runner.setup()
            try:
                site = await _listening(runner, guard.host, port)
                host = f"[{guard.host}]" if ":" in guard.host else guard.host
                announce(f"http://{host}:{runner.addresses[0][1]}")
                async with anyio.create_task_group() as tasks:
                    assert runner.server
                    tasks.start_soon(load.drop_idle, runner.server)
                    await stopped.wait()
                    tasks.cancel_scope.cancel()
                await site.stop()
                with anyio.move_on_after(DRAIN_TIMEOUT):
                    await load.drain()
            finally:
                await runner.cleanup()


async def _listening(runner: web.AppRunner, host: str, port: int) -> web.TCPSite:
    site = web.TCPSite(runner, host, port, backlog=BACKLOG)
    try:
        await site.start()
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise ConfigError(f"cannot listen on {host}:{port}: {reason}") from None
    return site


@contextmanager
def _stop_signal() -> Iterator[asyncio.Event]:
    """Through the signal module, since asyncio has no signal handlers on Windows."""
    loop, stopped = asyncio.get_running_loop(), asyncio.Event()
    before = {
        number: signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopped.set))
        for number in (signal.SIGTERM, signal.SIGINT)
    }
    try:
        yield stopped
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
