"""Against the real Apertium, and a real APy server."""

import json
import subprocess
import time
from pathlib import Path

import pytest

import swatkit
from daemons import free_port, require, require_apertium, running
from swatkit import Message
from swatkit_apertium.local import Apertium
from toys import check_built_in

# APy has no option for its address, and would listen on all of them.
ON_LOOPBACK = """
from functools import partialmethod
from tornado.tcpserver import TCPServer
from apertium_apy.apy import main
TCPServer.bind = partialmethod(TCPServer.bind, address="127.0.0.1")
main()
"""


@pytest.fixture(scope="module")
def apy():
    port = free_port()
    require_apertium()
    interpreter = Path(require("apertium-apy")).read_text().split()[0].removeprefix("#!")
    with running([interpreter, "-c", ON_LOOPBACK, "-p", port, "/usr/share/apertium/modes"], port):
        yield {"apy": {"url": f"http://127.0.0.1:{port}"}}


@pytest.fixture
def local():
    require_apertium()
    return {"apertium": {}}


@pytest.fixture(params=["local", "apy"])
def translators(request):
    return request.getfixturevalue(request.param)


async def test_swat_s_finds_the_target(translators):
    texts = [
        "The [dogs] are sleeping in the garden.",
        "He wrote <b> & [1] ^x$ / @home \\ {y} near the <head>house</head>.",
        "The blorft is near the [river].",
    ]
    async with swatkit.Engine("swat-s", config={"translators": translators}) as engine:
        found = [result.alignments[0] async for result in engine.stream(texts)]
    assert [(each.passage.word, each.lemma) for each in found] == [
        ("perros", "perro"),
        ("casa", "casa"),
        ("río", "río"),
    ]
    assert "& [1] ^" in found[1].passage.text
    assert "blorft" not in found[2].passage.text


async def test_a_missing_pair_is_a_failure(translators):
    async with swatkit.Engine(config={"translators": translators}, to="de") as engine:
        result = await engine.substitute("The [dog] sleeps.")
    assert "pair" in result.failures[0].error


async def test_one_pipeline_serves_every_batch_in_each_direction_and_then_ends(local):
    async with Apertium() as apertium:
        for _ in range(3):
            there = await apertium.translate_batch([Message(t, "en", "es") for t in ("dog", "zzq")])
            assert [text and text.lower() for text in there] == ["perro", None]
        (back,) = await apertium.translate_batch([Message("perro", "es", "en")])
        assert back.lower() == "dog"
        groups = [str(process.pid) for process in apertium._pipelines.values()]
    assert len(groups) == 2
    assert have_ended(groups)


def have_ended(groups):
    """A killed process may take a moment to go."""
    for _ in range(200):
        states = subprocess.run(["ps", "-o", "stat=", "-g", ",".join(groups)], capture_output=True)
        if all(state.startswith(b"Z") for state in states.stdout.split()):
            return True
        time.sleep(0.05)
    return False


async def test_a_translation_does_not_depend_on_those_before_it(local):
    sentence, other = "I write it and I reserve my decision.", "He is known to all."
    async with Apertium() as apertium:
        messages = [Message(text, "en", "es") for text in (sentence, other, sentence)]
        before, _, after = await apertium.translate_batch(messages)
    assert before == after


async def test_each_reply_is_its_own_requests(local):
    texts = [
        "The cat \uffff sleeps.",
        "The dog \0 eats [] bread.",
        "The horse is white.",
        "The cow drinks.",
    ]
    async with Apertium() as apertium:
        replies = await apertium.translate_batch([Message(text, "en", "es") for text in texts])
    animals = ["gato", "perro", "caballo", "vaca"]
    assert [[each for each in animals if each in reply] for reply in replies] == [
        [each] for each in animals
    ]


async def test_a_pair_that_debian_lacks_is_not_offered_by_apt_and_may_have_short_codes(
    local, tmp_path
):
    message = Message("The dog sleeps.", "en", "pt")
    with pytest.raises(swatkit.LanguageError, match="Debian does not package it"):
        await Apertium().translate_batch([message])
    (tmp_path / "en-pt.mode").symlink_to("/usr/share/apertium/modes/eng-spa.mode")
    async with Apertium(tmp_path) as apertium:
        assert "perro" in (await apertium.translate_batch([message]))[0]


def test_the_development_set(local, cli, data):
    def report(*arguments):
        files = data / "gold/clls-dev.data", data / "gold/clls-dev.gold"
        outcome = cli("evaluate", *files, "--json", *arguments)
        assert outcome.exit_code == 0
        return json.loads(outcome.stdout)["best"]

    swat_s = report("--system=swat-s", "--translator=apertium")
    assert swat_s["answered"] == 400
    assert swat_s["by_step"].get("none", {"items": 0})["items"] <= 40
    assert report("--translator=apertium")["recall"] >= report()["recall"] - 0.2


async def test_the_contract(translators):
    ((name, options),) = translators.items()
    await check_built_in("translators", name, options)
