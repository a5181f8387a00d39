"""The routes."""

from collections.abc import Awaitable, Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypeVar

import anyio
import msgspec
from aiohttp import web

from swatkit.errors import ConfigError, InputError, PluginError, SwatkitError
from swatkit.formats.readers import query_from_json
from swatkit.model.results import Result
from swatkit.runtime.config import language_code
from swatkit.server import schemas
from swatkit.server.engines import Engines
from swatkit.server.guards import Guard, Refusal
from swatkit.server.load import PATIENCE, Load

T = TypeVar("T")
Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]
PAGE = Path(__file__).with_name("page")
FILES = {"/": "index.html", "/page.css": "page.css", "/page.js": "page.js"}
TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
SMALL_BODY = 2**16  # bytes, for which there is always room
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}
CROSS_ORIGIN = {"Access-Control-Allow-Headers": "Authorization, Content-Type", "Vary": "Origin"}


def application(engines: Engines, guard: Guard, load: Load) -> web.Application:
    """Return the API and the page as an aiohttp application."""
    api = _Api(engines, guard, load)
    app = web.Application(middlewares=[api.guarded], client_max_size=schemas.LARGEST_BODY)
    app.router.add_post("/v1/substitute", api.substitute)
    app.router.add_post("/v1/batch", api.batch)
    app.router.add_post("/v1/passage", api.passage)
    app.router.add_get("/v1/systems", api.systems)
    fixed = {
        path: ((PAGE / name).read_bytes(), TYPES[Path(name).suffix]) for path, name in FILES.items()
    }
    fixed["/openapi.json"] = msgspec.json.encode(schemas.openapi()), "application/json"
    fixed["/health"] = b'{"status":"ok"}', "application/json"

    async def send_fixed(request: web.Request) -> web.Response:
        body, kind = fixed[request.path]
        return web.Response(body=body, content_type=kind, charset="utf-8", headers=HEADERS)

    for path in fixed:
        app.router.add_get(path, send_fixed)
    return app


class _Api:
    def __init__(self, engines: Engines, guard: Guard, load: Load) -> None:
        self._engines, self._guard, self._load = engines, guard, load

    @web.middleware
    async def guarded(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            with self._load.handling(request):
                response = await self._admitted(request, handler)
        except Refusal as refusal:
            response = _json({"error": str(refusal)}, refusal.status)
            response.headers.update(refusal.headers)
            if refusal.headers.get("Connection") == "close":
                response.force_close()
        except web.HTTPException as error:
            response = _json({"error": error.text}, error.status)
            response.headers.update({k: v for k, v in error.headers.items() if k == "Allow"})
        except SwatkitError as error:
            response = _json({"error": str(error)}, _status(error))
        if (origin := request.headers.get("Origin", "")).lower() in self._guard.origins:
            response.headers.update({"Access-Control-Allow-Origin": origin, **CROSS_ORIGIN})
        return response

    async def _admitted(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        self._guard.check_sender(request)
        if self._load.is_closing:
            raise Refusal(503, "the server is shutting down", Connection="close")
        if request.method == "OPTIONS":
            return web.Response(status=204)
        if request.path.startswith("/v1/"):
            self._guard.check_token(request)
        return await handler(request)

    async def substitute(self, request: web.Request) -> web.Response:
        record = await self._body(request, dict[str, Any])
        choices = _checked(record, schemas.Choices)
        engine = await self._engines.named(choices.system)
        query = query_from_json(record)
        try:
            with self._load.taking("queries"):
                result = await engine.substitute(query)
        except SwatkitError as error:
            return _json({"id": query.id, "error": str(error)}, _status(error))
        return _json(result.to_dict(choices.explain))

    async def batch(self, request: web.Request) -> web.Response:
        batch = await self._body(request, schemas.Batch)
        _check_size(len(batch.queries), schemas.LARGEST_BATCH, "queries")
        engine = await self._engines.named(batch.system)
        shared = {"to": batch.to, "top": batch.top}
        queries = (
            query_from_json(shared | (each if isinstance(each, dict) else {"text": each}))
            for each in batch.queries
        )
        with self._load.taking("long jobs"):
            return _results([result async for result in engine.stream(queries)], batch.explain)

    async def passage(self, request: web.Request) -> web.Response:
        asked = await self._body(request, schemas.Gloss)
        _check_size(len(asked.text), schemas.LONGEST_PASSAGE, "characters")
        engine = await self._engines.named(asked.system)
        with self._load.taking("long jobs"):
            return _results(await engine.gloss(asked.text, asked.to, asked.top), asked.explain)

    async def systems(self, _: web.Request) -> web.Response:
        engine = await self._engines.named(None)
        to = language_code(engine.config.to)
        return _json(schemas.Offer(self._engines.names, engine.languages or [to], to))

    async def _body(self, request: web.Request, shape: type[T]) -> T:
        _check_size(request.content_length or 0, schemas.LARGEST_BODY, "bytes")
        body = bytearray()
        try:
            with anyio.fail_after(PATIENCE), ExitStack() as held:
                async for chunk in request.content.iter_any():
                    body += chunk
                    _check_size(len(body), schemas.LARGEST_BODY, "bytes or more in size")
                    if len(body) > SMALL_BODY:
                        held.enter_context(self._load.taking("bytes", len(chunk)))
            return msgspec.json.decode(body.decode("utf-8-sig"), type=shape)
        except TimeoutError:
            late = f"the body did not arrive within {PATIENCE} s"
            raise Refusal(408, late, Connection="close") from None
        except (
            msgspec.DecodeError,
            UnicodeError,
            RecursionError,
            web.RequestPayloadError,
        ) as error:
            raise InputError(f"the body cannot be read: {error}") from None


def _checked(record: dict[str, Any], shape: type[T]) -> T:
    try:
        return msgspec.convert(record, shape)
    except msgspec.ValidationError as error:
        raise InputError(str(error)) from None


def _check_size(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise Refusal(413, f"the request has {size:,} {unit}; the limit is {limit:,}")


def _status(error: SwatkitError) -> int:
    is_callers = isinstance(error, InputError | ConfigError) and not isinstance(error, PluginError)
    return 400 if is_callers else 500


def _results(results: Iterable[Result], explain: bool) -> web.Response:
    return _json({"results": [result.to_dict(explain) for result in results]})


def _json(content: object, status: int = 200) -> web.Response:
    body = msgspec.json.encode(content)
    return web.Response(body=body, status=status, content_type="application/json")
