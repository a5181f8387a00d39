import json
import re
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
from swatkit.testing import plugin
from swatkit_lexicon.dictd import freedict
from swatkit_lexicon.dictionary import dictionary
from swatkit_lexicon.english.words import Thesaurus
from swatkit_lexicon.importing import aligning
from swatkit_lexicon.packs.compiling import compile_pack
from swatkit_lexicon.packs.layout import About, Link, Term
from swatkit_lexicon.packs.reading import Pack
from toys import FAILING, lemmas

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


MICE = {"spa": "ratón", "fra": "souris", "ita": "topo", "deu": "Maus", "nld": "muis", "por": "rato"}


@pytest.mark.parametrize("code", MICE)
@pytest.mark.parametrize("pair", ["eng-{}", "{}-eng"])
def test_every_freedict_that_debian_has_is_read_without_its_markup(pair, code):
    index = Path(f"/usr/share/dictd/freedict-{pair.format(code)}.index")
    needs(index.exists(), index.name)
    texts = [text for _, text in freedict.read_database(index)]
    sample = [
        t
        for at, t in enumerate(texts)
        if at % 10 == 0 or t.startswith(("mouse /", f"{MICE[code]} /"))
    ]
    articles = list(filter(None, map(freedict.parse, sample)))
    pairs = {(a.word, word) for a in articles for words, _ in a.meanings for word in words}
    assert {("mouse", MICE[code]), (MICE[code], "mouse")} & pairs
    marked = [pair for pair in pairs if re.search(r"[][<>{}ˈ]|  ", "".join(pair))]
    assert len(articles) > 0.97 * len(sample)
    assert len(marked) < 0.002 * len(pairs), marked[:20]


@pytest.mark.parametrize("name", ["freedict-eng-spa.index", "freedict-spa-eng.dict.dz"])
def test_debians_freedict_is_imported(cli, name):
    needs(Path("/usr/share/dictd", name).exists(), name)
    cli("lexicon", "import", f"/usr/share/dictd/{name}", "-o", "out")
    assert "perro" in looked_up("dog", "n")


def test_a_thesaurus_is_never_taken_for_english(cli):
    assert "fr-fr" in cli("lexicon", "import", FAILING / "thes_fr.dat", "-o", "out").stdout
    Path("words.dat").write_text(
        "UTF-8\nmaison|1\n(Nom)|demeure\nlogis|1\n(Nom)|foyer\nchez|1\n-|dans\n"
    )
    assert "add --from" in cli("lexicon", "import", "words.dat", "-o", "out").stderr


def test_wiktextracts_descriptions_are_no_headwords(cli):
    cli("lexicon", "import", FAILING / "wiktextract-alt-of.jsonl", "-o", "out", "--to=es")
    with closing(Pack(Path("out"))) as pack:
        assert {term.text for term in pack.terms()} == {"juez", "saber"}


@pytest.mark.parametrize(
    ("to", "expected"), [("pt-BR", "arquivo"), ("pt-PT", "ficheiro"), ("pt", "arquivo")]
)
def test_a_memorys_regions_and_a_tag_inside_a_word(cli, to, expected):
    cli("lexicon", "import", FAILING / "memory-regions-and-tag.tmx", "-o", "out", "--to", to)
    assert looked_up("file", "n", "pt") == [expected]


@pytest.mark.parametrize(
    "name", ["spanish-first.tsv", "commas.csv", "id-column.tsv", "control-character.tmx"]
)
def test_memories_as_people_save_them(cli, name):
    assert (
        cli("lexicon", "import", FAILING / f"memory-{name}", "-o", "out", "--to=es").exit_code == 0
    )
    assert (looked_up("driver", "n"), looked_up("file", "n")) == (["controlador"], ["fichero"])


def test_a_memory_chooses_the_wording_but_never_overrules_a_clear_sentence(cli):
    rows = [
        f"{who} play {what}.\t{quien} jugar {que}.\n"
        for who, quien in [("We", "Vamos a"), ("They", "Van a"), ("You", "Puedes")]
        for what, que in [("chess", "ajedrez"), ("cards", "naipes"), ("today", "hoy")]
    ]
    Path("m.tsv").write_text(
        "".join(rows) + (FAILING / "memory-commas.csv").read_text("utf-8").replace(",", "\t"),
        "utf-8",
    )
    cli("lexicon", "import", "m.tsv", "--to=es")
    texts = "She [plays] the violin.", "The children [play] outside.", "Delete the [file]."
    assert [first(cli, text) for text in texts] == ["tocar", "jugar", "fichero"]


