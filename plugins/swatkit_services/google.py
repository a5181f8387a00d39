"""Google Cloud Translation, v2."""

from collections.abc import Sequence

import msgspec

from swatkit import (
    ComponentError,
    Http,
    LanguageError,
    Limits,
    Message,
    RefusedError,
    Rejection,
    TemporaryError,
    Translation,
)
from swatkit_services.tags import tagged, untagged

PER_MINUTE_WAIT = 10.0  # seconds


class Text(msgspec.Struct, rename="camel"):
    """One translation, as markup."""

    translated_text: str


class Data(msgspec.Struct):
    """The part of a reply that holds a translation for each text."""

    translations: list[Text]


class Reply(msgspec.Struct):
    """Google's reply to a request for translations."""

    data: Data


class Google:
    """Google Cloud Translation. It marks the target in its translation."""

    limits = Limits(batch_size=128, batch_bytes=5000)

    def __init__(
        self,
        http: Http,
        url: str = "https://translation.googleapis.com",
        key_env: str = "GOOGLE_API_KEY",
    ) -> None:
        self._http, self._url = http, url.rstrip("/") + "/language/translate/v2"
        self._headers = {"X-Goog-Api-Key": http.key(key_env)}

    async def translate_batch(self, messages: Sequence[Message]) -> list[Translation]:
        """Each message's translation, with the target's span if its tag came through."""
        first = messages[0]
        body = {
            "q": list(map(tagged, messages)),
            "source": first.language,
            "target": "pt-PT" if (first.to, first.region) == ("pt", "PT") else first.to,
            "format": "html",
        }
        reply = await self._http.post(
            self._url, json=body, headers=self._headers, reply=Reply, rules=_rules
        )
        return [untagged(translation.translated_text) for translation in reply.data.translations]


def _rules(rejection: Rejection) -> ComponentError | None:
    """Both quotas answer 403; only the body tells the minute's from the day's."""
    said = rejection.body.lower().replace(b" ", b"")
    if rejection.status == 403 and b"ratelimitexceeded" in said:
        wait = rejection.retry_after or PER_MINUTE_WAIT
        return TemporaryError(f"rate limit reached ({rejection.summary})", wait)
    if rejection.status == 403 and b"dailylimitexceeded" in said:
        return RefusedError(f"the daily quota is spent ({rejection.summary})")
    if rejection.status == 400 and (b"keyinvalid" in said or b"apikey" in said):
        return RefusedError(f"the key was refused ({rejection.summary})")
    if rejection.status == 400 and b"badlanguagepair" in said:
        return LanguageError(f"it lacks the language pair ({rejection.summary})")
    return None
