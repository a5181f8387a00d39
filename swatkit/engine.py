"""The engine: open it once, then ask it one query or a stream of them."""

import asyncio
import os
from collections.abc import AsyncGenerator, AsyncIterable, Iterable
from contextlib import aclosing
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING, Any, Self

import anyio
import msgspec
from msgspec.structs import replace

from swatkit.config import Config, Table, language_code, load_config
from swatkit.english import content_words
from swatkit.errors import ConfigError, InputError, PluginError, SwatkitError, describe
from swatkit.job import Job
from swatkit.query import Query, Unreadable, check_text, locate, part_of_speech
from swatkit.remote.network import Network
from swatkit.results import Result
from swatkit.runtime.ordering import Tasks, in_order
from swatkit.runtime.workshop import Workshop, open_workshop
from swatkit.values import Analysis, SharedSentence

if TYPE_CHECKING:
    import aiohttp

Input = Query | Unreadable | str | Table
Sentences = dict[str, SharedSentence] | None


class Engine:
    """An async context manager.

    `config` is a TOML file or a mapping of the same shape; without it, the user's own config
    file is read. The components of any `plugins` are used without further config. Remote
    components use the host's aiohttp `session` if one is lent, and leave it open.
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
            loaded, system=system or loaded.system, to=language_code(to or loaded.to)
        )
        self._plugins, self._top, self._offline = list(plugins), top, offline
        self._session = session
        self._workshop: Workshop | None = None
        self._host: asyncio.Task[None] | None = None
        self._tasks = Tasks(self._open)

    async def __aenter__(self) -> Self:
        if self._host:
            raise SwatkitError("this Engine is already open")
        opened = asyncio.get_running_loop().create_future()
        self._scope, self._closing = anyio.CancelScope(), asyncio.Event()
        # In a task of its own, so that any task may close the engine, and errors in the
        # caller's block reach the caller unwrapped.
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
        host, self._host, self._workshop = self._host, None, None
        if host is None:
            return
        for task in self._tasks.running:
            task.cancel()
        self._closing.set()
        with anyio.CancelScope(shield=True):
            await asyncio.wait([host, *self._tasks.running])
        if not self._scope.cancel_called:
            host.result()

    async def _serve(self, opened: asyncio.Future[None]) -> None:
        with self._scope:
            network = Network(self._offline, self.config.cache_megabytes, self._session)
            network.is_forbidden = self.local_only
            async with open_workshop(self.config, self._plugins, network) as workshop:
                self._workshop = workshop if self._host else None
                opened.set_result(None)
                await self._closing.wait()

    @property
    def problems(self) -> list[str]:
        """Installed plugins that are broken. The others work all the same."""
        return self._open().problems

    @property
    def components(self) -> dict[str, str]:
        """The components in use, such as "dictionaries.lexicon", each with its `version`."""
        return {
            handle.plan.label: str(getattr(handle.component, "version", handle.plan.plugin))
            for handles in self._open().handles.values()
            for handle in handles
        }

    @property
    def languages(self) -> list[str] | None:
        """What `to` may be; None if a component does not say what it supports."""
        return self._open().languages

    @property
    def provenance(self) -> dict[str, str]:
        """All that its answers depend on, besides the queries and the components' options."""
        system = f"{self.config.system}@{getattr(self._open().system, 'version', '')}".rstrip("@")
        return {
            "swatkit": version("swatkit"),
            "system": system,
            "to": self.config.to,
            **self.components,
        }

    async def substitute(self, query: Input, **fields: Any) -> Result:
        """Answer one query. `fields` are those of a Query, such as `target` or `pos`.

        Raises InputError for a query without a clear target.
        """
        self._open()
        answering = self._tasks.spawn(self._answer(_as_query(query, fields)))
        try:
            return await answering
        except asyncio.CancelledError:
            caller = asyncio.current_task()
            if self._workshop is None and caller and not caller.cancelling():
                raise SwatkitError("the Engine was closed before it could answer") from None
            raise

    def stream(
        self, queries: Iterable[Input] | AsyncIterable[Input]
    ) -> AsyncGenerator[Result, None]:
        """Answer many queries, in order. One that fails gives a Result with an `error`."""
        if isinstance(queries, str):
            raise InputError("stream() takes many queries; for one, use substitute()")
        return in_order(queries, self._settle, self._tasks)

    async def gloss(self, text: str, to: str | None = None, top: int | None = None) -> list[Result]:
        """A result for each content word of a passage, in order. Brackets in it are just text."""
        check_text(text)
        asked = _as_query(text, {"to": to and self._open().checked_language(to), "top": top})
        sentences: dict[str, SharedSentence] = {}
        queries = (replace(asked, start=start, end=end) for start, end in content_words(text))
        settle = partial(self._settle, sentences=sentences)
        async with aclosing(in_order(queries, settle, self._tasks)) as results:
            return [result async for result in results]

    async def _settle(self, given: Input, sentences: Sentences = None) -> Result:
        try:
            return await self._answer(_as_query(given, {}), sentences)
        except SwatkitError as error:
            its_id = given.get("id") if isinstance(given, dict) else getattr(given, "id", None)
            return Result(id=its_id, error=str(error))

    async def _answer(self, query: Query, sentences: Sentences = None) -> Result:
        workshop, target = self._open(), locate(query)
        lemma = (query.lemma or "").replace("_", " ").strip() or None
        hints = Analysis(target.passage, lemma, part_of_speech(query.pos))
        if sentences is not None:
            if target.passage.text not in sentences:  # targets come in order: keep only the last
                sentences.clear()
            shared = sentences.setdefault(target.passage.text, SharedSentence())
            hints = replace(hints, extras={"sentence": shared})
        to = workshop.checked_language(query.to) if query.to else self.config.to
        job = Job(hints, to, query.top or self._top, workshop.handles)
        try:
            answer = await workshop.system.answer(job)
            lemmas = tuple(substitute.lemma for substitute in answer.substitutes)
        except Exception as error:
            raise PluginError(f"systems.{self.config.system}: {describe(error)}") from error
        substitutes = await job.inflected(answer.substitutes[: job.top], answer.reading)
        return Result(
            id=query.id,
            target=target.text,
            start=target.start,
            end=target.end,
            lemma=lemma or answer.reading.lemma,
            pos=hints.pos or answer.reading.pos,
            substitutes=substitutes,
            best=lemmas[:1] if answer.best is None else answer.best,
            oot=lemmas[:10] if answer.oot is None else answer.oot,
            passage=target.passage,
            alignments=answer.alignments,
            note=answer.note,
            workings=answer.workings if self.keeps_workings else None,
            failures=tuple(job.failures[label] for label in sorted(job.failures)),
        )

    def _open(self) -> Workshop:
        if self._workshop is None:
            raise SwatkitError(
                "the Engine is not open: use `async with swatkit.Engine() as engine`"
            )
        return self._workshop


def _as_query(given: Input, fields: Table) -> Query:
    if isinstance(given, Unreadable):
        raise InputError(given.error)
    if isinstance(given, str):
        given = Query(given)
    if not isinstance(given, Query | dict):
        raise InputError(f"a query is text, a Query or a dict, not {type(given).__name__}")
    for name in fields.keys() - Query.__struct_fields__:
        raise InputError(f"a query has no field {name!r}")
    try:
        known = msgspec.structs.asdict(given) if isinstance(given, Query) else given
        return msgspec.convert({**known, **fields}, Query, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(str(error)) from None
