"""`swatkit data`."""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click

from swatkit import data_folder
from swatkit.files import Skipped, printable
from swatkit_lexicon.importing.catalogue import Resource, catalogue, chosen


@click.group(invoke_without_command=True)
@click.pass_context
def data(context: click.Context) -> None:
    """List, install and remove open dictionaries and corpora."""
    if context.invoked_subcommand is None:
        context.invoke(list_)


@data.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def list_(as_json: bool) -> None:
    """Show what can be installed, with its size and licence, and what is."""
    resources, installed = catalogue(), _installed()
    own = {
        name: Resource("Imported by you", "", "", [])
        for name in installed.keys() - resources.keys()
    }
    rows = {
        name: {
            "megabytes": round(each.megabytes, 1),
            "licence": each.licence,
            "about": each.about,
            "installed": name in installed,
        }
        for name, each in (resources | dict(sorted(own.items()))).items()
    }
    if as_json:
        click.echo(json.dumps({"folder": str(data_folder()), "resources": rows}))
        return
    for name, row in rows.items():
        size = f"{row['megabytes']:.1f} MB" if name in resources else ""
        state = "installed" if row["installed"] else ""
        click.echo(printable(f"{name:<15}{size:>7}  {row['licence']:<21}{state:<11}{row['about']}"))


@data.command()
@click.argument("names", nargs=-1, required=True)
def install(names: Sequence[str]) -> None:
    """Download and compile resources: by name, source (wiktionary), language (de), or all."""
    from swatkit_lexicon.packs.layout import SUFFIX

    resources, installed = catalogue(), _installed()
    wanted = chosen(names, resources)
    for name in wanted:
        each = resources[name]
        state = " (installed already)" if name in installed else ""
        click.echo(f"{name}: {each.megabytes:.1f} MB, {each.licence}{state}. {each.about}")
    for name in wanted:
        if name not in installed:
            data_folder().mkdir(parents=True, exist_ok=True)
            _install(name, resources[name], data_folder() / f"{name}{SUFFIX}")


def _install(name: str, resource: Resource, output: Path) -> None:
    from swatkit_lexicon.importing.compiling import compile_lexicon
    from swatkit_lexicon.importing.download import fetch
    from swatkit_lexicon.importing.readers.source import Request

    skipped, to = Skipped(), name.rpartition("-")[2]
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, file.url.rpartition("/")[2]) for file in resource.files]
        for path, file in zip(paths, resource.files, strict=True):
            path.write_bytes(fetch(file))
        groups = [paths] if resource.format == "parallel" else [[path] for path in paths]
        requests = [(resource.format, Request(group, skipped, to=to)) for group in groups]
        about = compile_lexicon(requests, output, is_own=False)
    click.echo(f"Installed {name}: {about.size:,} pairs.")
    for line in skipped.lines():
        click.echo("  " + line.replace(str(Path(folder, "_"))[:-1], ""), err=True)


@data.command()
@click.argument("names", nargs=-1, required=True)
def remove(names: Sequence[str]) -> None:
    """Remove installed resources. Those that you imported must be named in full."""
    installed = _installed()
    own = {name: installed[name] for name in names if name in installed}
    known = [name for name in catalogue() if name in installed]
    for name in dict.fromkeys([*own, *chosen((n for n in names if n not in own), known)]):
        installed[name].unlink()
        click.echo(printable(f"Removed {name}."))


def _installed() -> dict[str, Path]:
    from swatkit_lexicon.packs.reading import installed_paths

    return {path.stem: path for path in installed_paths()}
