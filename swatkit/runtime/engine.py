"""The engine: open it once, then ask it one query, a stream of them, or a whole text."""

import asyncio
import os
from collections.abc import AsyncGenerator, AsyncIterable, Iterable
from contextlib import aclosing
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING, Any, Self

import anyio
from msgspec.structs import replace

from swatkit.errors import ConfigError, InputError, SwatkitError
from swatkit.model.query import Query, Unreadable, check_text, checked_query
from swatkit.model.results import Result
from swatkit.remote.network import Network
from swatkit.runtime.answering import Answerer, Unit
from swatkit.runtime.config import Config, Table, language_tag, load_config
from swatkit.runtime.ordering import in_batches, in_order
from swatkit.runtime.pipeline import open_pipeline
from swatkit.runtime.sentences import Splitter
from swatkit.runtime.stepping import BATCH

if TYPE_CHECKING:
    import aiohttp

Input = Query | Unreadable | str | Table
Text = str | Iterable[str] | AsyncIterable[str]
PIECE = 4096  # characters of a text that are split into sentences at a time


class Engine:
    """Ranks substitutes. Open it with `async with`, and share it: its calls are batched together.

    `system` names the recipe, "fusion" by default. `config` is a TOML file or a mapping of the
    same shape; without it, the user's own config file is read. The components of any `plugins` are
    used without further config. `to` is a language tag, and `top` the number of substitutes. If it
    is `offline`, remote components answer from the cache alone. They use the host's aiohttp
    `session` if one is lent, and leave it open. Making or opening it raises ConfigError.
    """

    keeps_workings = False  # they are large, and only tuning needs them
    local_only = False  # whether a remote component is an error

    def __init__(
        self,
        system: str | None = None,
        *,
        config: str | os.PathLike[str] | Table | Config | None = None,
        plugins: Iterable[object] = (),
        to: str | None = None,
        top: int = 10,
        offline: bool = False,
        session: "aiohttp.ClientSession | None" = None,
    ) -> None:
        if top < 1:
            raise ConfigError(f"top must be at least 1, not {top}")
        loaded = load_config(config)
        self.config = replace(
            loaded, system=system or loaded.system, to=language_tag(to or loaded.to)
        )
        self.top, self.offline = top, offline
        self._plugins, self._session = list(plugins), session
        self._answerer: Answerer | None = None
        self._host: asyncio.Task[None] | None = None

    async def __aenter__(self) -> Self:
        if self._host:
            raise SwatkitError("this Engine is already open")
        opened = asyncio.get_running_loop().create_future()
        self._scope, self._closing = anyio.CancelScope(), asyncio.Event()
        # The engine's task group lives in a task of its own, so that any task may close the
        # engine, and errors in the caller's block reach the caller unwrapped.
        self._host = asyncio.create_task(self._serve(opened))
        try:
            await asyncio.wait([opened, self._host], return_when=asyncio.FIRST_COMPLETED)
            if not opened.done():
                self._host.result()
        except BaseException:
            self._scope.cancel()
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        host, self._host, self._answerer = self._host, None, None
        if host is None:
            return
        self._closing.set()
        with anyio.CancelScope(shield=True):
            await asyncio.wait([host])
        if not self._scope.cancel_called:
            host.result()

    async def _serve(self, opened: asyncio.Future[None]) -> None:
        config = self.config
        with self._scope:
            network = Network(self.offline, config.cache_megabytes, self._session)
            network.is_forbidden = self.local_only
            async with open_pipeline(config, self._plugins, network) as pipeline:
                if self._host:
                    self._answerer = Answerer(
                        pipeline, config.system, config.to, self.top, self.keeps_workings
                    )
                opened.set_result(None)
                await self._closing.wait()

    @property
    def problems(self) -> list[str]:
        """Installed plugins that are broken. The others work all the same."""
        return self._open().pipeline.problems

    @property
    def components(self) -> dict[str, str]:
        """The components in use, such as "dictionaries.lexicon", each with its `version`."""
        return {
            component.plan.label: component.traits.version or component.plan.plugin
            for own in self._open().pipeline.components.values()
            for component in own
        }

    @property
    def languages(self) -> list[str] | None:
        """What `to` may be; None if a component does not say what it supports."""
        return self._open().pipeline.languages

    @property
    def provenance(self) -> dict[str, str]:
        """All that its answers depend on, besides the queries and the components' options."""
        its_version = getattr(self._open().pipeline.system, "version", "")
        system = f"{self.config.system}@{its_version}".rstrip("@")
        return {
            "swatkit": version("swatkit"),
            "system": system,
            "to": self.config.to,
            **self.components,
        }

    async def substitute(self, query: Input, **fields: Any) -> Result:
        """Answer one query: marked text, a Query, or a dict. `fields` are those of a Query.

        Raises InputError for a query without a clear target, ConfigError for a language that is
        not offered, and SwatkitError if the engine closes first.
        """
        answerer = self._open()
        with answerer.pipeline.lifetime.while_open():
            (outcome,) = await answerer.queries([checked_query(query, fields)], is_urgent=True)
        if isinstance(outcome, SwatkitError):
            raise outcome
        return outcome

    def stream(
        self, queries: Iterable[Input] | AsyncIterable[Input]
    ) -> AsyncGenerator[Result, None]:
        """Answer many queries, in order. One that fails gives a Result with an `error`."""
        if isinstance(queries, str):
            raise InputError("stream() takes many queries; for one, use substitute()")
        return self._stream(queries)

    async def _stream(
        self, queries: Iterable[Input] | AsyncIterable[Input]
    ) -> AsyncGenerator[Result, None]:
        answerer = self._open()

        async def answer(given: list[Input]) -> list[Result]:
            batch = [checked_query(each, {}) for each in given]
            return [
                Result(id=query.id, error=str(each)) if isinstance(each, SwatkitError) else each
                for query, each in zip(batch, await answerer.queries(batch, False), strict=True)
            ]

        results = in_order(in_batches(queries, BATCH), answer, answerer.pipeline.lifetime)
        async with aclosing(results):
            async for result in results:
                yield result

    async def gloss(self, text: str, to: str | None = None, top: int | None = None) -> list[Result]:
        """Return a result for each word or phrase of a passage, in order, but for names.

        Brackets in it are just text. Raises InputError if it is empty or too long for a list.
        """
        check_text(text)
        return [result async for result in self.gloss_stream(text, to, top)]

    async def gloss_stream(
        self, text: Text, to: str | None = None, top: int | None = None
    ) -> AsyncGenerator[Result, None]:
        """Like `gloss`, in flat memory, for a text of any length.

        It may come in pieces, cut anywhere, such as an open file's lines. Offsets run through all.
        """
        answerer = self._open()
        pipeline, asked = answerer.pipeline, checked_query("", {"to": to, "top": top})
        if isinstance(asked, Unreadable):
            raise InputError(asked.error)
        pipeline.checked_language(to or self.config.to)
        language = pipeline.checked_source(None)
        splitter = Splitter(pipeline.grammars[language], language)

        async def batches() -> AsyncGenerator[list[Unit], None]:
            async for piece, is_last in _pieces(text):
                batch: list[Unit] = []
                for units in await pipeline.threads.run(
                    partial(answerer.units, splitter, piece, is_last)
                ):
                    if batch and len(batch) + len(units) > BATCH:
                        yield batch
                        batch = []
                    batch += units
                yield batch

        results = in_order(batches(), partial(answerer.gloss, asked), pipeline.lifetime)
        async with aclosing(results):
            async for result in results:
                yield result

    def _open(self) -> Answerer:
        if self._answerer is None:
            raise SwatkitError(
                "the Engine is not open: use `async with swatkit.Engine() as engine`"
            )
        return self._answerer


async def _pieces(text: Text) -> AsyncGenerator[tuple[str, bool], None]:
    """Pieces of one size, however the text came, each with whether it is the last."""
    held = ""
    async for parts in in_batches([text] if isinstance(text, str) else text, 1):
        held += "".join(parts)
        whole = len(held) - len(held) % PIECE
        for start in range(0, whole, PIECE):
            yield held[start : start + PIECE], False
        held = held[whole:]
    yield held, True
