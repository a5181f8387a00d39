"""The examples in the docs: `python` blocks run, `toml` blocks load, `console` blocks print."""

import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from swatkit.extension import hooks
from swatkit.extension.registry import Registry
from swatkit.kinds import KINDS
from swatkit.runtime.config import load_config
from swatkit.runtime.plan import plan_components, plan_system

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return [
        pytest.param(block, id=f"{page.name}-{number}")
        for page in PAGES
        if page.name != "tutorial.md"  # its steps depend on each other: see test_plugin_kit.py
        for number, block in enumerate(
            re.findall(
                rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
            )
        )
    ]


def without_scores(output):
    """A score's last digit, and so the order of close lower ranks, varies by processor."""
    return re.sub(r"\d+\.\d+|█|(?<=\n  [2-9]) .*", "", output).split()


@pytest.fixture(autouse=True)
def examples(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")


@pytest.mark.parametrize("block", blocks("python"))
def test_python(block):
    printed = subprocess.check_output([sys.executable, "-c", block], text=True).splitlines()
    assert printed == re.findall(r"  # prints (.*)", block)


@pytest.mark.parametrize("block", blocks("toml"))
def test_toml(block):
    content = tomllib.loads(block)
    if "project" in content:
        assert content["project"]["entry-points"]["swatkit"]
        return
    config, registry = load_config(content), Registry()
    planned = {
        plan.label for plan in plan_components({kind: {} for kind in KINDS}, config, registry)
    }
    planned |= {
        plan_system(name, config, registry).label for name in config.tables.get("systems", ())
    }
    assert planned == {
        f"{kind}.{name}"
        for kind, tables in config.tables.items()
        for name, table in tables.items()
        if table.get("enabled", True)
    }


@pytest.mark.parametrize("block", blocks("console"))
def test_console(block, cli):
    for command, shown in re.findall(
        r"^\$ swatkit (.*)\n((?:[^$\n].*\n|\n)*)", block, re.MULTILINE
    ):
        outcome = cli(*shlex.split(command))
        assert outcome.exit_code == 0, outcome.output
        if shown.strip():
            assert without_scores(outcome.stdout) == without_scores(shown)


def test_every_hook_and_built_in_is_documented():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    names = [name for name in vars(hooks) if name.startswith("register_")]
    names += [each.name for each in Registry().registrations.values() if each.kind != "commands"]
    assert [name for name in names if f"`{name}`" not in text] == []


def test_links_lead_somewhere():
    for page in PAGES:
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / link).exists(), f"{page.name}: {link}"
