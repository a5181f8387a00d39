"""`swatkit plugins`."""

import inspect
import json

import click

from swatkit.cli import complain
from swatkit.cli.options import json_option
from swatkit.errors import PluginError
from swatkit.extension.registry import Registry
from swatkit.kinds import KINDS
from swatkit.runtime.plan import FROM_ENGINE


@click.command()
@json_option
def plugins(as_json: bool) -> None:
    """List what the installed plugins offer, and any that are broken."""
    registry = Registry()
    problems = list(registry.problems)
    listed: dict[str, list[dict[str, object]]] = {
        kind: [] for kind in ("systems", *KINDS, "packs", "grammars", "clusters")
    }
    for kind, offers in listed.items():
        for registration in registry.of_kind(kind):
            try:
                factory = registration.load()
            except PluginError as error:
                problems.append(f"plugin {registration.plugin!r} is broken: {error}")
                continue
            offers.append(
                {
                    "name": registration.name,
                    "plugin": registration.plugin,
                    "summary": (factory.__doc__ or "").strip().partition("\n")[0],
                    "options": [
                        n for n in inspect.signature(factory).parameters if n not in FROM_ENGINE
                    ],
                }
            )
    if as_json:
        click.echo(json.dumps(listed | {"problems": problems}))
    for kind, offers in () if as_json else listed.items():
        click.secho(kind, bold=True)
        for offer in offers:
            click.echo(f"  {offer['name']:<16}{offer['summary']}")
            if isinstance(options := offer["options"], list) and options:
                click.secho(f"  {'':<16}options: {', '.join(options)}", dim=True)
    for problem in problems:
        complain(f"Warning: {problem}")
