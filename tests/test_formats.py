import csv
import io
import json
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from swatkit import InputError, Passage, Query, Result, Substitute, Unreadable, read_queries
from swatkit.formats.writers import Writer
from swatkit.scoring.keys import read_answers

XML = """<?xml version="1.0"?>
<!DOCTYPE corpus SYSTEM "missing.dtd">
<corpus><lexelt item="coach.n">
<instance id="4"><context>R&amp;D <head>coaches</head> [sic]</context></instance>
<instance id="5"><context>nothing marked</context></instance>
</lexelt></corpus>
"""
TEXTS = st.text(st.characters(categories=["L", "N", "P", "S"], include_characters=" "), min_size=1)


def read(tmp_path, name, content):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_queries(path))


@pytest.mark.parametrize(
    "content",
    [
        'id,text,pos\n7,"A [bank], then",n\n',
        "\ufeffID;Text;POS\r\n7;A [bank], then;n\r\n;;\r\n",
        "My sentences\n\nid\tsentence\tPart of speech\tnotes\n7\tA [bank], then\tn\tx",
        'sep=,\nid, text, pos,\n7, "A [bank], then", n,\nid, text, pos,\n',
    ],
)
def test_a_table_as_people_save_it(tmp_path, content):
    assert read(tmp_path, "in.csv", content) == [Query("A [bank], then", id="7", pos="n")]


def test_a_bad_row_keeps_its_place(tmp_path):
    rows = read(tmp_path, "in.csv", 'text,start,end\nab,0,x\na, b,0,1\n"a"b,0,1\nab,0,1\n')
    assert [type(row) for row in rows] == [Unreadable, Unreadable, Unreadable, Query]
    assert "$.end" in rows[0].error
    assert "quotes" in rows[1].error


def test_json_lines(tmp_path):
    content = '{"id": 1, "text": "a b", "start": 2, "end": 3, "x": 0}\n\n{oops\n{"id": "3"}\n'
    good, broken, textless = read(tmp_path, "in.txt", content)
    assert good == Query("a b", 2, 3, id=1)
    assert "not a JSON object" in broken.error
    assert textless.id == "3"
    assert "text" in textless.error


def test_semeval(tmp_path):
    first, second = read(tmp_path, "in.data", "\ufeff\n" + XML)
    assert first == Query("R&D coaches [sic]", 4, 11, id="4", pos="n", lemma="coach")
    assert second == Unreadable("5", "the instance has no <head>")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("in.xml", XML.replace("&amp;", " & "), r"in\.xml, line 4, column \d+"),
        ("in.xml", XML[:-10], "malformed XML"),
        ("in.xml", XML.replace("&amp;", "&nbsp;"), "line 4.*nbsp"),
        ("in.xml", '<!DOCTYPE c [<!ENTITY a "aaaa">]><c>&a;</c>', "declares the entity"),
        ("in.xml", "<html></html>", "not SemEval"),
        ("in.csv", "phrase,word\na,b\n", "no header row names the column text"),
        ("in.csv", "text,sentence\na,b\n", "two columns"),
        ("in.json", '[\n{"text": "a"}]', "JSON array"),
        ("in.txt", "a [café]".encode("cp1252"), r"in\.txt.*--encoding"),
        ("in.txt", "x" * 4_000_001, "line 1: over"),
    ],
    ids=range(10),
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, name, content)


@given(st.lists(TEXTS.map("[w] {}.".format), min_size=1), st.sampled_from(",;\t"))
def test_every_format_gives_the_text_back(tmp_path, texts, delimiter):
    table = io.StringIO()
    csv.writer(table, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    instances = (f"<instance><context><head/>{escape(text)}</context></instance>" for text in texts)
    files = {
        "in.txt": "\n".join(texts),
        "in.jsonl": "\n".join(json.dumps({"text": text}) for text in texts),
        "in.csv": table.getvalue(),
        "in.xml": f"<corpus>{''.join(instances)}</corpus>",
    }
    for name, content in files.items():
        assert [query.text for query in read(tmp_path, name, content)] == texts


@given(st.binary() | st.text("{}[]<>/\"',;:\n\r\0 text").map(str.encode))
def test_noise_is_read_or_refused(tmp_path, content):
    for name in ("in.txt", "in.csv", "in.jsonl", "in.xml"):
        try:
            assert all(isinstance(x, Query | Unreadable) for x in read(tmp_path, name, content))
        except InputError as error:
            assert name in str(error)  # noqa: PT017


def hostile(text):
    substitutes = [Substitute(text, 0.5)]
    passage = Passage(text, 0, 1)
    return Result(
        id=text, target=text, lemma=text, substitutes=substitutes, oot=(text, "b"), passage=passage
    )


def test_text_stays_text_in_every_output(tmp_path):
    (row,) = csv.reader([Writer("csv").format(hostile("=1+1"))])
    assert {row[0], row[1], row[4], row[6]} == {"'=1+1"}
    for form in ("table", "jsonl", "csv", "oot"):
        assert "\x1b]" not in (written := Writer(form).format(hostile("a\x1b]0;x\x07\x9b")))
        assert "\x9b" not in written
    (tmp_path / "a.oot").write_text(Writer("oot").format(hostile("a;x\n1 :: y")))
    ((_, answers),), _ = read_answers(tmp_path / "a.oot")
    assert len(answers) == 2


def test_answer_files():
    result = Result(id=3, lemma="give up", pos="v", best=("a", "b"), oot=tuple("abcdefg"))
    assert Writer("best").format(result) == "give_up.v 3 :: a;b\n"
    assert Writer("oot").format(result) == "give_up.v 3 ::: a;b;c;d;e;f;g\n"
    assert Writer("oof", key_suffix=".es").format(result) == "give_up.v.es 3 ::: a;b;c;d;e\n"


def test_a_head_that_is_closed_outside_its_context(tmp_path):
    (tmp_path / "a.xml").write_text(
        "<instance><context><head><context/></head></context></instance>"
    )
    (item,) = read_queries(tmp_path / "a.xml")
    assert "no <head>" in item.error
