"""The paper's systems and the baselines on the Task 2 development items."""

import lzma
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import swatkit
from benchmarks.workload import data_folder, heading, row
from swatkit.scoring.evaluation import evaluate, key_of
from swatkit.scoring.keys import Gold
from swatkit_ngram.builder import build_store
from swatkit_ngram.tallies import tally_text


def spanish_text() -> Iterator[str]:
    for path in sorted((data_folder() / "corpora").glob("*.xz")):
        with lzma.open(path, "rt", encoding="utf-8") as lines:
            yield from (line.split("\t")[1] if ".tsv" in path.suffixes else line for line in lines)


def measure(name: str, system: str, config: dict[str, Any]) -> dict[str, Any]:
    folder = data_folder() / "gold"
    queries = list(swatkit.read_queries(folder / "clls-dev.data"))
    with swatkit.BlockingEngine(system, config=config) as engine:
        results = [(key_of(q, r), r) for q, r in zip(queries, engine.stream(queries), strict=True)]
    assert all(result.ok for _, result in results)
    reports = evaluate(results, Gold.read([folder / "clls-dev.gold"]))
    best, oot = reports["best"], reports["oot"]
    distinct = sum(len(result.substitutes) for _, result in results) / len(results)
    figures = best["recall"], best["mode_recall"], oot["recall"], oot["distinct"]["recall"]
    row(name, *figures, oot["mode_recall"], distinct, best["answered"])
    return reports


def main() -> None:
    heading(
        [
            "System",
            "best",
            "best mode",
            "oot",
            "distinct oot",
            "oot mode",
            "Distinct answers",
            "Answered",
        ]
    )
    whole = {"dictionaries": {"lexicon": {"least_share": 0}}}
    apertium: dict[str, Any] = {"translators": {"apertium": {}}}
    measure("dict", "dict", {})
    measure("dictcorp", "dictcorp", {})
    measure("swat-e", "swat-e", {})
    measure("swat-e, every direct translation", "swat-e", whole)
    reports = measure("swat-s", "swat-s", apertium)
    with tempfile.TemporaryDirectory() as folder:
        build_store(tally_text(spanish_text()), store := Path(folder, "es.ngrams"), "es")
        larger = apertium | {"ngrams": {"corpora": {"plugin": "ngram", "path": str(store)}}}
        measure("swat-s, more Spanish", "swat-s", larger)
        measure("swat-s, more Spanish, every direct translation", "swat-s", larger | whole)
        middle = {"dictionaries": {"lexicon": {"least_share": 0.02}}}
        measure("swat-s, more Spanish, dictionary cut at 2%", "swat-s", larger | middle)
    heading(["SWAT-S step", "Items", "best P", "oot P"])
    for step, best in reports["best"]["by_step"].items():
        row(step, best["items"], best["precision"], reports["oot"]["by_step"][step]["precision"])


if __name__ == "__main__":
    main()
