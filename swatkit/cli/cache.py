"""`swatkit cache`."""

import json
from typing import Any

import anyio
import click

from swatkit.cli.options import json_option
from swatkit.errors import ConfigError
from swatkit.extension.registry import unknown


@click.group(invoke_without_command=True)
@click.pass_context
def cache(context: click.Context) -> None:
    """Show or clear the answers kept from remote services."""
    if context.invoked_subcommand is None:
        context.invoke(show)


@cache.command()
@json_option
def show(as_json: bool) -> None:
    """Count each service's answers."""
    from swatkit.remote.cache import cache_file

    services = anyio.run(_visit, False, None)
    if as_json:
        click.echo(json.dumps({"path": str(cache_file()), "services": services}))
        return
    click.echo(f"{cache_file()}{'' if services else ': empty'}")
    for name, held in services.items():
        click.echo(f"  {name:<16}{held['answers']:>10,} answers {held['bytes'] / 2**20:>8.1f} MB")


@cache.command()
@click.argument("service", required=False)
def clear(service: str | None) -> None:
    """Forget everything, or one SERVICE's answers."""
    services = anyio.run(_visit, True, service)
    count = sum(held["answers"] for name, held in services.items() if service in (None, name))
    click.echo(f"Removed {count:,} answers.")


async def _visit(clears: bool, service: str | None) -> dict[str, Any]:
    """What the cache held before any clearing."""
    from swatkit.remote.cache import Cache, cache_file

    if not cache_file().exists():
        return {}
    store = Cache(megabytes=1)
    try:
        await store.open()
        held = {row[0]: {"answers": row[1], "bytes": row[2]} for row in await store.services()}
        if service and service not in held:
            raise ConfigError(f"in the cache, {unknown(service, held)}")
        if clears:
            await store.clear(service)
        return held
    finally:
        await store.close()
