"""N-gram stores: building at two sizes, and scoring beside KenLM and SQLite."""

import gc
import lzma
import math
import random
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path

import click
import duckdb

from benchmarks.workload import best_time, data_folder, heading, program, row
from swatkit import LONGEST_NGRAM, Gap
from swatkit.text import tokens
from swatkit_ngram.counts import Counts
from swatkit_ngram.store import Store

PARAGRAPHS = 60_000  # of the novels, for the scoring comparison
CANDIDATES = 40
BATCH = Counts.limits.batch_size
Scorer = Callable[[Sequence[Gap]], object]
Ngrams = Counter[tuple[str, ...]]


def write_web1t(path: Path, size: int) -> None:
    """Distinct 5-grams over a skewed vocabulary of 200,000 words, with skewed counts."""
    skewed = "'w' || floor(pow(200000, hash(i, {}) % 1000003 / 1000003))::INT"
    words = [skewed.format(1), "'w' || i // 10000", skewed.format(2), "'w' || i % 10000"]
    line = f"concat_ws(' ', {', '.join(words)}, {skewed.format(3)})"
    count = "40 * 100003 // (1 + hash(i) % 100003)"
    rows = f"SELECT {line}, {count} FROM range({size}) t(i)"
    duckdb.sql(f"COPY ({rows}) TO '{path}' (FORMAT csv, DELIMITER '\t', HEADER false)")


def building(folder: Path, size: int) -> None:
    heading(["N-grams", "Seconds", "Peak MB", "Bytes each", "Opening, ms"])
    for each in size // 10, size:
        source, store = folder / "5gm-0000", folder / f"{each}.ngrams"
        write_web1t(source, each)
        seconds, megabytes = program("ngrams", "build", str(source), "-o", str(store))
        assert Store(store).header.size > 0.999 * each
        opening = best_time(lambda store=store: Store(store)) * 1000  # type: ignore[misc]
        row(f"{each:,}", seconds, round(megabytes), f"{store.stat().st_size / each:.2f}", opening)


def novels(folder: Path) -> tuple[Ngrams, list[Gap]]:
    """The counts of some paragraphs, and gaps in later ones, with random common fillers."""
    with lzma.open(data_folder() / "corpora" / "eltec-spa.txt.xz", "rt", encoding="utf-8") as file:
        counted, later = ([tokens(x) for x in islice(file, n)] for n in (PARAGRAPHS, 20_000))
    (folder / "text").write_text("\n".join(map(" ".join, counted)), encoding="utf-8")
    ngrams: Ngrams = Counter()
    for words in counted:
        for n in range(1, LONGEST_NGRAM + 1):
            ngrams.update(zip(*(words[at:] for at in range(n)), strict=False))
    common = [ngram[0] for ngram, count in ngrams.items() if len(ngram) == 1 and count > 10]
    rng, gaps = random.Random(0), []
    for words in [words for words in later if len(words) > 9][:5000]:
        at = rng.randrange(4, len(words) - 4)
        fillers = tuple(dict.fromkeys([words[at], *rng.sample(common, CANDIDATES - 1)]))
        gaps.append(Gap(tuple(words[at - 4 : at]), tuple(words[at + 1 : at + 5]), fillers, "es", 2))
    return ngrams, gaps


def swatkit_scorers(ngrams: Ngrams, folder: Path) -> dict[str, Scorer]:
    with (folder / "counts").open("w", encoding="utf-8") as file:
        file.writelines(f"{' '.join(ngram)}\t{count}\n" for ngram, count in ngrams.items())
    for name in "text", "counts":
        program("ngrams", "build", str(folder / name), "-o", str(folder / f"{name}.ngrams"))
    return {
        "swatkit": Counts(folder / "text.ngrams").count_batch,
        "swatkit, the counts imported": Counts(folder / "counts.ngrams").count_batch,
    }


def kenlm_scorers(ngrams: Ngrams, folder: Path) -> dict[str, Scorer]:
    import kenlm

    entries = ngrams + Counter([("<s>",), ("</s>",), ("<unk>",)])
    sizes = Counter(map(len, entries))
    with (folder / "model.arpa").open("w", encoding="utf-8") as file:
        file.write("\\data\\\n" + "".join(f"ngram {n}={sizes[n]}\n" for n in sorted(sizes)))
        for n in sorted(sizes):
            file.write(f"\n\\{n}-grams:\n")
            file.writelines(
                f"{math.log10(count / 1e8):.4f}\t{' '.join(ngram)}\n"
                for ngram, count in entries.items()
                if len(ngram) == n
            )
        file.write("\n\\end\\\n")
    settings = kenlm.Config()
    settings.show_progress = False
    score = kenlm.Model(str(folder / "model.arpa"), settings).score

    def once(gaps: Sequence[Gap]) -> object:
        sides = [(" ".join(gap.before), gap.fillers, " ".join(gap.after)) for gap in gaps]
        return [[score(f"{a} {w} {b}", False, False) for w in words] for a, words, b in sides]

    def every_window(gaps: Sequence[Gap]) -> object:
        return [[score(text, False, False) for text in windows(gap)] for gap in gaps]

    return {"KenLM, one score for each candidate": once, "KenLM, the same windows": every_window}


def windows(gap: Gap) -> list[str]:
    sides = [" ".join(ngram).partition("\0") for ngram in gap.ngrams("\0")]
    return [before + filler + after for filler in gap.fillers for before, _, after in sides]


def scoring(folder: Path) -> None:
    ngrams, gaps = novels(folder)
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE counts (ngram PRIMARY KEY, count) WITHOUT ROWID")
        rows = sorted((" ".join(ngram), count) for ngram, count in ngrams.items())
        database.executemany("INSERT INTO counts VALUES (?, ?)", rows)

        def from_sqlite(batch: Sequence[Gap]) -> list[list[tuple[str, int]]]:
            statement = "SELECT * FROM counts WHERE ngram IN ({})"
            return [
                database.execute(statement.format(",".join("?" * len(texts))), texts).fetchall()
                for texts in map(windows, batch)
            ]

        ours = swatkit_scorers(ngrams, folder)
        scorers = {
            **ours,
            **kenlm_scorers(ngrams, folder),
            "SQLite, in memory": from_sqlite,
        }
        found = Counts(folder / "text.ngrams").count_batch(gaps[:200])
        assert [{(" ".join(m.ngram), m.count) for m in matches} for matches in found] == [
            set(matches) for matches in from_sqlite(gaps[:200])
        ]
        heading([f"{len(ngrams):,} n-grams", "Microseconds for each candidate", "Times swatkit's"])
        del ngrams, rows
        gc.freeze()
        batches = [gaps[at : at + BATCH] for at in range(0, len(gaps), BATCH)]
        times = {}
        for name, scorer in scorers.items():
            times[name] = best_time(lambda f=scorer: sum(bool(f(b)) for b in batches))  # type: ignore[misc]
            each = times[name] / sum(len(gap.fillers) for gap in gaps) * 1e6
            row(name, f"{each:.2f}", times[name] / times["swatkit"])


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(["scoring", "building"]))
@click.option("--size", default=100_000_000, help="N-grams in the larger build.")
def main(parts: Sequence[str], size: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        if not parts or "scoring" in parts:
            scoring(Path(folder))
        if not parts or "building" in parts:
            building(Path(folder), size)


if __name__ == "__main__":
    main()
