"""The bodies of requests, and the OpenAPI description that is made from them."""

from importlib.metadata import version
from typing import Annotated, Any

import msgspec

from swatkit.model.query import Name, Query
from swatkit.model.results import Alignment, Failure

LARGEST_BODY = 2**21  # bytes
LARGEST_BATCH = 1000
LONGEST_PASSAGE = 20_000  # characters


class Choices(msgspec.Struct, kw_only=True):
    """What any request may say, besides its queries."""

    system: Name | None = None
    explain: bool = False


class Shared(Choices, kw_only=True):
    """What holds for all the queries of a request."""

    to: Name | None = None
    top: Annotated[int, msgspec.Meta(ge=1)] | None = None


class Batch(Shared):
    """Many queries. One that cannot be answered gets an error in its place."""

    queries: list[Any]


class Gloss(Shared):
    """A passage, whose every content word is a target."""

    text: str


class Substitute(msgspec.Struct):
    """A word that fits. The last four fields come with `explain`."""

    lemma: str
    score: float
    form: str
    gender: str = ""
    meaning: str = ""
    labels: list[str] = []
    english: list[str] = []
    proposed_by: list[str] = []
    evidence: dict[str, float] = {}
    ngram: str = ""


class Answered(msgspec.Struct):
    """The result for one target. A phrase has `spans`, one for each of its words."""

    id: str | int | None
    target: str
    start: int
    end: int
    lemma: str
    pos: str | None
    substitutes: list[Substitute]
    spans: list[tuple[int, int]] = []
    note: str = ""
    failures: list[Failure] = []
    alignments: list[Alignment] = []


class Failed(msgspec.Struct):
    """Why a request or a query has no result."""

    error: str
    id: str | int | None = None


class Offer(msgspec.Struct):
    """The first system, and `to`, are the defaults."""

    systems: list[str]
    languages: list[str]
    to: str


def openapi() -> dict[str, Any]:
    """Return the OpenAPI description."""
    types = (Query, Choices, Batch, Gloss, Answered, Failed, Offer)
    references, schemas = msgspec.json.schema_components(
        types, ref_template="#/components/schemas/{name}"
    )
    query, choices, batch, gloss, answered, failed, offer = references
    listed = {"type": "array", "items": query, "maxItems": LARGEST_BATCH}
    schemas["Batch"]["properties"]["queries"] = listed
    schemas["Gloss"]["properties"]["text"]["maxLength"] = LONGEST_PASSAGE
    results = {"results": {"type": "array", "items": {"anyOf": [answered, failed]}}}
    many = {"type": "object", "properties": results, "required": ["results"]}
    refusals = {
        "400": "The request cannot be read, or has no clear target",
        "401": "The token is missing or wrong",
        "403": "The Host or Origin is not allowed",
        "408": "The body did not arrive in time",
        "413": "The body, batch or passage is too large",
        "429": "The queue is full",
        "503": "The server is shutting down",
    }

    def json_of(schema: object) -> dict[str, Any]:
        return {"content": {"application/json": {"schema": schema}}}

    def operation(summary: str, gives: object, takes: object = None) -> dict[str, Any]:
        responses = {
            code: {"description": why, **json_of(failed)} for code, why in refusals.items()
        }
        responses["200"] = {"description": summary, **json_of(gives)}
        described = {"summary": summary, "responses": responses}
        if takes is None:
            return {"get": described}
        return {"post": {**described, "requestBody": {"required": True, **json_of(takes)}}}

    return {
        "openapi": "3.1.0",
        "info": {"title": "swatkit", "version": version("swatkit")},
        "paths": {
            "/v1/substitute": operation(
                "Substitutes for one target", answered, {"allOf": [query, choices]}
            ),
            "/v1/batch": operation("A result for each query, in order", many, batch),
            "/v1/passage": operation("A result for each content word", many, gloss),
            "/v1/systems": operation("The systems and languages on offer", offer),
            "/health": operation("The server is ready", {"type": "object"}),
        },
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
        "security": [{}, {"token": []}],
    }
