import csv
import hashlib
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import swatkit
from swatkit_lexicon.importing.catalogue import File, Resource, catalogue

CONTENT = b"# English :: Spanish dictionary\nblorft {n} :: zumbador {m}\n"
SHA256 = hashlib.sha256(CONTENT).hexdigest()
SAMPLE = Path(__file__).parent.parent / "examples" / "sample"


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    file = File((tmp_path / "origin" / "w.txt").as_uri(), SHA256, len(CONTENT))
    resources = {"toy-es": Resource("A toy", "CC0", "wiktionary", [file])}
    monkeypatch.setattr("swatkit_lexicon.importing.data_command.catalogue", lambda: resources)
    (tmp_path / "mirror").mkdir()
    (tmp_path / "mirror" / SHA256).write_bytes(CONTENT)
    monkeypatch.setenv("SWATKIT_MIRROR", str(tmp_path / "mirror"))
    return tmp_path / "mirror"


def test_what_is_installed_is_used_and_signed_until_it_is_removed(cli, mirror):
    def state():
        signature = cli("evaluate", f"{SAMPLE}.xml", f"{SAMPLE}.gold").stdout.splitlines()[-1]
        listed = json.loads(cli("data", "list", "--json").stdout)["resources"]["toy-es"]
        return (
            listed["installed"],
            "toy-es@" in signature,
            "zumbador" in cli("run", "a [blorft]").stdout,
        )

    assert state() == (False, False, False)
    assert cli("data", "install", "toy").stdout.startswith("toy-es: 0.0 MB, CC0")
    assert state() == (True, True, True)
    cli("data", "remove", "es")
    assert state() == (False, False, False)


def test_a_mirror_can_be_a_url(cli, mirror, monkeypatch):
    handler = partial(SimpleHTTPRequestHandler, directory=mirror)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("SWATKIT_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        outcome = cli("data", "install", "toy-es")
        server.shutdown()
    assert "Installed toy-es: 1 pairs" in outcome.stdout


def test_the_origin_is_tried_when_the_mirror_lacks_a_file(cli, mirror):
    (mirror.parent / "origin").mkdir()
    (mirror / SHA256).rename(mirror.parent / "origin" / "w.txt")
    assert cli("data", "install", "all").exit_code == 0


@pytest.mark.parametrize("content", [CONTENT[:-1], CONTENT + b"x", CONTENT.upper()])
def test_a_changed_file_is_not_installed(cli, mirror, content):
    (mirror / SHA256).write_bytes(content)
    outcome = cli("data", "install", "toy-es")
    assert (outcome.exit_code, "SHA-256" in outcome.stderr) == (1, True)
    assert not list(swatkit.data_folder().iterdir())


def test_the_catalogue_has_every_licensed_source(data):
    rows = csv.DictReader((data / "sources.tsv").read_text().splitlines(), delimiter="\t")
    assert {
        (f.url, f.sha256, f.size, r.licence) for r in catalogue().values() for f in r.files
    } == {
        (row["url"], row["sha256"], int(row["bytes"]), row["licence"])
        for row in rows
        if row["licence"] != "none stated"
    }


def test_real_files_install(cli, data, monkeypatch):
    monkeypatch.setenv("SWATKIT_MIRROR", str(data / "mirror"))
    assert cli("data", "install", "wiktionary-fr", "ntrex").stdout.count("Installed") == 2


@pytest.mark.parametrize(
    ("to", "trainer", "vehicles"),
    [
        ("fr", "entraîneur", "bus autobus autocar car"),
        ("it", "allenatore", "bus autobus pullman"),
        ("de", "Trainer", "Bus Reisebus"),
        ("nl", "trainer coach", "bus autobus touringcar"),
        ("pt-BR", "treinador", "ônibus autocarro"),
    ],
)
def test_each_language_follows_the_sense_from_the_wheel_alone(fusion, to, trainer, vehicles):
    texts = "The [coach] told the team to rest.", "We took the night [coach] to Leeds."
    one, other = (fusion.substitute(text, to=to).substitutes[0].lemma for text in texts)
    assert one in trainer.split()
    assert other in vehicles.split()


def test_an_unsupported_language_lists_the_others(cli, fusion):
    outcome = cli("run", "a [dog]", "--to", "ja")
    assert (outcome.exit_code, "de, es, fr, it, nl, pt" in outcome.stderr) == (2, True)
    with pytest.raises(swatkit.ConfigError, match="Supported: de"):
        fusion.substitute("a [dog]", to="ja")
