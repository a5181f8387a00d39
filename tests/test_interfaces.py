"""Inputs that break tools of this kind: each gives one right result, by CLI, Python and HTTP."""

import asyncio
import csv
import json
import resource
import subprocess
import sys
import unicodedata
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from daemons import serving
from swatkit.testing import fake_service
from toys import FAILING

PAGES = "Interest rates rose and loans fell. " * 500
CASES = [
    ("I can [can] peaches.", {"start": 6, "pos": "v"}),
    ({"text": "They start an art class.", "target": "art"}, {"start": 14, "first": "arte"}),
    ({"text": "A light bag and a light room.", "target": "light"}, {"error": "twice"}),
    ("It was a [bargain]—nobody argued.", {"lemma": "bargain"}),
    ("The [dog’s] bowl", {"lemma": "dog", "first": "perro"}),
    ("The [dog's] bowl", {"lemma": "dog", "first": "perro"}),
    ("‘a [fair] price’", {"lemma": "fair", "pos": "a"}),
    ("🙂 The [bank] closed.", {"start": 6, "end": 10}),
    (unicodedata.normalize("NFD", "The café [closed]."), {"start": 10, "lemma": "close"}),
    ("As shown [1], the [cell] divides.", {"error": "[1], [cell]"}),
    ("BREAKING: [PLANT] TO CLOSE", {"lemma": "plant"}),
    ("[Banks] fell.", {"lemma": "bank"}),
    ("Who took my [keys?]", {"target": "keys", "first": "llave"}),
    ("", {"error": "empty"}),
    ("No mark.", {"error": "no word is marked"}),
    ("An [] mark.", {"error": "empty"}),
    ({"text": "short", "start": 2, "end": 9}, {"error": "no span"}),
    (f"{PAGES}She [plays] the violin. {PAGES}", {"start": len(PAGES) + 4, "first": "tocar"}),
    ("She [fries] the fish.", {"pos": "v"}),
    ("He ordered [fries].", {"pos": "n"}),
    ({"text": "He ordered [fries].", "pos": "v"}, {"first": "freír"}),
    ("I [saw] it.", {"lemma": "see"}),
    ("a rusty [saw]", {"lemma": "saw"}),
    ("She [left].", {"lemma": "leave"}),
    ("He [gave up] smoking.", {"lemma": "give up"}),
    ("He [gave] it up.", {"lemma": "give up"}),
    ("an [ice cream] van", {"first": "helado"}),
    ("The [blorft] hummed.", {"first": None, "note": "no dictionary"}),
    ("We met [Okonkwo] at noon.", {"first": "Okonkwo", "note": "name"}),
    ("It cost [42] pounds.", {"first": None, "note": "number"}),
    ("a [hotel] room", {"first": "hotel"}),
]
# Text as readers meet it. Where several first answers would do, `first` is a list.
REPORTED = csv.DictReader(
    (FAILING / "sentences.tsv").read_text("utf-8").splitlines(), delimiter="\t"
)
CASES += [
    (
        {"text": row["sentence"].replace("\\n", "\n"), "to": row["to"]},
        {"first": row["acceptable"].split(";")},
    )
    for row in REPORTED
]
KNOWN_MISSES = {
    "get the [hang]": "aprender a manejar, which the key does not list",
}
RECORDS = [
    {"id": str(at), **({"text": given} if isinstance(given, str) else given)}
    for at, (given, _) in enumerate(CASES)
]


def posted(url, record):
    try:
        with urlopen(url, json.dumps(record).encode()) as reply:
            return json.load(reply)
    except HTTPError as refusal:
        with refusal:
            return json.load(refusal)


@pytest.fixture(scope="module")
def answers(fusion):
    command = [sys.executable, "-m", "swatkit", "run", "-", "--format=jsonl", "--config=/dev/null"]
    lines = "\n".join(map(json.dumps, RECORDS))
    printed = subprocess.run(command, input=lines, capture_output=True, text=True).stdout
    with serving() as (_, url):
        return {
            "python": [result.to_dict() for result in fusion.stream(RECORDS)],
            "cli": list(map(json.loads, printed.splitlines())),
            "http": [posted(f"{url}/v1/substitute", record) for record in RECORDS],
        }


