"""Components and services whose every answer a test can work out by hand."""

from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

from swatkit.extension.hooks import Register, hookimpl
from swatkit.kinds import KINDS
from swatkit.model.values import Gap, Match

# What a request is looked up by, and what is answered when it is not there.
KEYS: dict[str, tuple[Callable[[Any], str], Any]] = {
    "dictionaries": (lambda word: word.text, ()),
    "thesauri": (lambda word: word.text, ()),
    "stemmers": (lambda word: word.text, ()),
    "lemmatisers": (lambda word: word.text, ()),
    "translators": (lambda message: message.text, None),
    "aligners": (lambda bitext: bitext.translation, None),
    "rankers": (lambda choice: choice.reading.lemma, {}),
}


def plugin(**kinds: Mapping[str, Callable[..., Any] | str]) -> object:
    """A plugin for `Engine(plugins=...)`, such as plugin(dictionaries={"mine": Mine})."""

    def hook(factories: Mapping[str, Callable[..., Any] | str]) -> Callable[..., None]:
        def register_all(self: object, register: Register) -> None:
            for name, factory in factories.items():
                register(name, factory)

        return hookimpl(register_all)

    return type("Fake", (), {f"register_{kind}": hook(each) for kind, each in kinds.items()})()


def fake(kind: str, answers: Mapping[str, Any]) -> type:
    """A component that answers from a table. An exception in the table is raised.

    The keys are words or, for translators, sentences; for aligners, translations; for rankers,
    the target's lemma.
    """
    key, missing = KEYS[kind]

    async def answer(self: object, request: Any) -> Any:
        if isinstance(found := answers.get(key(request), missing), Exception):
            raise found
        return found

    return type("Fake", (), {KINDS[kind].method: answer})


def fake_counts(counts: Mapping[str, int]) -> type:
    """N-gram counts from a table such as {"the big house": 3}."""

    class Counts:
        async def count(self, gap: Gap) -> list[Match]:
            return [
                Match(filler, ngram, counts[" ".join(ngram)])
                for filler in gap.fillers
                for ngram in gap.ngrams(filler)
                if " ".join(ngram) in counts
            ]

    return Counts


@dataclass
class Service:
    """A fake service's address, and the requests that it has received."""

    url: str = ""
    requests: list[dict[str, Any]] = field(default_factory=list)  # each one's parameters


@asynccontextmanager
async def fake_service(reply: Callable[[dict[str, Any]], Any]) -> AsyncIterator[Service]:
    """A JSON service on loopback. `reply` gets the query's parameters and the body's fields."""
    from aiohttp import test_utils, web

    service = Service()

    async def handle(request: web.BaseRequest) -> web.Response:
        is_json = request.content_type == "application/json"
        body = await (request.json() if is_json else request.post())
        fields = body if isinstance(body, Mapping) else {"body": body}
        service.requests.append(parameters := {**request.query, **fields})
        return web.json_response(reply(parameters))

    async with test_utils.RawTestServer(handle) as server:
        service.url = str(server.make_url("/")).rstrip("/")
        yield service
