"""Options that several commands share, and the Engine that they describe."""

from collections.abc import Callable, Sequence
from functools import reduce
from pathlib import Path
from typing import Any, TypeVar

import click
from msgspec.structs import replace

from swatkit.runtime.config import Config, language_tag, load_config

Command = TypeVar("Command", bound=Callable[..., Any])
INPUT = click.Path(exists=True, allow_dash=True, path_type=Path)
OUTPUT = click.Path(dir_okay=False, allow_dash=True, path_type=Path)

encoding_option = click.option(
    "--encoding", default="utf-8", show_default=True, help="Of the files read."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    return lambda command: reduce(lambda wrapped, option: option(wrapped), options[::-1], command)


withholding_options = _together(
    click.option("--no-hints", is_flag=True, help="Withhold the lemma and part of speech."),
    click.option(
        "--context-free", is_flag=True, help="Withhold the sentence: give the lemma alone."
    ),
)
# A command takes these as **settings, and hands all but `offline` to `configured`.
component_options = _together(
    click.option(
        "--to",
        metavar="LANGUAGE",
        help="es (the default), fr, it, de, nl or pt; with a region, es-MX.",
    ),
    click.option("--config", type=click.Path(path_type=Path), help="A TOML file of components."),
    click.option(
        "--translator", multiple=True, metavar="NAME", help="Add a translator; may be repeated."
    ),
    click.option("--weights", type=click.Path(path_type=Path), help="Weights from `swatkit tune`."),
    click.option(
        "--offline", is_flag=True, help="Answer for remote components from the cache alone."
    ),
)
engine_options = _together(
    click.option(
        "--system", help="fusion (the default), fusion-large, swat-e, swat-s, dict or dictcorp."
    ),
    component_options,
)


def configured(
    system: str | None,
    to: str | None,
    config: Path | None,
    translator: Sequence[str],
    weights: Path | None,
) -> Config:
    """Return the config with a command's options on top."""
    loaded = load_config(config)
    system, tables = system or loaded.system, dict(loaded.tables)
    known = tables.get("translators", {})
    chosen = {name: known.get(name, {}) | {"enabled": True} for name in translator}
    tables["translators"] = chosen | {name: known[name] for name in known if name not in chosen}
    if weights:
        systems = tables.get("systems", {})
        own = systems.get(system, {}) | {"weights": str(weights.absolute())}
        tables["systems"] = systems | {system: own}
    return replace(loaded, system=system, to=language_tag(to or loaded.to), tables=tables)
