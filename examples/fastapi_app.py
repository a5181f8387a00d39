"""A FastAPI application whose requests share one Engine, through its lifespan.

uvicorn --app-dir examples fastapi_app:app, then GET /substitutes?text=The [coach] rested.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from fastapi import FastAPI, HTTPException, Request

import swatkit


@asynccontextmanager
async def lifespan(_: FastAPI) -> AsyncIterator[None]:
    async with swatkit.Engine() as engine:
        app.state.engine = engine
        yield


app = FastAPI(lifespan=lifespan)


@app.get("/substitutes")
async def substitutes(request: Request, text: str, to: str = "es") -> dict[str, Any]:
    engine: swatkit.Engine = request.app.state.engine
    try:
        return (await engine.substitute(text, to=to)).to_dict()
    except (swatkit.InputError, swatkit.ConfigError) as error:
        raise HTTPException(400, str(error)) from None
