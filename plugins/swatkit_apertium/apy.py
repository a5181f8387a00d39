"""Apertium's HTTP server."""

import msgspec

from swatkit import ComponentError, Http, Message, RefusedError, Rejection, TemporaryError
from swatkit_apertium.marks import WEIGHT, pair_of, unmarked


class Data(msgspec.Struct, rename="camel"):
    translated_text: str


class Reply(msgspec.Struct, rename="camel"):
    response_data: Data


class NoSuchPair(RefusedError):
    pass


class Apy:
    """An Apertium APy server."""

    weight = WEIGHT

    def __init__(self, http: Http, url: str = "http://127.0.0.1:2737") -> None:
        self._http, self._url = http, url.rstrip("/") + "/translate"

    async def translate(self, message: Message) -> str | None:
        form = {"q": message.text, "langpair": "|".join(pair_of(message)), "format": "txt"}
        try:
            reply = await self._http.post(self._url, data=form, reply=Reply, rules=_rules)
        except NoSuchPair:
            if message.to == "en":
                return None
            raise
        if not reply.response_data.translated_text.strip():
            raise TemporaryError("its translation is empty")
        return unmarked(reply.response_data.translated_text)


def _rules(rejection: Rejection) -> ComponentError | None:
    if rejection.status == 400:
        return NoSuchPair(f"it lacks the language pair ({rejection.summary})")
    return None
