"""Apertium on this machine: one pipeline for each direction, kept running between batches."""

import os
import re
import shutil
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import anyio
from anyio.abc import Process
from anyio.streams.buffered import BufferedByteReceiveStream

from swatkit import ComponentError, ConfigError, Limits, Message
from swatkit_apertium.marks import WEIGHT, pair_of, unmarked

INSTALL = "sudo apt install apertium apertium-eng-spa"
RESERVED = re.compile(r"[\[\]{}\\^$/@<>]")
ESCAPED = re.compile(r"\\(.)")
# The full stop keeps one text's grammar from running into the next; NUL flushes the pipeline.
END = " .[]\0"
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

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        for pair in list(self._pipelines):
            await self._stop(pair)

    async def translate_batch(self, messages: Sequence[Message]) -> Sequence[str | None]:
        pair = "-".join(pair_of(messages[0]))
        if not (self._modes / f"{pair}.mode").is_file():
            if messages[0].to == "en":
                return [None] * len(messages)
            raise ComponentError(
                f"the pair {pair} is not installed: try sudo apt install apertium-{pair}"
            )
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
        stream = "".join(RESERVED.sub(r"\\\g<0>", text.replace("\0", " ")) + END for text in texts)
        replies = BufferedByteReceiveStream(process.stdout)
        outputs: list[str] = []
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(process.stdin.send, stream.encode())
            while len(outputs) < len(texts):
                reply = (await replies.receive_until(b"\0", LONGEST_REPLY)).decode()
                if reply:  # some stages flush twice
                    outputs.append(ESCAPED.sub(r"\1", reply.removesuffix("[]").removesuffix(".")))
        return outputs

    async def _stop(self, pair: str) -> None:
        if process := self._pipelines.pop(pair, None):
            with anyio.CancelScope(shield=True):
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                await process.aclose()
