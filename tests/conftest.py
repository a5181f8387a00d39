import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

import mock_services
import swatkit
from swatkit.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test sees the developer's config or cache."""
    monkeypatch.setenv("SWATKIT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def data():
    folder = os.environ.get("SWATKIT_TEST_DATA")
    if not folder:
        pytest.skip("SWATKIT_TEST_DATA does not name the folder with the SemEval data")
    return Path(folder)


@pytest.fixture(scope="session")
def fusion():
    with swatkit.BlockingEngine(config={}) as engine:
        yield engine


@pytest.fixture
async def services(monkeypatch):
    for variable in ("DEEPL_API_KEY", "GOOGLE_API_KEY", "AZURE_TRANSLATOR_KEY"):
        monkeypatch.setenv(variable, mock_services.KEY)
    monkeypatch.delenv("LIBRETRANSLATE_API_KEY", raising=False)
    monkeypatch.setattr("swatkit.remote.service.FIRST_WAIT", 0.002)
    async with mock_services.serving() as running:
        yield running


@pytest.fixture
def cli():
    def invoke(*arguments):
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)

    return invoke


@pytest.fixture
def program():
    """The real program, in a process of its own."""

    def start(*arguments, **settings):
        command = [sys.executable, "-m", "swatkit", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, timeout=900, **settings)

    return start
