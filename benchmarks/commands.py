"""The other subcommands, each from a cold start, and glossing."""

import os
import tempfile
import time
from contextlib import chdir
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

import swatkit
from benchmarks.workload import data_folder, heading, news_queries, program, row, write_queries
from swatkit.files import read_lines
from swatkit_lexicon.importing.catalogue import catalogue

SIZES = (1, 1000, 100_000)
COMMANDS = {
    "score": "score answers.oot gold",
    "evaluate, with dict": "evaluate queries.jsonl gold --system=dict --html=report.html",
    "tune": "tune queries.jsonl gold",
    "ngrams build": "ngrams build pairs.tsv -o out",
    "lexicon import, Wiktionary": "lexicon import wiktionary.txt -o out",
    "lexicon import, parallel text": "lexicon import pairs.tsv --to=es -o out",
}
MOST = {"tune": 1000}
PLAIN = ("--help", "plugins", "cache", "data list", "new-plugin mine", "data install wiktionary-es")


def write_inputs(size: int) -> None:
    """The gold is made up from the dictionary: only the time is of interest."""
    queries = [replace(query, id=at) for at, query in enumerate(news_queries(size))]
    write_queries(Path("queries.jsonl"), queries)
    with swatkit.BlockingEngine("dict", config={}) as engine:
        found = [
            (f"{r.lemma.split()[0]}.{r.pos or 'n'} {r.id}", r.oot or ["nada"])
            for r in engine.stream(queries)
        ]
    mirror = data_folder() / "mirror"
    entries = [x for f in catalogue()["wiktionary-es"].files for x in read_lines(mirror / f.sha256)]
    pairs = read_lines(data_folder() / "corpora" / "tatoeba-2018.en-es.tsv.xz")
    for name, lines in {
        "gold": (f"{key} :: {words[0]} 3;{words[-1]}s 1;\n" for key, words in found),
        "answers.oot": (f"{key} ::: {';'.join(words)}\n" for key, words in found),
        "wiktionary.txt": entries[:1] + entries[6 : 6 + size],
        "pairs.tsv": islice(pairs, 10_000, 10_000 + size),
    }.items():
        Path(name).write_text("".join(lines), encoding="utf-8")


def glossing() -> None:
    text = "\n\n".join(query.text for query in news_queries(1000))
    with swatkit.BlockingEngine(config={}) as engine:
        engine.gloss("A first word.")
        began = time.perf_counter()
        words = len(engine.gloss(text))
        print(f"\nGlossing: {words / (time.perf_counter() - began):,.0f} words a second.")


def main() -> None:
    os.environ["SWATKIT_MIRROR"] = str(data_folder() / "mirror")
    with (
        tempfile.TemporaryDirectory() as os.environ["SWATKIT_HOME"],
        chdir(os.environ["SWATKIT_HOME"]),
    ):
        cells: dict[str, list[str]] = {name: [] for name in COMMANDS}
        for size in SIZES:
            write_inputs(size)
            for name, command in COMMANDS.items():
                seconds, megabytes = (
                    program(*command.split()) if size <= MOST.get(name, size) else (0, 0)
                )
                cells[name].append(f"{seconds:.2f} s, {megabytes:.0f} MB" if seconds else "")
        heading(["Items or lines", *(f"{size:,}" for size in SIZES)])
        for name, own in cells.items():
            row(name, *own)
        glossing()
        heading(PLAIN)
        row(*(f"{program(*command.split())[0]:.2f} s" for command in PLAIN))


if __name__ == "__main__":
    main()
