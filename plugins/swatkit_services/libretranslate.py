"""LibreTranslate."""

from collections.abc import Sequence

import msgspec

from swatkit import ComponentError, Http, LanguageError, Limits, Message, Rejection, TemporaryError

FIRST_WAIT, LONGEST_WAIT = 2.0, 60.0  # seconds after a 429, each of which counts towards a ban


class Reply(msgspec.Struct, rename="camel"):
    """The server's reply: a translation for each text."""

    translated_text: list[str]


class BadRequest(ComponentError):
    """The server answered 400, for which the key, the language or the text may be at fault."""

    pass


class LibreTranslate:
    """A LibreTranslate server."""

    limits = Limits(batch_size=16, timeout=60)

    def __init__(
        self,
        http: Http,
        url: str = "http://127.0.0.1:5000",
        key_env: str = "LIBRETRANSLATE_API_KEY",
    ) -> None:
        self._http, self._url = http, url.rstrip("/").removesuffix("/translate") + "/translate"
        key = http.key(key_env, required=False)
        self._key = {"api_key": key} if key else {}
        self._wait = FIRST_WAIT

    async def translate_batch(self, messages: Sequence[Message]) -> list[str]:
        """Each message's translation, as plain text."""
        first = messages[0]
        try:
            return await self._send([message.text for message in messages], first)
        except BadRequest as error:
            # A missing key, a missing language and a long text are all 400, in the server's own
            # language. If one short word fails as well, the text was not at fault.
            try:
                await self._send(["no"], first)
            except BadRequest:
                raise LanguageError(f"it needs a key, or lacks the language ({error})") from None
            raise

    async def _send(self, texts: list[str], like: Message) -> list[str]:
        body = {"q": texts, "source": like.language, "target": like.to, "format": "text"}
        reply = await self._http.post(
            self._url, json=body | self._key, reply=Reply, rules=self._rules
        )
        self._wait = FIRST_WAIT
        return reply.translated_text

    def _rules(self, rejection: Rejection) -> ComponentError | None:
        if rejection.status == 429:
            wait, self._wait = self._wait, min(2 * self._wait, LONGEST_WAIT)
            return TemporaryError(str(rejection.usual_error()), rejection.retry_after or wait)
        return BadRequest(rejection.summary) if rejection.status == 400 else None