@pytest.mark.parametrize("code", ["ca", "id", "is"])
@pytest.mark.parametrize(
    "content",
    [
        "bank\tbanc\nbank\triba\nshore\triba\ndog\tgos\n",
        "\ufeffEnglish;Catalan\r\n\r\nbank;riba, banc\r\nShore;riba\r\ndog;gos\r\n",
        "banc,bank\nriba,bank\nriba,shore\ngos,dog\n",
    ],
    ids=["tabs", "a header", "English second"],
)
def test_a_word_list_makes_a_language_that_follows_the_sentence(cli, code, content):
    Path("words.tsv").write_text(content, "utf-8")
    assert "read as wordlist" in cli("lexicon", "import", "words.tsv", "--to", code).stdout
    texts = "We sat on the river [bank].", "The [bank] lent him money.", "Two [dogs] barked."
    assert [first(cli, text, "--to", code) for text in texts] == ["riba", "banc", "gos"]


async def test_a_plugin_can_bring_a_pack():
    compile_pack(
        Path.cwd() / "ca", About("en", "ca", "language"), [Link("dog.n", Term("gos", "m"))]
    )
    async with swatkit.Engine(plugins=[plugin(packs={"ca": lambda: "ca"})], to="ca") as engine:
        (only,) = (await engine.substitute("a [dog]")).substitutes
    assert (only.lemma, only.gender) == ("gos", "m")


@pytest.mark.parametrize(
    ("name", "word", "synonym", "absent"),
    [
        ("th_en_US_v2.dat", "hot", "warm", "cold"),
        ("th_es_ES_v2.idx", "altísimo", "Jehová", "-"),
        ("thes_fr.dat", "maison", "demeure", "(Nom)"),
    ],
)
def test_debians_mythes(cli, name, word, synonym, absent):
    needs(Path(f"/usr/share/mythes/{name}").exists(), name)
    cli("lexicon", "import", f"/usr/share/mythes/{name}", "-o", "out")
    found = synonyms(word, language=name.split("_")[1][:2])
    assert synonym in found
    assert absent not in found


def test_a_moby_list_feeds_swat_e(cli):
    Path("mthesaur.txt").write_text("hound,dog,pooch\rzap,hit,strike\r")
    printed = cli("lexicon", "import", "mthesaur.txt", "-o", "out").stdout
    assert synonyms("zap", "v") == ["hit", "strike"]
    Path("c.toml").write_text(printed.partition("\n\n")[2])
    with Path("c.toml").open("a") as config:
        config.write("\n[thesauri.lexicon]\nenabled = false")
    with swatkit.BlockingEngine("swat-e", config="c.toml") as engine:
        result = engine.substitute("He took the [hound] for a walk.")
    assert (lemmas(result)[0], result.substitutes[0].english[0]) == ("perro", "dog")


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
    compile_pack(Path("out"), About("en", "es", "dictionary"), [Link("a.n", Term("b"))])
    with closing(sqlite3.connect("out")) as database:
        database.execute("PRAGMA user_version = 3")
    with pytest.raises(swatkit.ConfigError, match="out has format 3"):
        Pack(Path("out"))
    Path("out").write_text("not a database, though long enough to look like one " * 9)
    with pytest.raises(swatkit.ConfigError, match="out is damaged"):
        Pack(Path("out"))


WORD = st.text(st.characters(codec="utf-8", exclude_characters="\t\n"), min_size=1, max_size=3)
TERM = st.builds(
    Term,
    WORD,
    st.sampled_from([None, "m", "c"]),
    st.sampled_from([(), ("MX", "informal")]),
    st.none() | WORD,
    st.sampled_from([None, 0.0, 4.2]),
)


@given(st.lists(st.tuples(WORD, TERM), min_size=1, max_size=16))
def test_a_pack_returns_what_was_put_in(pairs):
    compile_pack(Path("out"), About("en", "is", "language"), (Link(*pair) for pair in pairs))
    with closing(Pack(Path("out"))) as pack:
        entries = pack.entries([key for key, _ in pairs])
    found = {(key, term): weight for key, own in entries.items() for term, weight in own}
    assert found == pytest.approx(Counter(pairs), rel=0.03)


def test_a_pack_may_have_any_number_of_words():
    links = (Link(f"w{n}.n", Term(f"t{n}")) for n in range(70_000))
    compile_pack(Path("out"), About("en", "id", "language"), links)
    assert looked_up("w69999", "n", "id") == ["t69999"]


@given(st.lists(st.permutations("abcdef").map(lambda words: words[:3]), min_size=30), st.randoms())
def test_no_word_is_linked_twice_or_outside_its_sentence(sentences, random):
    one, other = aligning.Side(), aligning.Side()
    for words in sentences:
        one.add(words)
        other.add(random.sample(words, 3))
    found = [pair for run in aligning.links(one, other, {}) for pair in zip(*run, strict=True)]
    assert len({i for i, _ in found}) == len({j for _, j in found}) == len(found) > 0
    assert all(i // 3 == j // 3 for i, j in found)
