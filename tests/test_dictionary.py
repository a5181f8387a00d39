"""The written dictionary: its notation, and that the wheel's packs were compiled from it."""

import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from swatkit_lexicon.packs.reading import Pack, shipped_paths
from training.dictionary import notation
from training.packs import written
from training.paths import ROOT

PARTS = [
    "dog",
    "\n",
    "  ",
    "noun",
    " pet ",
    "100%",
    " wn 1",
    '"a cue"',
    "es ",
    "perro m 9",
    ";",
    "[",
]
REUSES_ITS_FOLDER = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def checked(*paths):
    command = [sys.executable, "-m", "training.dictionary.check", *paths]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_the_dictionary_has_no_faults():
    assert checked().stdout == "0 faults\n"


def test_a_fault_is_named_with_its_line():
    path = Path("a.txt").absolute()
    path.write_text('dog\n  noun pet 40% "the animal"\n    es perro m 100\n')
    outcome = checked(path)
    assert outcome.returncode == 1
    assert f"{path}:1: the shares of dog add up to 40" in outcome.stdout


@pytest.mark.parametrize("path", shipped_paths(), ids=lambda path: path.name)
def test_no_file_has_changed_since_a_pack_was_compiled(path):
    with closing(Pack(path)) as pack:
        assert pack.about.sources
        assert pack.about.sources.items() <= written.digests().items()


@REUSES_ITS_FOLDER
@given(st.lists(st.sampled_from(PARTS), max_size=25).map("".join))
def test_any_text_is_read_or_blamed_on_a_line(text):
    path = Path("a.txt")
    path.write_text(text)
    headwords, faults = notation.read(path)
    assert all(fault.startswith("a.txt:") for fault in faults)
    assert bool(headwords or faults) == bool(text.strip())
