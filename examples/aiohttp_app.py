"""An aiohttp application that lends its client session to an Engine.

python examples/aiohttp_app.py, then GET /substitutes?text=The [coach] rested.
"""

from collections.abc import AsyncIterator

import aiohttp
from aiohttp import web

import swatkit

ENGINE = web.AppKey("engine", swatkit.Engine)


async def services(app: web.Application) -> AsyncIterator[None]:
    async with aiohttp.ClientSession() as session, swatkit.Engine(session=session) as engine:
        app[ENGINE] = engine
        yield


async def substitutes(request: web.Request) -> web.Response:
    try:
        result = await request.app[ENGINE].substitute(request.query.get("text", ""))
    except swatkit.InputError as error:
        return web.json_response({"error": str(error)}, status=400)
    return web.json_response(result.to_dict())


def make_app() -> web.Application:
    app = web.Application()
    app.cleanup_ctx.append(services)
    app.router.add_get("/substitutes", substitutes)
    return app


if __name__ == "__main__":
    web.run_app(make_app(), host="127.0.0.1")
