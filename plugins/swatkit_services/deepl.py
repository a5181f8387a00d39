"""DeepL, API v2."""

from collections.abc import Sequence

import msgspec

from swatkit import ComponentError, Http, Limits, Message, RefusedError, Rejection, Translation
from swatkit_services.tags import tagged, untagged

VARIANTS = {"en": "EN-US", "pt": "PT-PT"}


class Text(msgspec.Struct):
    text: str


class Reply(msgspec.Struct):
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
        first = messages[0]
        body = {
            "text": list(map(tagged, messages)),
            "source_lang": first.language.upper(),
            "target_lang": VARIANTS.get(first.to, first.to.upper()),
            "split_sentences": "0",
            "tag_handling": "xml",
            "tag_handling_version": "v1",
            "non_splitting_tags": ["b"],
        }
        reply = await self._http.post(
            self._url, json=body, headers=self._headers, reply=Reply, rules=_rules
        )
        return [untagged(translation.text) for translation in reply.translations]


def _rules(rejection: Rejection) -> ComponentError | None:
    if rejection.status == 456:
        return RefusedError(f"the quota is spent ({rejection.summary})")
    return None
