"""The contract catches each usual mistake, and every local built-in keeps it."""

import asyncio
import sqlite3
import time
from pathlib import Path

import aiohttp
import pytest

from swatkit import Analysis, Choice, Passage, Reading
from swatkit.testing import ContractError, check_contract, fake
from swatkit_encoder.analyser import Analyser
from swatkit_lexicon.packs.compiling import compile_pack
from swatkit_lexicon.packs.layout import About, Link, Term
from toys import check_built_in


class Sound:
    async def lookup(self, word):
        return [word.text.upper()]


class Blocking(Sound):
    async def lookup(self, word):
        time.sleep(0.03)  # noqa: ASYNC251
        return await super().lookup(word)


class Sorting:
    def lookup_batch(self, words):
        return sorted([word.text] for word in words)


class Dropping:
    def lookup_batch(self, words):
        return [[word.text] for word in words[:2]]


class Unmanaged(Sound):
    def close(self):
        pass


class LeavingASession(Sound):
    async def __aenter__(self):
        self.session = aiohttp.ClientSession()
        asyncio.current_task().get_loop().leaked = self.session.close

    async def __aexit__(self, *_):
        pass


class LeavingAFile(Sound):
    def __init__(self):
        self.database = sqlite3.connect("words.db", check_same_thread=False)
        self.database.execute("CREATE TABLE t (x)")
        LeavingAFile.close_up = self.database.close


class LeavingATask(Sound):
    async def lookup(self, word):
        self.tasks = [*getattr(self, "tasks", ()), asyncio.create_task(asyncio.sleep(9))]
        return [word.text]


class Overshooting:
    async def align(self, bitext):
        return 0, len(bitext.translation.encode())


@pytest.mark.parametrize(
    ("kind", "factory", "complaint"),
    [
        ("dictionaries", Blocking, "blocks the event loop"),
        ("dictionaries", Sorting, "keep its order"),
        ("dictionaries", Dropping, "2 answers to 5 requests"),
        ("dictionaries", Unmanaged, "nothing calls its `close`"),
        ("dictionaries", LeavingASession, "leaves `session` open"),
        ("dictionaries", LeavingAFile, "words.db"),
        ("dictionaries", LeavingATask, "the task sleep"),
        ("dictionaries", fake("dictionaries", {"dog": "perro"}), "must return a list"),
        ("dictionaries", fake("dictionaries", {"blorft": KeyError("blorft")}), "KeyError"),
        ("dictionaries", fake("dictionaries", {}), "one answer to everything"),
        ("aligners", Overshooting, "outside its sentence"),
    ],
)
async def test_a_mistake_is_caught(kind, factory, complaint):
    with pytest.raises(ContractError, match=complaint):
        await check_contract(kind, factory)
    if factory is LeavingASession:
        await asyncio.get_running_loop().leaked()
    if factory is LeavingAFile:
        LeavingAFile.close_up()


@pytest.mark.parametrize(
    "label",
    [
        "analysers.lexicon",
        "analysers.encoder",
        "dictionaries.lexicon",
        "thesauri.lexicon",
        "stemmers.lancaster",
        "lemmatisers.lexicon",
        "lemmatisers.simplemma",
        "ngrams.ngram",
        "rankers.lexicon",
        "inflectors.spanish",
    ],
)
async def test_built_ins(label):
    await check_built_in(*label.split("."))


async def test_built_ins_that_need_a_file(tmp_path):
    Path("terms.csv").write_text("source,target\ndog,chucho\n")  # noqa: ASYNC240
    await check_built_in("dictionaries", "glossary", {"path": "terms.csv"})
    path = tmp_path / "home" / "data" / "mine.lexicon"
    path.parent.mkdir(parents=True)
    compile_pack(path, About("en", "es", "memory"), [Link("dog.n", Term("chucho"))])
    await check_built_in("dictionaries", "memories")
    await check_built_in("dictionaries", "lexicon", {"path": str(path)})


async def test_the_encoders_ranker():
    readings = [Reading(word, "n") for word in ("dog", "house")]
    hints = [Analysis(Passage(r.lemma, 0, len(r.lemma)), readings=(r,)) for r in readings]
    analyses = Analyser().analyse_batch(hints)
    choices = [Choice(each, each.readings[0], ("perro", "casa"), "es") for each in analyses]
    await check_built_in("rankers", "encoder", requests=choices)
