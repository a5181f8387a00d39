"""What a host application can count on, and glossing."""

import asyncio
import itertools
import json
import pickle
import subprocess
import sys
from contextlib import aclosing
from importlib.resources import files

import aiohttp
import pytest

import swatkit
from swatkit.systems.fusion import Ranking
from swatkit_encoder.network import Network

PASSAGE = (
    "🙂 The coach’s players gave up [1] at 9 o'clock. They didn't rest; see https://x.example/a_b.\n\n"
    "A second coach took the players, their bags, their boots, the manager and every single one of "
    "the supporters who had travelled through the night from the far north of the country to "
    "watch the match back to the station."
)


async def test_a_lent_session_is_used_and_left_open(services):
    seen = []

    async def note(_session, _context, request):
        seen.append(request.url.path)

    tracing = aiohttp.TraceConfig()
    tracing.on_request_start.append(note)
    config = {"translators": {"libretranslate": {"url": services.url}}}
    async with aiohttp.ClientSession(trace_configs=[tracing], raise_for_status=True) as session:
        async with swatkit.Engine(config=config, session=session) as engine:
            assert (await engine.substitute("the [dog] barks")).alignments
        assert (seen, session.closed) == (["/translate"], False)


async def test_two_engines_run_side_by_side():
    async with swatkit.Engine(to="de") as german, swatkit.Engine("dict", top=2) as plain:
        results = await asyncio.gather(*(e.substitute("a [dog]") for e in [german, plain] * 5))
    assert [result.best for result in results] == [("Hund",), ("perro",)] * 5


def test_an_engine_leaves_its_host_as_it_was():
    script = """
import gc, logging, os, signal, sys, threading, swatkit
def state():
    return (logging.root.handlers[:], logging.root.level, gc.get_threshold(), dict(os.environ),
            sys.getswitchinterval(), signal.getsignal(signal.SIGINT), threading.active_count())
before = state()
with swatkit.BlockingEngine() as engine:
    engine.gloss("The dogs sleep.")
assert state() == before
"""
    outcome = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (outcome.returncode, outcome.stdout, outcome.stderr) == (0, "", "")


def test_a_run_starts_no_telemetry_and_writes_nothing_at_home(program, tmp_path):
    """With its telemetry on, ONNX Runtime keeps a device id and a queue of events there."""
    (home := tmp_path / "user").mkdir()
    assert program("run", "The [coach] left.", env={"HOME": str(home)}).returncode == 0
    assert list(home.rglob("*")) == []


def test_telemetry_is_switched_off_by_the_call_that_windows_heeds_too(monkeypatch):
    Network()  # first, so that the library starts with its telemetry off
    calls = []
    monkeypatch.setattr("onnxruntime.disable_telemetry_events", lambda: calls.append(0))
    Network()
    assert calls


def test_an_explanation_is_built_only_when_it_is_read(fusion, monkeypatch):
    built, explain = [], Ranking.explain
    monkeypatch.setattr(Ranking, "explain", lambda *call: built.append(0) or explain(*call))
    result = fusion.substitute("a [dog]")
    assert (result.to_dict()["lemma"], built) == ("dog", [])
    assert json.dumps(result.substitutes[0].evidence) != "{}"
    assert (len(built), pickle.loads(pickle.dumps(result))) == (1, result)


async def test_a_text_without_end_streams_and_is_read_only_a_little_ahead():
    read = itertools.count()
    lines = ("The dogs sleep\nin the garden. " for _ in read)
    async with swatkit.Engine("dict") as engine, aclosing(engine.gloss_stream(lines)) as results:
        found = [await anext(results) for _ in range(3000)]
    assert [(each.target, each.start) for each in found[-2:]] == [
        ("sleep", 29_979),
        ("garden", 29_992),
    ]
    assert next(read) < 1500


def test_a_text_in_pieces_is_glossed_as_a_whole_one(fusion):
    text = PASSAGE * 15
    pieces = [text[at : at + 7] for at in range(0, len(text), 7)]
    assert list(fusion.gloss_stream(pieces, top=1)) == fusion.gloss(text, top=1)


def test_the_package_is_typed():
    assert (files("swatkit") / "py.typed").is_file()


def test_a_gloss_covers_the_content_words_and_encodes_each_sentence_once(fusion, monkeypatch):
    passes, encode = [], Network.encode
    monkeypatch.setattr(Network, "encode", lambda *call: passes.append(0) or encode(*call))
    results = fusion.gloss(PASSAGE, top=2)
    assert len(passes) == 3
    assert all(PASSAGE[r.start : r.end] == r.target and len(r.substitutes) <= 2 for r in results)
    lemmas = [result.lemma for result in results]
    assert lemmas[:7] == ["coach", "player", "give up", "o'clock", "rest", "see", "second"]


def test_a_gloss_of_a_short_sentence_is_its_single_answers(fusion):
    text = "She plays the violin, and he plays football."
    results = fusion.gloss(text, to="it")
    assert results == [fusion.substitute(text, start=r.start, end=r.end, to="it") for r in results]
    assert len(results) == 4


@pytest.mark.parametrize("text", ["", "word " * 300_000], ids=["empty", "long"])
def test_a_passage_that_cannot_be_glossed(fusion, text):
    with pytest.raises(swatkit.InputError):
        fusion.gloss(text)
