"""The `swatkit` program. Its commands, the built-in ones too, come from plugins."""

import gc
import os
import sys
from functools import cached_property
from typing import Any

import click

from swatkit.errors import ConfigError, InputError, SwatkitError
from swatkit.files import printable
from swatkit.hooks import Register, hookimpl
from swatkit.registry import Registry


@hookimpl
def register_commands(register: Register) -> None:
    register("run", "swatkit.cli.run:run")
    register("score", "swatkit.cli.score:score")
    register("evaluate", "swatkit.cli.score:evaluate")
    register("tune", "swatkit.cli.tune:tune")
    register("plugins", "swatkit.cli.plugins:plugins")
    register("cache", "swatkit.cli.cache:cache")


class Program(click.Group):
    @cached_property
    def registry(self) -> Registry:
        return Registry()

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [registration.name for registration in self.registry.of_kind("commands")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        try:
            command: click.Command = self.registry.find("commands", cmd_name).load()
        except ConfigError:
            if ctx.invoked_subcommand is None and ctx.meta.get("swatkit.listing"):
                return None  # one broken command must not take the help with it
            raise
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        ctx.meta["swatkit.listing"] = True
        super().format_commands(ctx, formatter)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            outcome = super().invoke(ctx)
            sys.stdout.flush()
        except SwatkitError as error:
            complain(f"Error: {error}")
            ctx.exit(2 if isinstance(error, ConfigError | InputError) else 1)
        except KeyboardInterrupt:
            ctx.exit(130)
        except OSError as error:
            if not isinstance(error, BrokenPipeError):
                complain(f"Error: {error.filename or 'output'}: {error.strerror or error}")
            if error.filename is None:  # or Python would try to flush it again on the way out
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(141 if isinstance(error, BrokenPipeError) else 1)
        return outcome


def complain(message: str) -> None:
    click.echo("\n".join(map(printable, message.split("\n"))), err=True)


@click.group(cls=Program, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="swatkit")
def main() -> None:
    """Rank the Spanish words that fit one marked word in an English sentence.

    \b
        swatkit run "The [coach] told the team to rest."
    """
    # Our matrices are tiny, and a thread pool for them only slows the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A run makes many small objects and few cycles; collecting less often saves a tenth of it.
    gc.set_threshold(20_000)
