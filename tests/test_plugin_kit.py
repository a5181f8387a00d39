"""`swatkit new-plugin`, and the tutorial."""

import asyncio
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from swatkit.cli.new_plugin import TEMPLATES
from swatkit.extension.hooks import __dict__ as hooks
from swatkit.testing import fake_service

ROOT = Path(__file__).parent.parent
TUTORIAL = (ROOT / "docs" / "tutorial.md").read_text("utf-8")
STEPS = re.findall(r"(?:^`(\S+)`:\n\n)?^```\w+\n(.*?)^```", TUTORIAL, re.DOTALL | re.MULTILINE)


def test_there_is_a_template_for_every_hook():
    wanted = {name.removeprefix("register_") for name in hooks if name.startswith("register_")}
    # These two are one of a kind: the built-in plugin is the example.
    assert {parts["hook"] for parts in TEMPLATES["kinds"].values()} == wanted - {
        "grammars",
        "clusters",
    }


@pytest.mark.parametrize("kind", TEMPLATES["kinds"])
def test_a_new_plugin_passes_its_own_tests(cli, kind):
    assert cli("new-plugin", "My_words", "--kind", kind).exit_code == 0
    command = [sys.executable, "-m", "pytest", "-q", "-p", "asyncio", "-p", "no:cacheprovider"]
    bare = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    outcome = subprocess.run(
        command, cwd="swatkit-my-words", env=bare, capture_output=True, text=True
    )
    assert outcome.returncode == 0, outcome.stdout


@pytest.mark.parametrize("name", ["../up", "two words", "9lives", "glossary", "taken"])
def test_a_bad_or_taken_name_writes_nothing(cli, name):
    Path("swatkit-taken").mkdir()
    assert cli("new-plugin", name).exit_code == 2
    assert list(Path().rglob("*")) == [Path("swatkit-taken")]


def test_the_tutorials_plugin_is_short():
    assert len(dict(STEPS)["swatkit_webwords/__init__.py"].splitlines()) <= 25


@pytest.mark.skipif(not os.environ.get("SWATKIT_TEST_ALL"), reason="it installs from a registry")
async def test_the_tutorial_in_a_clean_environment(tmp_path):
    script = [f"{sys.executable} -m venv venv", ". venv/bin/activate", f"pip install -q {ROOT}"]
    script += [f"cat > {name} <<'END'\n{text}END" if name else text for name, text in STEPS]
    clean = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"} | {"PIP_NO_COMPILE": "0"}
    async with fake_service(lambda request: ["chucho"]) as service:
        text = "\n".join(script).replace("http://127.0.0.1:8080", service.url)
        command = ["bash", "-e", "-o", "pipefail", "-c", text]
        outcome = await asyncio.to_thread(
            subprocess.run, command, env=clean, capture_output=True, text=True
        )
    assert outcome.returncode == 0, outcome.stdout[-2000:] + outcome.stderr[-2000:]
    assert "2 passed" in outcome.stdout
    assert service.requests == [{"q": "dog", "to": "es"}]
