"""Apertium's HTTP server."""

import msgspec

from swatkit import Http, LanguageError, Message, Rejection, TemporaryError
from swatkit_apertium.marks import WEIGHT, pair_of, sendable, unmarked


class Data(msgspec.Struct, rename="camel"):
    """The part of a reply that holds the translation."""

    translated_text: str


class Reply(msgspec.Struct, rename="camel"):
    """APy's reply to /translate."""

    response_data: Data


class Apy:
    """An Apertium APy server."""

    weight = WEIGHT

    def __init__(self, http: Http, url: str = "http://127.0.0.1:2737") -> None:
        self._http, self._url = http, url.rstrip("/") + "/translate"

    async def translate(self, message: Message) -> str | None:
        """The server's translation, without Apertium's marks."""
        form = {
            "q": sendable(message.text),
            "langpair": "|".join(pair_of(message)),
            "format": "txt",
        }
        reply = await self._http.post(self._url, data=form, reply=Reply, rules=_rules)
        if not reply.response_data.translated_text.strip():
            raise TemporaryError("its translation is empty")
        return unmarked(reply.response_data.translated_text)


def _rules(rejection: Rejection) -> LanguageError | None:
    if rejection.status == 400:
        return LanguageError(f"it lacks the language pair ({rejection.summary})")
    return None
