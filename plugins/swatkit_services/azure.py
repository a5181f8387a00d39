"""Azure Translator 3.0, the last version that has the dictionary."""

import re
from collections.abc import Sequence
from typing import Any, TypeVar

import msgspec

from swatkit import (
    ComponentError,
    Entry,
    Http,
    Limits,
    Message,
    RefusedError,
    Rejection,
    Span,
    Translation,
    Word,
)

T = TypeVar("T")
ASTRAL = re.compile("[\U00010000-\U0010ffff]")
LINK = re.compile(r"(\d+):(\d+)-(\d+):(\d+)")
POS_TAGS = {"n": ("NOUN",), "v": ("VERB", "MODAL"), "a": ("ADJ",), "r": ("ADV",)}
LONGEST_WORD = 100


class Projection(msgspec.Struct):
    proj: str = ""


class Text(msgspec.Struct):
    text: str
    alignment: Projection = msgspec.field(default_factory=Projection)


class Translated(msgspec.Struct):
    translations: tuple[Text]


class Meaning(msgspec.Struct, rename="camel"):
    display_target: str
    pos_tag: str = "OTHER"
    confidence: float = 1.0


class LookedUp(msgspec.Struct):
    translations: list[Meaning]


class Azure:
    def __init__(
        self,
        http: Http,
        url: str = "https://api.cognitive.microsofttranslator.com",
        key_env: str = "AZURE_TRANSLATOR_KEY",
        region: str | None = None,
    ) -> None:
        self._http, self._url = http, url.rstrip("/")
        self._headers = {"Ocp-Apim-Subscription-Key": http.key(key_env)}
        if region:
            self._headers["Ocp-Apim-Subscription-Region"] = region

    async def _post(
        self, path: str, texts: list[str], like: Message | Word, reply: type[T], **params: Any
    ) -> T:
        return await self._http.post(
            self._url + path,
            params={"api-version": "3.0", "from": like.language, "to": like.to, **params},
            headers=self._headers,
            json=[{"Text": text} for text in texts],
            reply=reply,
            rules=_rules,
        )


class Translator(Azure):
    """Azure Translator. It aligns the target in its translation."""

    limits = Limits(batch_size=100, batch_bytes=30_000)

    async def translate_batch(self, messages: Sequence[Message]) -> list[Translation]:
        # Azure does not say whether it counts UTF-16 units. Without emoji, both counts agree.
        texts = [ASTRAL.sub(" ", message.text) for message in messages]
        replies = await self._post(
            "/translate", texts, messages[0], list[Translated], includeAlignment="true"
        )
        return [
            Translation(found.text, _projected(found, message.span))
            for message, reply in zip(messages, replies, strict=True)
            for found in reply.translations
        ]


class Dictionary(Azure):
    """Azure's dictionary lookup."""

    limits = Limits(batch_size=10)

    async def lookup_batch(self, words: Sequence[Word]) -> list[list[Entry]]:
        texts = list(dict.fromkeys(word.text for word in words if len(word.text) <= LONGEST_WORD))
        replies = (
            await self._post("/dictionary/lookup", texts, words[0], list[LookedUp]) if texts else []
        )
        found = {text: reply.translations for text, reply in zip(texts, replies, strict=True)}
        return [
            [
                Entry(meaning.display_target, max(meaning.confidence, 0.001))
                for meaning in found.get(word.text, ())
                if not word.pos or meaning.pos_tag in POS_TAGS[word.pos]
            ]
            for word in words
        ]


def _projected(found: Text, span: Span | None) -> Span | None:
    """The longest run of adjacent words that the span maps to. Azure's ends are inclusive."""
    if span is None:
        return None
    links = [tuple(map(int, link)) for link in LINK.findall(found.alignment.proj)]
    runs: list[Span] = []
    for start, last in sorted(
        {link[2:] for link in links if link[0] < span[1] and link[1] >= span[0]}
    ):
        if runs and not found.text[runs[-1][1] : start].strip():
            start = runs.pop()[0]
        runs.append((start, min(last + 1, len(found.text))))
    return max(
        (run for run in runs if run[0] < run[1]), key=lambda run: run[1] - run[0], default=None
    )


def _rules(rejection: Rejection) -> ComponentError | None:
    if rejection.status == 403 and b"403001" in rejection.body:
        return RefusedError(f"the free quota is spent ({rejection.summary})")
    return None
