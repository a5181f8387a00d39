import json
import runpy
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote
from urllib.request import urlopen

from aiohttp.test_utils import TestClient, TestServer

from daemons import free_port, require_apertium, running

EXAMPLES = Path(__file__).parent.parent / "examples"
TEXT = "The [coach] told the team to rest."


def printed(name, *arguments):
    return subprocess.check_output([sys.executable, EXAMPLES / name, *arguments], text=True)


def test_script():
    lines = printed("script.py", "The dogs are sleeping.").splitlines()
    assert [line.split(",")[0] for line in lines] == ["dogs: perros", "sleeping: durmiendo"]


def test_custom_ranker():
    lemma, move = printed("custom_ranker.py").split()
    assert lemma in ("instructor", "maestro")
    assert float(move) > 0


def test_paper_tables():
    require_apertium()
    text = printed("paper_tables.py", EXAMPLES / "sample.xml", EXAMPLES / "sample.gold", "apertium")
    tables = [table.splitlines()[2:] for table in text.strip().split("\n\n")]
    assert list(map(len, tables)) == [4, 4, 6]
    assert all(float(row.split()[-2]) > 0 for row in tables[0])


async def test_aiohttp_app():
    app = runpy.run_path(EXAMPLES / "aiohttp_app.py")["make_app"]()
    async with TestClient(TestServer(app)) as client:
        reply = await (await client.get("/substitutes", params={"text": TEXT})).json()
        assert reply["substitutes"][0]["lemma"] == "entrenador"
        assert (await client.get("/substitutes", params={"text": "no mark"})).status == 400


def test_fastapi_app():
    port = free_port()
    command = [sys.executable, "-m", "uvicorn", "--app-dir", EXAMPLES, "fastapi_app:app"]
    url = f"http://127.0.0.1:{port}/substitutes?to=de&text={quote(TEXT)}"
    with running([*command, "--port", port], port), urlopen(url) as reply:
        assert json.load(reply)["substitutes"][0]["lemma"] == "Trainer"
