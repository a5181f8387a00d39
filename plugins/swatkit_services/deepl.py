"""DeepL, API v2."""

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
    Translation,
)
from swatkit_services.tags import tagged, untagged

VARIANTS = {"en": "EN-US", "pt": "PT-PT"}  # where it wants a region, and none was given


class Text(msgspec.Struct):
    """One translation, as markup."""

    text: str


class Reply(msgspec.Struct):
    """DeepL's reply: a translation for each text."""

    translations: list[Text]


class DeepL:
    """DeepL. It marks the target in its translation."""

    # Escaping can make text five times as long, and a request may be 128 KiB.
    limits = Limits(batch_size=50, batch_bytes=24_000)

    def __init__(self, http: Http, url: str | None = None, key_env: str = "DEEPL_API_KEY") -> None:
        key = http.key(key_env)
        url = url or f"https://api{'-free' if key.endswith(':fx') else ''}.deepl.com"
        self._http, self._url = http, url.rstrip("/") + "/v2/translate"
        self._headers = {"Authorization": f"DeepL-Auth-Key {key}"}

    async def translate_batch(self, messages: Sequence[Message]) -> list[Translation]:
        """Each message's translation, with the target's span if its tag came through."""
        first = messages[0]
        body = {
            "text": list(map(tagged, messages)),
            "source_lang": first.language.upper(),
            "target_lang": _target(first),
            "split_sentences": "0",
            "tag_handling": "xml",
            "tag_handling_version": "v2",
        }
        reply = await self._http.post(
            self._url, json=body, headers=self._headers, reply=Reply, rules=_rules
        )
        return [untagged(translation.text) for translation in reply.translations]


def _target(message: Message) -> str:
    if message.to == "pt" and message.region == "BR":
        return "PT-BR"
    if message.to == "es" and message.region not in (None, "ES"):
        return "ES-419"
    return VARIANTS.get(message.to, message.to.upper())


def _rules(rejection: Rejection) -> ComponentError | None:
    if rejection.status == 400 and b"_lang" in rejection.body:
        return LanguageError(f"it lacks the language pair ({rejection.summary})")
    if rejection.status == 456:
        return RefusedError(f"the quota is spent ({rejection.summary})")
    return None
