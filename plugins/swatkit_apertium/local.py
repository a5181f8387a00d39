"""Apertium on this machine: one pipeline for each direction, kept running between batches."""

import os
import re
import shutil
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Self

import anyio
from anyio.abc import Process
from anyio.streams.buffered import BufferedByteReceiveStream

from swatkit import ComponentError, ConfigError, LanguageError, Limits, Message
from swatkit_apertium.marks import WEIGHT, pair_of, sendable, unmarked

INSTALL = "sudo apt install apertium apertium-eng-spa"
NOT_IN_DEBIAN = "Debian does not package it; if you have built it, name its folder as `modes`"
RESERVED = re.compile(r"[\[\]{}\\^$/@<>]")
ESCAPED = re.compile(r"\\(.)")
# The full stop keeps one text's grammar from running into the next; NUL flushes the pipeline.
# The number in brackets passes through untouched, and ties each reply to its request.
END = " .[{number}]"
# The English tagger changes for good on first meeting a word whose set of tags it was not trained
# on, such as "known". Meeting one at once keeps a translation independent of those before it.
WARM_UP = "It is known"
LONGEST_REPLY = 2**20


class Apertium:
    """Apertium, installed on this machine."""

    weight = WEIGHT
    limits = Limits(batch_size=64, concurrency=1, timeout=60)

    def __init__(self, modes: Path | None = None) -> None:
        """`modes` is the folder of .mode files, if it is not beside the program."""
        self._compiler = shutil.which("apertium-wblank-mode")
        if not self._compiler:
            raise ConfigError(f"Apertium is not installed. On Debian or Ubuntu: {INSTALL}")
        prefix = Path(self._compiler).parent.resolve().parent
        self._modes = modes or prefix / "share" / "apertium" / "modes"
        self._pipelines: dict[str, Process] = {}
        self._numbers = (f"reply {number}" for number in count())

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        for pair in list(self._pipelines):
            await self._stop(pair)

    async def translate_batch(self, messages: Sequence[Message]) -> Sequence[str | None]:
        """Each message through the pair's pipeline. A missing pair into English gives None."""
        first = messages[0]
        # Some pairs, Portuguese among them, are named by their two-letter codes.
        names = "-".join(pair_of(first)), f"{first.language}-{first.to}"
        pair = next((name for name in names if (self._modes / f"{name}.mode").is_file()), None)
        if pair is None:
            if first.to == "en":
                return [None] * len(messages)
            advice = INSTALL if first.to == "es" else NOT_IN_DEBIAN
            raise LanguageError(f"the pair {names[0]} is not in {self._modes}: {advice}")
        texts = list(dict.fromkeys(message.text for message in messages))
        try:
            outputs = dict(zip(texts, await self._through(pair, texts), strict=True))
        except BaseException as error:
            await self._stop(pair)  # it is part-way through, and would answer out of step
            if isinstance(error, Exception):
                raise ComponentError(f"the {pair} pipeline broke off") from error
            raise
        return [unmarked(outputs[message.text]) for message in messages]

    async def _through(self, pair: str, texts: list[str]) -> list[str]:
        if pair not in self._pipelines:
            # The `apertium` script holds its output back until its input ends, so go round it.
            mode = await anyio.run_process(
                [str(self._compiler), "-z", self._modes / f"{pair}.mode"]
            )
            command = ["sh", "-c", mode.stdout.decode(), "apertium", "-g"]
            with anyio.CancelScope(shield=True):
                self._pipelines[pair] = await anyio.open_process(
                    command, stderr=subprocess.DEVNULL, start_new_session=True
                )
            await self._through(pair, [WARM_UP])
        process = self._pipelines[pair]
        assert process.stdin
        assert process.stdout
        ends = [END.format(number=next(self._numbers)) for _ in texts]
        escaped = (RESERVED.sub(r"\\\g<0>", sendable(text)) for text in texts)
        stream = "".join(f"{text}{end}\0" for text, end in zip(escaped, ends, strict=True))
        replies = BufferedByteReceiveStream(process.stdout)
        outputs: list[str] = []
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(process.stdin.send, stream.encode())
            while len(outputs) < len(texts):
                reply = (await replies.receive_until(b"\0", LONGEST_REPLY)).decode()
                if reply:  # some stages flush twice
                    text, number, _ = reply.partition(ends[len(outputs)].lstrip(" ."))
                    if not number:
                        raise ComponentError("a reply is not the one that was due")
                    outputs.append(ESCAPED.sub(r"\1", text.removesuffix(".")))
        return outputs

    async def _stop(self, pair: str) -> None:
        if process := self._pipelines.pop(pair, None):
            with anyio.CancelScope(shield=True):
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                await process.aclose()
