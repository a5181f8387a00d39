import json
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import swatkit
from daemons import needs
from swatkit import Word
from swatkit_lexicon.dictionary import dictionary
from swatkit_lexicon.imported import Kind, Lexicon, Link, write_lexicon
from swatkit_lexicon.words import Thesaurus
from swatkit_resources import aligning

WIKTIONARY = """\
# English :: German dictionary extracted from a wiki
blorft {n} /blɔːft/ (a humming thing (small)) :: Summer {m}, [rare] Brummding {n}
blorft {v} (to hum) :: brummen
blorfts {n} (plural) SEE: blorft ::
no colons here
"""
MEMORY = [
    (f"{verb} the {noun}.", f"{verbo} {nombre}.")
    for verb, verbo in [("Install", "Instale"), ("Remove", "Quite"), ("Check", "Revise")]
    for noun, nombre in [
        ("driver", "el controlador"),
        ("cable", "el cable"),
        ("drivers", "los controladores"),
        ("screen", "la pantalla"),
    ]
]


def looked_up(word, pos=None, to="es", language="en"):
    with dictionary(Path("out")) as imported:
        return [e.lemma for e in imported.lookup_batch([Word(word, pos, language, to)])[0]]


def synonyms(word, pos=None, language="en"):
    with Thesaurus(Path("out")) as imported:
        return imported.synonyms_batch([Word(word, pos, language)])[0]


def first(cli, *arguments):
    return cli("run", *arguments, "--format=best").stdout.split(":: ")[1].strip()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_wiktionary_text(cli, encoding):
    Path("w.txt").write_text(WIKTIONARY, encoding, newline="\r\n")
    named = ["--encoding", encoding] * (encoding == "utf-16")
    outcome = cli("lexicon", "import", "w.txt", "-o", "out", *named)
    assert looked_up("blorft", "n", "de") == ["Summer", "Brummding"]
    assert looked_up("brummen", None, "en", "de") == ["blorft"]
    assert outcome.stderr.splitlines() == [
        "Skipped 1: a reference, a form or a definition, with no translation"
        " (the first: w.txt, line 4)",
        "Skipped 1: not `word {pos} :: translations` (the first: w.txt, line 5)",
    ]


def test_wiktextract_in_both_directions(cli):
    entries = [
        {
            "word": "blorft",
            "lang_code": "en",
            "pos": "noun",
            "translations": [{"code": "es", "word": "zumbador"}, {"code": "fr", "word": "x"}],
        },
        {
            "word": "zumbar",
            "lang_code": "es",
            "pos": "verb",
            "senses": [{"glosses": ["to blorft"]}],
        },
        {"word": "Haus", "lang_code": "de", "pos": "noun"},
    ]
    Path("k.jsonl").write_text("\n".join([*map(json.dumps, entries), "{broken"]))
    outcome = cli("lexicon", "import", "k.jsonl", "-o", "out", "--to", "es")
    assert (looked_up("blorft", "n"), looked_up("blorft", "v")) == (["zumbador"], ["zumbar"])
    assert outcome.stderr.count("Skipped 1:") == 2


def test_omw_goes_by_wordnet_offsets(cli):
    Path("wn.tab").write_text("# Mine\tswe\n02084071-n\tswe:lemma\thund\n")
    assert "add --to" not in cli("lexicon", "import", "wn.tab", "--to", "sv").output
    assert first(cli, "The [dog] barked.", "--to", "sv") == "hund"


@pytest.mark.parametrize("name", ["freedict-eng-spa.index", "freedict-spa-eng.dict.dz"])
def test_debians_freedict(cli, name):
    needs(Path("/usr/share/dictd", name).exists(), name)
    cli("lexicon", "import", f"/usr/share/dictd/{name}", "-o", "out")
    assert "perro" in looked_up("dog", "n")


@pytest.mark.parametrize(
    ("name", "word", "synonym", "absent"),
    [("en_US_v2.dat", "hot", "warm", "cold"), ("es_ES_v2.idx", "altísimo", "Jehová", "-")],
)
def test_debians_mythes(cli, name, word, synonym, absent):
    needs(Path(f"/usr/share/mythes/th_{name}").exists(), name)
    cli("lexicon", "import", f"/usr/share/mythes/th_{name}", "-o", "out")
    found = synonyms(word, language=name[:2])
    assert synonym in found
    assert absent not in found


