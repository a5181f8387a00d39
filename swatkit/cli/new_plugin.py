"""`swatkit new-plugin`."""

import re
import tomllib
from pathlib import Path
from string import Template

import click

from swatkit.errors import ConfigError
from swatkit.extension.registry import Registry

TEMPLATES = tomllib.loads(Path(__file__).with_name("new_plugin.toml").read_text(encoding="utf-8"))


@click.command("new-plugin")
@click.argument("name")
@click.option(
    "--kind",
    type=click.Choice(list(TEMPLATES["kinds"]), case_sensitive=False),
    default="dictionary",
    show_default=True,
)
def new_plugin(name: str, kind: str) -> None:
    """Write a working plugin package, with its tests, into ./swatkit-NAME."""
    name = re.sub(r"^swatkit[-_]", "", name.lower()).replace("_", "-")
    if not re.fullmatch(r"[a-z][a-z0-9]*(?:-[a-z0-9]+)*", name):
        raise ConfigError(f"a name is letters, digits and hyphens, such as my-words, not {name!r}")
    parts, folder = TEMPLATES["kinds"][kind], Path(f"swatkit-{name}")
    module = f"swatkit_{name.replace('-', '_')}"
    for taken in Registry().registrations.values():
        if name == taken.plugin or (parts["hook"], name) == (taken.kind, taken.name):
            raise ConfigError(f"the plugin {taken.plugin!r} has the name {name!r} already")
    if folder.exists():
        raise ConfigError(f"{folder} exists already")
    class_name = name.title().replace("-", "") + kind.title()
    fields = {"name": name, "module": module, "kind": kind, "Class": class_name}
    fields |= TEMPLATES["defaults"] | parts
    for path, template in TEMPLATES["files"].items():
        file = folder / _filled(path, fields)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(_filled(template, fields), encoding="utf-8")
    click.echo(f"Wrote {folder}. There, run:\n\n  pip install -e . pytest pytest-asyncio\n  pytest")


def _filled(template: str, fields: dict[str, str]) -> str:
    """Fields may hold fields of their own."""
    while "$" in template:
        template = Template(template).substitute(fields)
    return template
