import bz2
import gzip
import lzma
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from swatkit import Gap
from swatkit_ngram.counts import Counts
from toys import FAILING

EXPECTED = {"casa": 70_000, "la casa": 45, "la casa azul": 41}


def counted(ngrams):
    found = Counts(Path("out")).count_batch([Gap((), (), tuple(ngrams), "es")])[0]
    return {match.filler: match.count for match in found}


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    packer = {".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}
    path.write_bytes(packer.get(path.suffix, bytes)(text.encode()))


def test_a_web1t_disc(cli):
    for name in "vocab.gz", "vocab_cs.gz":
        write(f"disc/data/1gms/{name}", "<S>\t99\nCasa\t200\ncasa\t69800\n")
    write("disc/data/1gms/total", "70099\n")
    write("disc/data/2gms/2gm-0000.bz2", "la <UNK>\t77\nla casa\t45\n")
    write("disc/data/2gms/2gm.idx", "2gm-0000.bz2\tla <UNK>\n")
    write("disc/data/3gms/3gm-0000.gz", "la casa azul\t41\n")
    write("disc/docs/notes.txt", "la casa azul")
    for given_as in ["disc"], sorted(Path("disc/data").glob("*/*")):
        outcome = cli("ngrams", "build", *given_as, "-o", "out")
        assert counted([*EXPECTED, "la"]) == EXPECTED
        assert "Skipped 2: a sentence marker" in outcome.stderr


@pytest.mark.parametrize(
    "content",
    [
        "casa\t1900\t30000\t5\ncasa\t1901\t40000\t7\ncasa_NOUN\t1900\t9\t1\nla _NOUN_\t1900\t9\t1\n"
        "la casa\t1999\t45\t2\nla casa azul\t2000\t41\t40\n",
        "casa\t1900,30000,5\t1901,39999,7\t1902,1,1\ncasa_NOUN\t1900,9,1\n_START_ casa\t1900,9,1\n"
        "la casa\t1999,45,2\nla casa azul\t2000,40,40\t2001,1,1\n",
        "casa 69999.5\n<s> casa 3\nla  casa 40\n\nla casa\t5\r\ncasa 0.5\n la casa azul 4.1e1",
        "3\ncasa\t70000\nla casa\t45\nla casa azul\t41\n",
    ],
    ids=["google-v2", "google-v3", "srilm", "tongrams"],
)
def test_count_files(cli, content):
    write("counts.xz", content)
    assert "3 n-grams from 70,000 tokens" in cli("ngrams", "build", "counts.xz", "-o", "out").stdout
    assert counted(EXPECTED) == EXPECTED


@pytest.mark.parametrize(
    "columns",
    [
        "text AS ngram, n AS count, 'es' AS lang",
        "3 AS n, string_split(text, ' ') AS words, n::DOUBLE AS \"count(1)\"",
        "n, split_part(text, ' ', 1) w1, split_part(text, ' ', 2) w2, split_part(text, ' ', 3) w3",
    ],
)
def test_a_spark_folder(cli, columns):
    write("job/_SUCCESS", "")
    write("job/.part-0.parquet.crc", "crc")
    for at, (text, count) in enumerate(EXPECTED.items()):
        row = f"(VALUES ('{text}', {count})) v(text, n)"
        duckdb.sql(f"COPY (SELECT {columns} FROM {row}) TO 'job/part-{at}.snappy.parquet'")
    assert cli("ngrams", "build", "job", "-o", "out").exit_code == 0
    assert counted(EXPECTED) == EXPECTED


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("\n\\data\\\nngram 1=1\n", "ARPA"),
        ("SRILM_BINARY_COUNTS_001", "binary"),
        ("PAR1", "Parquet"),
    ],
)
def test_what_is_not_counts_is_refused_by_name(cli, content, cause):
    write("model", content)
    outcome = cli("ngrams", "build", "model", "-o", "out")
    assert (outcome.exit_code, cause in outcome.stderr) == (2, True)


def test_skipped_lines_are_counted_and_placed(cli):
    write("c", "uno 1\ndos 2\ntres\na b c d e f 3\nsiete 7\nocho -8\n")
    assert cli("ngrams", "build", "c", "-o", "out").stderr.splitlines() == [
        "Skipped 2: not an n-gram and its count (the first: c, line 3)",
        "Skipped 1: over 5 tokens (the first: c, line 4)",
    ]


NGRAM = st.lists(st.sampled_from(["el", "Niño", "7", ",", "don't"]), min_size=1, max_size=2)


@settings(max_examples=10)
@given(st.lists(st.tuples(NGRAM, st.integers(1, 10**12)), min_size=1))
def test_counts_add_up_under_our_own_tokens(cli, rows):
    write("c", "".join(f"{' '.join(words)}\t{count}\n" for words, count in rows))
    cli("ngrams", "build", "c", "-o", "out", "--format", "counts")
    expected = Counter()
    for words, count in rows:
        expected[" ".join(words).lower().replace("n't", " n't")] += count
    assert counted(expected) == expected


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_build_leaves_the_old_store(sent):
    Path("out").write_text("old")
    command = [sys.executable, "-m", "swatkit", "ngrams", "build", "-", "-o", "out"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as building:
        building.stdin.write(b"una casa azul\n" * 50_000)
        building.stdin.flush()
        while not list(Path().glob(".swatkit-*")):
            time.sleep(0.01)
        building.send_signal(sent)
        assert b"Traceback" not in building.stderr.read()
    assert Path("out").read_text() == "old"


def test_words_that_the_counts_split_otherwise_are_found(cli):
    write("books", (FAILING / "web1t-hyphen.txt").read_text() + "will not coach\t8\n")
    cli("ngrams", "build", "books", "-o", "out", "--lang=en")
    contexts = ("a", "well-known"), ("do", "n't"), ("wo", "n't")
    found = Counts(Path("out")).count_batch(
        [Gap(before, (), ("coach",), "en", 2) for before in contexts]
    )
    assert [sorted(match.count for match in own) for own in found] == [[500, 700], [900], [8]]


def test_counts_of_one_order_alone_are_found_in_context(cli):
    write("3gm", "la casa azul\t41\n")
    cli("ngrams", "build", "3gm", "-o", "out")
    (found,) = Counts(Path("out")).count_batch([Gap(("la",), ("azul",), ("casa",), "es", 2)])
    assert [match.count for match in found] == [41]
