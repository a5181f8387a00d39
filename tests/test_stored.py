"""What released versions stored opens whole, and what is damaged is named."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import swatkit
from swatkit import Gap, Limits
from swatkit.remote.cache import cache_file
from swatkit.testing import plugin
from swatkit_lexicon.storage import read_only_uri
from swatkit_ngram.counts import Counts
from toys import STORED, lemmas


def install(name):
    swatkit.data_folder().mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(STORED / f"format-1-{name}.lexicon", swatkit.data_folder()))


@pytest.mark.parametrize(
    ("name", "counts"), [("format-1.ngrams", [2, 3]), ("format-2.ngrams", [2, 3])]
)
def test_ngram_stores(name, counts):
    (matches,) = Counts(STORED / name).count_batch([Gap(("un",), (), ("dos",), "es")])
    assert sorted(match.count for match in matches) == counts


async def test_lexicons_of_format_1_open_and_stay_as_they_are():
    paths = [install(name) for name in ("dictionary", "memory", "thesaurus")]
    async with swatkit.Engine(top=50) as engine:
        assert lemmas(await engine.substitute("a [blorft]", to="de")) == ["Summer", "Brummding"]
        coach = await engine.substitute("We took the night [coach] to Leeds.", to="de")
        assert "Überlandkutsche" in lemmas(coach)[:6]
        assert (await engine.substitute("Ask whether the [driver] is ready.")).best == (
            "controlador",
        )
        assert "format-1-thesaurus@" in engine.components["thesauri.lexicon"]
    assert all(path.read_bytes() == (STORED / path.name).read_bytes() for path in paths)


def test_they_open_where_the_home_cannot_be_written(cli, monkeypatch):
    Path("file").touch()
    monkeypatch.setenv("SWATKIT_HOME", "file/home")
    path = json.dumps(str(STORED / "format-1-dictionary.lexicon"))
    Path("c.toml").write_text(f'[dictionaries.mine]\nplugin = "lexicon"\npath = {path}')
    assert "Summer" in cli("run", "a [blorft]", "--to=de", "--config=c.toml").stdout


@pytest.mark.parametrize("is_old", [True, False])
def test_a_lexicon_with_a_few_bytes_changed_is_named_as_damaged(cli, is_old):
    if is_old:
        install("dictionary")
    else:
        Path("w.txt").write_text("blorft {n} :: Summer, Brummding\n")
        cli("lexicon", "import", "w.txt", "--to=de")
    (path,) = swatkit.data_folder().iterdir()
    assert "Summer" in cli("run", "a [blorft]", "--to=de").stdout
    path.write_bytes(path.read_bytes().replace(b"Summer", b"Hummer"))
    outcome = cli("run", "a [blorft]", "--to=de")
    assert (outcome.exit_code, f"{path} is damaged" in outcome.stderr) == (2, True)


def test_weights_of_format_1_open_and_their_lost_signals_are_named(cli):
    weights = STORED / "format-1-weights.json"
    outcome = cli(
        "run", "She [plays] the violin.", "--weights", weights, "--format=jsonl", "--explain"
    )
    first = json.loads(outcome.stdout)["substitutes"][0]
    assert (first["lemma"], "rankers.lexicon.confidence" in first["evidence"]) == ("tocar", True)
    assert "no longer exist: compound, rankers.lexicon.aligned" in outcome.stderr


@pytest.mark.parametrize(
    ("content", "status", "said"),
    [
        ({"weights": {"rankers.lexicon.meening": 1}}, 2, "did you mean 'rankers.lexicon.meaning'"),
        ({"weights": {"rankers.lexicn.meaning": 1}}, 0, "rankers.lexicn is not in use"),
        ({"weights": {"coherense": 1}}, 2, "did you mean 'coherence'"),
        ({"weights": {}, "coverge": 0.5}, 2, "coverge"),
    ],
)
def test_a_misspelt_key_in_a_weights_file_is_named(cli, content, status, said):
    Path("w.json").write_text(json.dumps({"format": 2} | content))
    outcome = cli("run", "a [dog]", "--weights=w.json")
    assert (outcome.exit_code, said in outcome.stderr) == (status, True)


class Words:
    limits = Limits(remote=True)

    async def lookup(self, word):
        return ["fresco"]


class Sentences:
    limits = Limits(remote=True)

    async def translate(self, message):
        raise AssertionError("the cache has it")


async def test_a_cache_of_format_1_still_answers():
    cache_file().parent.mkdir(parents=True)
    shutil.copy(STORED / "format-1-cache.sqlite", cache_file())
    remote = plugin(dictionaries={"words": Words}, translators={"sentences": Sentences})
    async with swatkit.Engine(plugins=[remote], offline=True) as engine:
        result = await engine.substitute("The [dog] sleeps.")
    assert (result.ok, "tuso" in lemmas(result)) == (True, True)
    assert result.alignments[0].passage.text == "El chucho duerme."


@pytest.mark.parametrize("start", [0, 4096], ids=["its header", "its pages"])
async def test_a_damaged_cache_is_set_aside(start, caplog):
    async def ask():
        async with swatkit.Engine("dict", plugins=[plugin(dictionaries={"w": Words})]) as engine:
            return await engine.substitute("a [dog]")

    whole = await ask()
    content = cache_file().read_bytes()
    cache_file().write_bytes(content[:start] + b"\x07" * (len(content) - start))
    assert await ask() == whole
    assert "set aside" in caplog.text
    with closing(sqlite3.connect(cache_file())) as database:
        assert database.execute("SELECT count(*) FROM answers").fetchall() == [(1,)]


def test_a_damaged_cache_can_be_cleared(cli):
    cache_file().parent.mkdir(parents=True)
    cache_file().write_bytes(b"\x07" * 9000)
    outcome = cli("cache", "clear")
    assert (outcome.exit_code, "set aside" in outcome.stderr) == (0, True)


def test_a_network_path_has_no_authority_in_its_uri():
    assert read_only_uri("file://server/share/a").startswith("file:////server/share/a?")
    assert read_only_uri("file:///C:/a").startswith("file:///C:/a?")
