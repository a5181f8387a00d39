"""Azure Translator 3.0, the last version that has the dictionary."""

import re
from collections.abc import Sequence
from typing import Any, TypeVar

import msgspec

from swatkit import (
    ComponentError,
    Entry,
    Http,
    LanguageError,
    Limits,
    Message,
    RefusedError,
    Rejection,
    Span,
    TemporaryError,
    Translation,
    Word,
)

T = TypeVar("T")
ASTRAL = re.compile("[\U00010000-\U0010ffff]")
LINK = re.compile(r"(\d+):(\d+)-(\d+):(\d+)")
POS_TAGS = {"n": ("NOUN",), "v": ("VERB", "MODAL"), "a": ("ADJ",), "r": ("ADV",)}
LONGEST_WORD = 100
REGIONAL = {("pt", "PT"): "pt-pt", ("fr", "CA"): "fr-ca"}
BAD_LANGUAGE = re.compile(rb"\b4000(?:03|19|23|35|36|75)\b")
# The free tier's allowance slides over a minute, which seven waits of this length outlast.
ALLOWANCE_WAIT = 10.0  # seconds


class Projection(msgspec.Struct):
    """An alignment: links from ranges of the source's characters to the translation's."""

    proj: str = ""


class Text(msgspec.Struct):
    """A translation and its alignment."""

    text: str
    alignment: Projection = msgspec.field(default_factory=Projection)


class Translated(msgspec.Struct):
    """What /translate gives for one text."""

    translations: tuple[Text]


class Meaning(msgspec.Struct, rename="camel"):
    """One of a word's translations in the dictionary."""

    display_target: str
    pos_tag: str = "OTHER"
    confidence: float = 1.0


class LookedUp(msgspec.Struct):
    """What /dictionary/lookup gives for one word."""

    translations: list[Meaning]


class Azure:
    """What the translator and the dictionary share: the address, the key and the request."""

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

    limits = Limits(batch_size=100, batch_bytes=10_000)  # a third of a free minute

    async def translate_batch(self, messages: Sequence[Message]) -> list[Translation]:
        """Each message's translation, with the span that its target is aligned to."""
        # Azure does not say whether it counts UTF-16 units. Without emoji, both counts agree.
        texts = [ASTRAL.sub(" ", message.text) for message in messages]
        first = messages[0]
        to = REGIONAL.get((first.to, first.region or ""), first.to)
        replies = await self._post(
            "/translate", texts, first, list[Translated], to=to, includeAlignment="true"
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
        """Each word's translations in its part of speech, weighted by Azure's confidence."""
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
    if rejection.status == 429:
        return TemporaryError(str(rejection.usual_error()), rejection.retry_after or ALLOWANCE_WAIT)
    if rejection.status == 400 and BAD_LANGUAGE.search(rejection.body):
        return LanguageError(f"it lacks the language pair ({rejection.summary})")
    return None
