"""No command writes over what it reads, and no row of a file vanishes."""

import csv
import gzip
import io
import json
import shutil
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from swatkit import InputError, Query, Unreadable, read_queries
from swatkit.files import replacing
from swatkit.text import normalise
from toys import FAILING, SAMPLE


@pytest.fixture
def inputs():
    Path("terms.csv").write_text("source,target\ndog,chucho\n")
    Path("c.toml").write_text('[dictionaries.glossary]\npath = "terms.csv"\n')
    Path("w.json").write_text('{"format": 2, "weights": {}}')
    Path("out.partial").write_text("a [dog]\n")
    Path("link.csv").symlink_to("terms.csv")
    Path("set").mkdir()
    shutil.copy(f"{SAMPLE}.xml", "set/a.xml")
    shutil.copy(f"{SAMPLE}.gold", "set/a.gold")
    Path("corpus").mkdir()
    Path("corpus/a.txt").write_text("una casa\n")
    Path("corpus/b.txt").write_text("otra casa\n")
    Path("freedict-eng-spa.index").write_text("dog\tA\tK\n")
    Path("freedict-eng-spa.dict.dz").write_bytes(gzip.compress(b"dog\nperro\n"))


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "run [dog] --config c.toml -o c.toml",
        "run [dog] --config c.toml -o terms.csv",
        "run [dog] --config c.toml -o link.csv",
        "run [dog] --weights w.json -o w.json",
        "run out.partial -o out",
        "tune set set -o set/a.gold",
        "tune set set --config c.toml -o terms.csv",
        "evaluate set set --html set/a.xml",
        "evaluate set set --weights w.json --html w.json",
        "ngrams build corpus -o corpus/b.txt",
        "lexicon import freedict-eng-spa.index -o freedict-eng-spa.dict.dz",
    ],
)
def test_a_file_that_is_read_is_never_written(cli, inputs, command):
    before = contents()
    outcome = cli(*command.split())
    assert (outcome.exit_code, "is also an input" in outcome.stderr) == (2, True)
    assert contents() == before


def test_nor_is_redirected_standard_input(program):
    Path("in.txt").write_text("a [dog]\n")
    with Path("in.txt").open() as stdin:
        assert program("run", "-", "-o", "in.txt", stdin=stdin).returncode == 2
    assert Path("in.txt").read_text() == "a [dog]\n"


def test_a_store_inside_its_corpus_folder_can_be_built_again(cli, inputs):
    for _ in range(2):
        assert "files: 2 read" in cli("ngrams", "build", "corpus", "-o", "corpus/es.ngrams").stdout


def rows_of(name, content):
    Path(name).write_text(content)
    return [(q.id, q.text) if isinstance(q, Query) else None for q in read_queries(name)]


def test_an_unclosed_quote_fails_its_own_row_alone(cli):
    outcome = cli("run", FAILING / "unclosed-quote.csv", "--format=jsonl", "--system=dict")
    results = list(map(json.loads, outcome.stdout.splitlines()))
    assert [each.get("lemma") for each in results] == ["cat", None, "dog", "horse"]
    assert (outcome.exit_code, "line 3" in results[1]["error"]) == (1, True)


def test_dialogue_between_tabs_is_read_as_typed():
    texts = [query.text for query in read_queries(FAILING / "stray-quotes.tsv")]
    assert texts == [
        '"Stop the [car]," she said.',
        '"It is a [dog].',
        "The [cat] sleeps.",
        "A [horse] runs.",
    ]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('id,text\n1,"A [car]\n2,A dog."\n3,[c]\n', [None, ("2", 'A dog."'), ("3", "[c]")]),
        ('id\ttext\n1\t"A [car]\n2\tA dog."\n', [("1", '"A [car]'), ("2", 'A dog."')]),
        ('text\n"A [car]\nA [dog]."\n', [None, (None, 'A [dog]."')]),
        (
            'id,text\n1,"A [car]\n\nand, in 1,000 ways,\nmore"\n',
            [("1", "A [car]\n\nand, in 1,000 ways,\nmore")],
        ),
        ("\n" * 50 + ",,\n" * 50 + "id,text\n1,[a]\n", [("1", "[a]")]),
    ],
)
def test_two_stray_quotes_do_not_merge_rows_but_a_cell_may_have_lines(content, expected):
    assert rows_of("in.csv", content) == expected


