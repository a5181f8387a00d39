"""How often each way of finding the target agrees with XL-WA's word links."""

from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import swatkit
from benchmarks.workload import data_folder, heading, is_content_word, row
from swatkit import Message, Query, Span
from swatkit.text import normalise

Case = tuple[Query, str, list[Span]]  # with the translation, and the spans linked to the target
METHODS: dict[str, tuple[list[str], dict[str, Any]]] = {
    "dictionary (step 1)": (["dictionary"], {}),
    "dictionary, back-translation (steps 1 and 2)": (["dictionary", "back-translation"], {}),
    "embedding": (["aligners"], {"embedding": {}}),
}


def spans(sentence: str) -> list[Span]:
    words = sentence.split(" ")
    starts = accumulate((len(word) + 1 for word in words), initial=0)
    return [(start, start + len(word)) for start, word in zip(starts, words, strict=False)]


def cases() -> Iterator[Case]:
    lines = (data_folder() / "gold" / "xlwa-en-es-dev.tsv").read_text(encoding="utf-8").splitlines()
    for english, spanish, links in (map(normalise, line.split("\t")) for line in lines):
        pairs = [tuple(map(int, link.split("-"))) for link in links.split()]
        for at, (start, end) in enumerate(spans(english)):
            linked = [spans(spanish)[j] for i, j in pairs if i == at]
            if linked and is_content_word(english[start:end]):
                yield Query(english, start, end), spanish, linked


def main() -> None:
    all_cases = list(cases())

    class Reference:
        """The human translation. It goes one way, so step 2 reverses the dictionary."""

        async def translate(self, message: Message) -> str | None:
            found = (spanish for query, spanish, _ in all_cases if message.text in query.text)
            return next(found, None) if message.to == "es" else None

        @swatkit.hookimpl
        def register_translators(self, register: swatkit.Register) -> None:
            register("reference", Reference)

    heading([f"{len(all_cases)} content words", "Found, %", "Right when found, %", "Right, %"])
    for name, (steps, aligners) in METHODS.items():
        config = {"systems": {"swat-s": {"rounds": [steps]}}, "aligners": aligners}
        with swatkit.BlockingEngine("swat-s", config=config, plugins=[Reference()]) as engine:
            results = list(engine.stream(query for query, _, _ in all_cases))
        verdicts = [
            any(found.passage.start < end and start < found.passage.end for start, end in linked)
            for result, (_, _, linked) in zip(results, all_cases, strict=True)
            for found in result.alignments
        ]
        found_count, right = len(verdicts), sum(verdicts)
        row(
            name,
            100 * found_count / len(results),
            100 * right / found_count,
            100 * right / len(results),
        )


if __name__ == "__main__":
    main()
