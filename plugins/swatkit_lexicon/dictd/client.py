"""The DICT protocol: one connection for each batch, with its commands pipelined."""

import re
from collections.abc import Sequence

import anyio
from anyio.streams.buffered import BufferedByteReceiveStream

from swatkit import ComponentError, ConfigError, Limits, RefusedError, TemporaryError, Word
from swatkit_lexicon.dictd import freedict

LONGEST_LINE = 6144  # bytes, as in the RFC
LARGEST_REPLY = 2**20  # for each word
# No headword has these, and dictd does not honour the RFC's escapes for them.
SENDABLE = re.compile(r'[^\x00-\x1f\x7f"\\]{1,200}')


class Dictd:
    """A FreeDict dictionary on a DICT server."""

    limits = Limits(batch_size=32, concurrency=2, remote=True)

    def __init__(
        self,
        host: str = "127.0.0.1",
        port: int = 2628,
        database: str = "fd-eng-spa",
        reverse_database: str | None = None,
        to: str = "es",
    ) -> None:
        self.languages = [to]
        self._address = host, port
        self._databases = {("en", to): database, (to, "en"): reverse_database}
        for name in filter(None, self._databases.values()):
            if not re.fullmatch(r"[\w.*!-]+", name):
                raise ConfigError(f"{name!r} cannot be the name of a database")

    async def lookup_batch(self, words: Sequence[Word]) -> list[list[str]]:
        """Each word's translations, from the articles that fit its part of speech."""
        database = self._databases.get((words[0].language, words[0].to))
        asked = list(dict.fromkeys(word.text for word in words if SENDABLE.fullmatch(word.text)))
        found = (
            dict(zip(asked, await self._define(database, asked), strict=True)) if database else {}
        )
        return [
            [
                translation
                for article in filter(None, map(freedict.parse, found.get(word.text, ())))
                if not (article.pos and word.pos) or article.pos == word.pos
                for translations, _ in article.meanings
                for translation in translations
            ]
            for word in words
        ]

    async def _define(self, database: str, words: list[str]) -> list[list[str]]:
        commands = "".join(f'DEFINE {database} "{word}"\r\n' for word in words) + "QUIT\r\n"
        try:
            async with await anyio.connect_tcp(*self._address) as connection:
                replies = _Replies(BufferedByteReceiveStream(connection))
                await replies.status(220)
                await connection.send(commands.encode())
                return [await replies.definitions() for _ in words]
        except (OSError, anyio.IncompleteRead, anyio.BrokenResourceError):
            raise TemporaryError(
                "no connection to {}:{}, or it dropped".format(*self._address)
            ) from None


class _Replies:
    def __init__(self, stream: BufferedByteReceiveStream) -> None:
        self._stream = stream
        self._room = LARGEST_REPLY

    async def definitions(self) -> list[str]:
        self._room = LARGEST_REPLY
        texts: list[str] = []
        if await self.status(150, 552) == 552:  # no match
            return texts
        while await self.status(151, 250) == 151:
            lines = []
            while (line := await self._line()) != ".":
                lines.append(line[1:] if line.startswith("..") else line)
            texts.append("\n".join(lines))
        return texts

    async def status(self, *expected: int) -> int:
        line = await self._line()
        code = int(line[:3]) if line[:3].isdecimal() else 0
        if code in expected:
            return code
        if code in (420, 421):
            raise TemporaryError(f"the server is busy: {line[:100]}")
        if code in (0, 530, 550):
            raise RefusedError(f"the server refused: {line[:100]}")
        raise ComponentError(f"the server answered: {line[:100]}")

    async def _line(self) -> str:
        try:
            line = await self._stream.receive_until(b"\r\n", LONGEST_LINE)
        except anyio.DelimiterNotFound:
            raise ComponentError(f"a line of its reply is over {LONGEST_LINE} bytes") from None
        self._room -= len(line) + 2
        if self._room < 0:
            raise ComponentError(f"its reply is over {LARGEST_REPLY >> 20} MB")
        return line.decode(errors="replace")