@given(
    st.lists(st.text('ab" ', max_size=6).map("{}[w]".format), min_size=1), st.sampled_from(",;\t")
)
def test_however_the_quotes_fall_every_row_keeps_its_place(texts, delimiter):
    lines = (f"{n}{delimiter}{text}\n" for n, text in enumerate(texts))
    rows = rows_of("in.csv", f"id{delimiter}text\n" + "".join(lines))
    assert len(rows) == len(texts)
    assert all(row is None or row[0] == str(n) for n, row in enumerate(rows))


def test_a_table_has_the_fields_of_json_lines(cli):
    Path("in.csv").write_text("Text;To;Top;From\na [dog];de;1;en\na [dog];;2;\nun [perro];;;es\n")
    outcome = cli("run", "in.csv", "--format=csv")
    german, spanish, refused = csv.DictReader(io.StringIO(outcome.stdout))
    assert (german["substitutes"], spanish["substitutes"].count(";")) == ("Hund", 1)
    assert "cannot translate from 'es', only from English" in refused["error"]


@pytest.mark.parametrize("field", ["lemma", "target", "id", "pos", "to", "from"])
def test_every_field_has_a_limit(fusion, field):
    record = {"text": "a [dog]", field: "x" * 2000}
    Path("in.jsonl").write_text(json.dumps(record))
    (read,), (streamed,) = read_queries("in.jsonl"), fusion.stream([record])
    assert isinstance(read, Unreadable)
    assert f"$.{field}" in read.error == streamed.error
    assert read.id is streamed.id is None


def test_a_byte_order_mark_names_the_encoding():
    Path("in.txt").write_text("a [café]\r\n", "utf-16", newline="")
    assert list(read_queries("in.txt")) == [Query("a [café]")]


def test_blank_lines_take_no_memory():
    Path("in.txt.gz").write_bytes(gzip.compress(b"\n" * 1_500_000 + b"a [dog]\n"))
    tracemalloc.start()
    queries = list(read_queries("in.txt.gz"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (queries, peak < 3_000_000) == ([Query("a [dog]")], True)


def test_a_long_xml_comment_is_read_in_few_pieces_or_refused(monkeypatch):
    from swatkit.formats import semeval

    calls, parse = [], semeval._Reader.parse
    monkeypatch.setattr(semeval._Reader, "parse", lambda *a, **k: calls.append(0) or parse(*a, **k))
    instance = "<instance><context><head>dog</head></context></instance>"
    Path("in.xml").write_text("<corpus><!--" + "a remark\n" * 30_000 + f"-->{instance}</corpus>")
    assert (len(list(read_queries("in.xml"))), len(calls) < 10) == (1, True)
    Path("in.xml").write_text("<corpus><!--" + "a remark\n" * 500_000)
    with pytest.raises(InputError, match="comment of over"):
        list(read_queries("in.xml"))


def test_a_flood_of_combining_marks_is_normalised_in_short_runs():
    marks = "\u0301\u0323" * 30_000  # sorting them all at once takes quadratic time
    assert normalise(f"x{marks}")[1:].count("\u0323\u0301") >= 2000


def test_the_next_run_clears_what_a_killed_one_left_but_not_what_is_in_use():
    script = (
        "import os, pathlib, swatkit.files as f\n"
        "with f.replacing(pathlib.Path('killed')): os.kill(os.getpid(), 9)"
    )
    subprocess.run([sys.executable, "-c", script])
    (left,) = Path().glob(".*")
    with replacing(Path("one")) as in_use, replacing(Path("two")):
        assert (left.exists(), in_use.exists()) == (False, True)
    assert sorted(map(str, Path().iterdir())) == ["one", "two"]