def test_a_moby_list_feeds_swat_e(cli):
    Path("mthesaur.txt").write_text("blorft,dog,hound\rzap,hit,strike\r")
    printed = cli("lexicon", "import", "mthesaur.txt", "-o", "out").stdout
    assert synonyms("zap", "v") == ["hit", "strike"]
    Path("c.toml").write_text(printed.partition("\n\n")[2])
    with swatkit.BlockingEngine("swat-e", config="c.toml") as engine:
        assert "out@" in engine.engine.components["thesauri.mine"]


def as_tmx():
    units = "".join(
        f'<tu><tuv xml:lang="EN-US"><seg><bpt i="1">&lt;b></bpt>{one}</seg></tuv>'
        f'<tuv xml:lang="es-ES"><seg>{other}</seg></tuv></tu>'
        for one, other in MEMORY
    )
    top = '<?xml version="1.0" encoding="UTF-16"?><!DOCTYPE tmx SYSTEM "tmx14.dtd">'
    text = f"{top}<tmx><body>{units}</body></tmx>"
    Path("m.tmx").write_text(text, "utf-16")
    return ["m.tmx"]


def as_two_files():
    for name, side in zip(("m.en", "m.es"), zip(*MEMORY, strict=True), strict=True):
        Path(name).write_text("\n".join(side))
    return ["m.en", "m.es", "--to", "es"]


def as_columns():
    Path("m.tsv").write_text("".join(f"{other}\t{one}\n" for one, other in MEMORY))
    return ["m.tsv", "--from", "es"]


@pytest.mark.parametrize("saved", [as_tmx, as_two_files, as_columns])
def test_a_memory_makes_swatkit_speak_its_domain(cli, saved):
    sentence = "Ask whether the [driver] is ready."
    assert first(cli, sentence) != "controlador"
    assert cli("lexicon", "import", *saved()).exit_code == 0
    assert first(cli, sentence) == "controlador"
    assert "already" in cli("lexicon", "import", *saved()).stderr
    cli("data", "remove", "m")
    assert first(cli, sentence) != "controlador"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.txt": "Just some words.\n"}, "--format"),
        ({"a.en": "One dog.\nTwo.\n", "a.es": "Un perro.\n"}, "a.es ends at line 1"),
        ({"a.tmx": "<tmx><body>\n<tu></body>"}, "line 2, column"),
        ({"a.index": "dog\tA\tB\n"}, "a.dict.dz"),
    ],
)
def test_a_failed_import_names_its_cause_and_keeps_the_old_file(cli, files, cause):
    for name, content in {**files, "out": "old"}.items():
        Path(name).write_text(content)
    outcome = cli("lexicon", "import", *files, "-o", "out", "--to", "es")
    assert (outcome.exit_code, Path("out").read_text()) == (2, "old")
    assert cause in outcome.stderr


def test_a_newer_or_foreign_lexicon_is_refused_by_name():
    write_lexicon(Path("out"), [Link("a", "n", Kind.LISTED, "b")], ("en", "es"), False)
    with closing(sqlite3.connect("out")) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(swatkit.ConfigError, match="out has format 2"):
        Lexicon(Path("out"))
    Path("out").write_text("not a database, though long enough to look like one " * 9)
    with pytest.raises(swatkit.ConfigError, match="out is damaged"):
        Lexicon(Path("out"))


WORD = st.text(st.characters(codec="utf-8"), min_size=1, max_size=3)


@given(st.lists(st.tuples(WORD, WORD), min_size=1))
def test_a_lexicon_returns_what_was_put_in(pairs):
    write_lexicon(Path("out"), (Link(a, "", Kind.LISTED, b) for a, b in pairs), ("en", "es"), False)
    with closing(Lexicon(Path("out"))) as lexicon:
        found = {(x.word, x.other): x.weight for a, _ in pairs for x in lexicon.links(a, "n")}
    assert found == Counter(pairs)


@given(st.lists(st.permutations("abcdef").map(lambda words: words[:3]), min_size=30), st.randoms())
def test_no_word_is_linked_twice_or_outside_its_sentence(sentences, random):
    one, other = aligning.Side(), aligning.Side()
    for words in sentences:
        one.add(words)
        other.add(random.sample(words, 3))
    found = [pair for run in aligning.links(one, other, {}) for pair in zip(*run, strict=True)]
    assert len({i for i, _ in found}) == len({j for _, j in found}) == len(found) > 0
    assert all(i // 3 == j // 3 for i, j in found)