def case(at):
    text = RECORDS[at]["text"]
    known = [why for mark, why in KNOWN_MISSES.items() if mark in text]
    marks = [pytest.mark.xfail(strict=True, reason=why) for why in known]
    return pytest.param(at, id=text[:30], marks=marks)


@pytest.mark.parametrize("at", [case(at) for at in range(len(CASES))])
def test_each_interface_gives_the_right_result(answers, at):
    for interface, results in answers.items():
        result = results[at]
        found = result | {"first": next((s["lemma"] for s in result.get("substitutes", ())), None)}
        for name, expected in CASES[at][1].items():
            if name in ("error", "note"):
                is_right = expected in found[name]
            else:
                is_right = found[name] in (expected if isinstance(expected, list) else [expected])
            assert is_right, (interface, result)
        assert "error" in result or result == answers["python"][at]


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("line.txt", lambda: "word " * 30_000_000, "line 1: over 4,000,000"),
        ("text.txt", lambda: "word " * 300_000 + "[a]", "the limit is 1,000,000"),
        ("deep.jsonl", lambda: '{"a":' * 500_000, "nested too deeply"),
        ("deep.xml", lambda: "<a>\n" * 5_000_000, "line 201"),
        ("open.csv", lambda: 'text\n"' + "a\n" * 3_000_000, "line 2"),
        ("book.xlsx", lambda: "PK", "save it as CSV"),
        ("deep.toml", lambda: "a = " + "[" * 50_000, "nested too deeply"),
        ("long.toml", lambda: "#\n" * 1_000_000, "over 100,000"),
        ("windows.toml", lambda: '[a]\npath = "C:\\Users\\terms.csv"', "single quotes"),
    ],
    ids=lambda value: value if isinstance(value, str) and "." in value else "",
)
def test_input_past_a_limit_is_refused_under_a_memory_cap(name, make, cause):
    Path(name).write_text(make())
    arguments = ["a [dog]", "--config", name] if name.endswith("toml") else [name]
    command = [sys.executable, "-m", "swatkit", "run", *arguments, "--system=dict"]

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (400 << 20, 400 << 20))

    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, preexec_fn=cap
    ) as run:
        assert cause in run.stderr.readline()
        run.kill()
    Path(name).unlink()


@pytest.mark.parametrize("interface", ["cli", "http"])
async def test_what_a_service_gets_and_gives_back(interface, program):
    replies = {
        'R&D <b> "dog" ran': 'I+D <b> "perro" corrió',
        "The dog is echoed.": "The dog is echoed.",
        "The dog is lost.": "",
        "The dog is dropped.": "No queda nada.",
    }
    records = [{"text": text, "target": "dog", "explain": True} for text in replies]
    Path("in.jsonl").write_text("\n".join(map(json.dumps, records)))  # noqa: ASYNC240

    def ask():
        if interface == "http":
            with serving("--config=c.toml") as (_, url):
                return posted(f"{url}/v1/batch", {"queries": records, "explain": True})["results"]
        outcome = program("run", "in.jsonl", "--config=c.toml", "--format=jsonl", "--explain")
        assert outcome.returncode == 1
        return list(map(json.loads, outcome.stdout.splitlines()))

    async with fake_service(lambda r: {"translatedText": [replies[q] for q in r["q"]]}) as service:
        config = f'[translators.libretranslate]\nurl = "{service.url}"'
        Path("c.toml").write_text(config)  # noqa: ASYNC240
        marked, echoed, lost, dropped = await asyncio.to_thread(ask)
        service.requests.clear()
        await asyncio.to_thread(ask)
    assert marked["alignments"][0]["passage"]["text"] == 'I+D <b> "perro" corrió'
    assert "untranslated" in echoed["failures"][0]["error"]
    assert "empty" in lost["failures"][0]["error"]
    assert ("failures" in dropped, dropped["substitutes"][0]["lemma"]) == (False, "perro")
    asked_again = {text for request in service.requests for text in request["q"]}
    assert asked_again == {"The dog is echoed.", "The dog is lost."}
