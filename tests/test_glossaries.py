"""A translator's own terms: as tools save them, in running text, and in every system."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import swatkit
from swatkit import Word
from swatkit.testing import fake, plugin
from swatkit_glossary.glossary import Glossary
from toys import FAILING, lemmas


def engine_with(path, system=None, plugins=(), **options):
    config = {"dictionaries": {"glossary": {"path": str(path), **options}}}
    return swatkit.BlockingEngine(system, config=config, plugins=plugins)


def written(content, name="terms.csv"):
    Path(name).write_text(content, "utf-8")
    return Path(name)


def entries(path, word, pos=None, to="es", region=None, **options):
    return Glossary(path, **options).lookup_batch([Word(word, pos, "en", to, region)])[0]


@pytest.mark.parametrize(
    "name",
    "2008.tbx ntig.tbx empty-row.csv locales.csv no-header.txt term-headings.csv utf16.txt".split(),
)
def test_files_as_tools_save_them(name):
    found = [entries(FAILING / f"glossary-{name}", word) for word in ("file", "run")]
    assert [[entry.lemma for entry in own] for own in found] == [["fichero"], ["lanzar"]]


def test_tbx_of_2019_with_a_deprecated_term():
    path = written(
        '<tbx xmlns="urn:iso:std:iso:30042:ed-2"><text><body><conceptEntry>'
        '<langSec xml:lang="en"><termSec><term>file</term></termSec></langSec>'
        '<langSec xml:lang="es"><termSec><term>fichero</term></termSec>'
        "<termSec><term>archivo</term>"
        '<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote>'
        "</termSec></langSec>"
        "</conceptEntry></body></text></tbx>",
        "terms.tbx",
    )
    assert [(e.lemma, e.rule) for e in entries(path, "file")] == [
        ("fichero", "first"),
        ("archivo", "banned"),
    ]


def test_memoqs_columns_and_a_column_for_each_region():
    path = written(
        "Entry_ID,English_Def,English,Term_Info,English,Portuguese_Brazil,Portuguese_Portugal\n"
        "1,a store of data,file,CasePermissive,data file,arquivo,ficheiro\n"
    )
    assert [entry.lemma for entry in entries(path, "data file", to="pt", region="PT")] == [
        "ficheiro"
    ]
    assert [entry.lemma for entry in entries(path, "file", to="pt")] == ["arquivo", "ficheiro"]


def test_notes_in_a_cell_are_notes():
    words = "file driver folder screen mouse keyboard".split()
    found = [entry for word in words for entry in entries(FAILING / "glossary-notes.csv", word)]
    assert [f"{entry.lemma} {entry.gender}" for entry in found] == [
        "fichero m", "controlador m", "carpeta f", "pantalla f", "ratón m", "teclado m",
    ]  # fmt: skip
    assert found[4].plural == "ratones"
    assert entries(FAILING / "glossary-notes.csv", "run", "n") == []
    assert entries(FAILING / "glossary-notes.csv", "printer", "n")[0].lemma == "impresora X"


def test_a_row_that_cannot_be_used_is_named_and_the_rest_are_used(cli):
    written('source,target\nbus,\ndog,"chucho\ncat,minino\ncow,\n')
    outcome = cli(
        "run",
        "a [cat]",
        "--format=best",
        "--config",
        written('[dictionaries.glossary]\npath="terms.csv"', "c.toml"),
    )
    assert outcome.stdout.endswith(":: minino\n")
    assert "Skipped 2: a row without both a term and its translation (the first: " in outcome.stderr
    assert "terms.csv, line 3)" in outcome.stderr


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("source,target\ndog,chucho\n", "is for es, so it is not used for fr"),
        ("source,target\n", "has no terms"),
    ],
)
def test_a_glossary_that_changes_nothing_says_so(cli, content, said):
    written(content)
    outcome = cli(
        "run",
        "a [dog]",
        "--to=fr",
        "--config",
        written('[dictionaries.glossary]\npath="terms.csv"', "c.toml"),
    )
    assert outcome.stderr.count(said) == 1


def test_columns_the_wrong_way_round_are_refused():
    with pytest.raises(swatkit.InputError, match="not English terms"):
        Glossary(written("fichero\tfile\ncontrolador\tdriver\n"))


def test_terms_are_found_in_running_text():
    cases = {
        "Open a pull [request] today.": "solicitud de cambios",
        "Two [pull] requests are open.": "solicitud de cambios",
        "Open [Settings] and wait.": "ajustes X",
        "Send an [email] now.": "correo X",
        "She [logged] in at nine.": "identificarse",
        "Both hard [drives] failed.": "disco rígido",
        "The [widgets] broke.": "chisme X",
    }
    with engine_with(FAILING / "glossary-phrases.csv") as engine:
        assert {text: engine.substitute(text).best[0] for text in cases} == cases
        assert engine.substitute("I made a [request].").best != ("solicitud de cambios",)
        (opened, term) = engine.gloss("Open a pull request.")
    assert (opened.lemma, term.lemma, term.spans) == ("open", "pull request", ((7, 11), (12, 19)))


def test_capitals_count_where_they_are_meant():
    with engine_with(FAILING / "glossary-capitals.csv") as engine:
        assert engine.substitute("She works the night [shift].").best == ("turno de noche",)
        assert engine.substitute("Hold [SHIFT] and click.").best == ("Mayús",)
    with engine_with(written("source,target\nfile,fichero\ndog,chucho\nWord,Word\n")) as engine:
        assert engine.substitute("Say the [word] again.").best == ("palabra",)
        assert engine.substitute("Open it in [Word] first.").best == ("Word",)
        assert engine.substitute("OPEN THE [FILE]").best == ("fichero",)


@pytest.mark.parametrize("system", ["fusion", "swat-e", "swat-s", "dict", "dictcorp"])
def test_bans_and_first_terms_hold_in_every_system(system):
    text, path = "The [car] stops.", written("source,target\ncar,coche\n", "ban.csv")
    mt = [plugin(translators={"mt": fake("translators", {"The car stops.": "El coche para."})})]
    with engine_with(path, system, mt, mode="ban") as engine:
        banned = engine.substitute(text)
    assert banned.best
    assert "coche" not in {*lemmas(banned), *banned.best, *banned.oot}
    with engine_with(written("source,target\ncar,guau; guauguau\n"), system, mt) as engine:
        first = engine.substitute(text)
    assert (first.best, first.oot[:2], lemmas(first)[:2]) == (
        ("guau",),
        ("guau", "guauguau"),
        ["guau", "guauguau"],
    )
    assert "coche" in lemmas(first)


CELL = st.text('ab ,;()[]{}."\t#-é', max_size=12)


@given(st.lists(st.tuples(CELL, CELL), max_size=5), st.booleans())
def test_noise_is_read_or_refused(rows, has_header):
    lines = [*(["source\ttarget"] if has_header else []), *map("\t".join, rows)]
    try:
        glossary = Glossary(written("\n".join(lines)))
    except swatkit.InputError as error:
        assert "terms.csv" in str(error)  # noqa: PT017
    else:
        found = glossary.lookup_batch([Word(source) for source, _ in rows])
        assert all(entry.lemma == entry.lemma.strip() != "" for own in found for entry in own), (
            json.dumps(rows)
        )
