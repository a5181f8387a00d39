"""`swatkit serve`."""

import os
from collections.abc import Sequence
from typing import Any

import click

from swatkit.cli.options import configured, engine_options


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="Others need SWATKIT_TOKEN.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--allow-host", multiple=True, metavar="NAME", help="Another name for this server.")
@click.option("--allow-origin", multiple=True, metavar="URL", help="A site that may call the API.")
@click.option(
    "--compare",
    multiple=True,
    metavar="SYSTEM",
    help="Another system that callers may name; by default, the light ones.",
)
@click.option(
    "--queue",
    type=click.IntRange(1),
    default=256,
    show_default=True,
    help="Single queries in progress, beyond which one gets 429.",
)
@engine_options
def serve(
    host: str,
    port: int,
    allow_host: Sequence[str],
    allow_origin: Sequence[str],
    compare: Sequence[str],
    queue: int,
    offline: bool,
    **settings: Any,
) -> None:
    """Serve the JSON API and the reading page."""
    import anyio

    from swatkit.server.engines import Engines
    from swatkit.server.guards import Guard
    from swatkit.server.load import Load
    from swatkit.server.running import run_server

    token = os.environ.get("SWATKIT_TOKEN", "").strip()
    guard = Guard(host, token, allow_host, allow_origin)
    engines = Engines(configured(**settings), compare, offline)
    anyio.run(
        run_server, engines, guard, Load(queue), port, lambda url: click.echo(f"Serving on {url}")
    )
