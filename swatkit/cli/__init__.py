"""The `swatkit` program. Its commands, the built-in ones too, come from plugins."""

import gc
import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from types import FrameType
from typing import Any

import click
from click.exceptions import Exit

from swatkit.errors import ConfigError, InputError, SwatkitError
from swatkit.extension.hooks import Register, hookimpl
from swatkit.extension.registry import Registry
from swatkit.files import printable
from swatkit.files.inputs import recording_inputs


@hookimpl
def register_commands(register: Register) -> None:
    register("run", "swatkit.cli.run:run")
    register("score", "swatkit.cli.score:score")
    register("evaluate", "swatkit.cli.evaluate:evaluate")
    register("tune", "swatkit.cli.tune:tune")
    register("serve", "swatkit.cli.serve:serve")
    register("new-plugin", "swatkit.cli.new_plugin:new_plugin")
    register("plugins", "swatkit.cli.plugins:plugins")
    register("cache", "swatkit.cli.cache:cache")


class Program(click.Group):
    """Finds its commands among the plugins, and turns their errors into messages."""

    @cached_property
    def registry(self) -> Registry:
        """The installed plugins, found on first use."""
        return Registry()

    def list_commands(self, ctx: click.Context) -> list[str]:
        """The names of the commands that the plugins register."""
        return [registration.name for registration in self.registry.of_kind("commands")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Load a command. A broken one is an error, except in the help, which leaves it out."""
        try:
            command: click.Command = self.registry.find("commands", cmd_name).load()
        except ConfigError:
            if ctx.invoked_subcommand is None and ctx.meta.get("swatkit.listing"):
                return None  # one broken command must not take the help with it
            raise
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List the commands in the help, without those that will not load."""
        ctx.meta["swatkit.listing"] = True
        super().format_commands(ctx, formatter)

    def make_context(self, *arguments: Any, **settings: Any) -> click.Context:
        """Parse the arguments, turning errors into messages and exit codes."""
        with _ending_cleanly():  # --help prints in here
            return super().make_context(*arguments, **settings)

    def invoke(self, ctx: click.Context) -> Any:
        """Run the command, recording its inputs and showing its notices and errors."""
        with _ending_cleanly(), recording_inputs(), _showing_notices():
            return super().invoke(ctx)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(record.getMessage())


@contextmanager
def _showing_notices() -> Iterator[None]:
    log, handler = logging.getLogger("swatkit"), _Notices()
    level = log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)


@contextmanager
def _ending_cleanly() -> Iterator[None]:
    try:
        yield
        sys.stdout.flush()
    except SwatkitError as error:
        complain(f"Error: {error}")
        raise Exit(2 if isinstance(error, ConfigError | InputError) else 1) from None
    except KeyboardInterrupt:
        raise Exit(130) from None
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            complain(f"Error: {error.filename or 'output'}: {error.strerror or error}")
        if error.filename is None:  # or Python would try to flush it again on the way out
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise Exit(141 if isinstance(error, BrokenPipeError) else 1) from None


def complain(message: str) -> None:
    """Print to standard error."""
    click.echo("\n".join(map(printable, message.split("\n"))), err=True)


@click.group(cls=Program, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="swatkit")
def main() -> None:
    """Rank the words of another language that fit one marked word in an English sentence.

    \b
        swatkit run "The [coach] told the team to rest."
    """


def _interrupt(_: int, frame: FrameType | None) -> None:
    """`kill` cleans up as Ctrl-C does, even in a background job, which ignores Ctrl-C."""
    handler = signal.getsignal(signal.SIGINT)
    (handler if callable(handler) else signal.default_int_handler)(signal.SIGINT, frame)


def start() -> None:
    """The program, with the settings that only the owner of a process may make."""
    # Our matrices are tiny, and a thread pool for them only slows the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A run makes many small objects and few cycles; collecting less often saves a tenth of it.
    gc.set_threshold(50_000)
    signal.signal(signal.SIGTERM, _interrupt)
    try:
        main(prog_name="swatkit")
    finally:
        gc.freeze()  # or Python would walk every object once more on its way out
