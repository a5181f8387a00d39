"""Resuming, clusters, and the ways in which a run can be cut short."""

import json
import os
import resource
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice
from pathlib import Path

import pytest

from daemons import free_port, running

SWATKIT = [sys.executable, "-m", "swatkit"]
LINES = ["The [coach] told número {} to rest.", "no mark {}", "She [plays] the violin, {}."]
PAUSING = """
import os, signal
from swatkit.cli import output, start
write = output.Resumable.write
def pausing(self, *answer):
    write(self, *answer)
    if self._tally.count == 500:
        self._save()
        os.kill(os.getpid(), signal.SIGSTOP)
output.Resumable.write = pausing
start()
"""
RUN = ["run", "in.txt", "--system=dict", "--top=2"]


def write_input(count):
    lines = (line.format(n) for n, line in enumerate(islice(cycle(LINES), count)))
    Path("in.txt").write_text("\n".join(lines), encoding="utf-8")


@contextmanager
def under_way(*arguments, output="out.csv"):
    """A run that has saved a checkpoint, and goes no further until it is sent SIGCONT."""
    command = [sys.executable, "-c", PAUSING, *arguments, "-o", output]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        assert os.WIFSTOPPED(os.waitpid(run.pid, os.WUNTRACED)[1]), run.stderr.read()
        yield run


@pytest.mark.parametrize("sent", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_a_resumed_run_ends_as_an_unbroken_one(program, sent):
    write_input(3000)
    Path("out.csv").write_text("old")
    with under_way(*RUN) as run:
        run.send_signal(sent)
        run.send_signal(signal.SIGCONT)
        said = run.stderr.read()
    assert ("--resume" in said, "Traceback" in said) == (sent != signal.SIGKILL, False)
    assert Path("out.csv").read_text() == "old"
    with Path("out.csv.partial").open("a") as partial:
        partial.write("a torn li")
    # Only a kill needs no flag here, so both ways of going on are tried.
    flags = [] if sent == signal.SIGKILL else ["--resume"]
    resumed, whole = program(*RUN, "-o", "out.csv", *flags), program(*RUN, "-o", "whole.csv")
    assert resumed.stderr.startswith("Going on after the ")
    assert Path("out.csv").read_bytes() == Path("whole.csv").read_bytes()
    assert (resumed.returncode, whole.returncode) == (1, 1)
    assert resumed.stderr.endswith("1000 of 3000 items could not be answered.\n")
    assert sorted(map(str, Path().glob("out*"))) == ["out.csv"]


def test_what_has_changed_is_not_resumed(cli):
    write_input(900)
    with under_way(*RUN) as run:
        assert "another run is writing" in cli(*RUN, "-o", "out.csv").stderr
        run.kill()
    kept = Path("out.csv.partial").read_bytes()
    assert "the options" in cli(*RUN, "--to=fr", "-o", "out.csv", "--resume").stderr
    Path("in.txt").write_text("a [dog]\n" * 900)
    assert "items are not the same" in cli(*RUN, "-o", "out.csv", "--resume").stderr
    assert Path("out.csv.partial").read_bytes() == kept
    assert "add -o" in cli(*RUN, "--resume").stderr
    assert "Starting over" in cli(*RUN, "-o", "out.csv").stderr
    assert Path("out.csv").read_text().count(",dog,n,") == 900


def test_a_partial_file_with_a_few_bytes_changed_is_named_as_damaged(cli):
    write_input(900)
    with under_way(*RUN) as run:
        run.kill()
    partial = Path("out.csv.partial")
    partial.write_bytes(partial.read_bytes().replace(b"entrenador", b"entrenadoX", 1))
    refused, again = cli(*RUN, "-o", "out.csv", "--resume"), cli(*RUN, "-o", "out.csv")
    assert (refused.exit_code, "out.csv.partial is damaged" in refused.stderr) == (2, True)
    assert "is damaged. Starting over" in again.stderr
    assert "entrenadoX" not in Path("out.csv").read_text()


def test_a_full_disk_keeps_the_old_output(program):
    write_input(3000)
    Path("out.csv").write_text("old")
    cap = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))  # noqa: E731
    outcome = program(*RUN, "-o", "out.csv", preexec_fn=cap)
    assert (outcome.returncode, outcome.stderr.splitlines()[-1]) == (
        1,
        "Error: out.csv: File too large",
    )
    assert Path("out.csv").read_text() == "old"


@pytest.mark.parametrize("arguments", [["run", "a [dog]"], ["plugins"], ["data"], ["--help"]])
def test_a_full_or_closed_standard_output(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with open("/dev/full", "w") as full, open(writer, "w") as closed:
        for stdout, said in (full, "Error: output: No space left on device\n"), (closed, ""):
            outcome = subprocess.run(
                [*SWATKIT, *arguments], stdout=stdout, stderr=subprocess.PIPE, text=True
            )
            assert (outcome.returncode > 0, outcome.stderr) == (True, said)


def test_a_home_that_cannot_be_written(program, monkeypatch):
    monkeypatch.setenv("SWATKIT_HOME", "/proc/nowhere")
    assert program("run", "a [dog]").returncode == 0
    for arguments in (
        ["data", "install", "omw-de"],
        ["run", "a [dog]", "--translator=apy", "--offline"],
    ):
        outcome = program(*arguments)
        assert outcome.returncode > 0
        assert "/proc/nowhere" in outcome.stderr
        assert "Traceback" not in outcome.stderr


@contextmanager
def cluster(*homes):
    """A scheduler, and a worker process for each SWATKIT_HOME, all on loopback."""
    address = f"tcp://127.0.0.1:{(port := free_port())}"
    dask = [sys.executable, "-m", "dask"]
    local = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
    with ExitStack() as stack:
        stack.enter_context(running([*dask, "scheduler", f"--port={port}", *local], port))
        workers = []
        for home in homes:
            command = [*dask, "worker", address, "--no-nanny", "--nthreads=2", *local]
            environment = os.environ | {"SWATKIT_HOME": home}
            own = free_port()
            workers.append(
                stack.enter_context(
                    running([*command, f"--worker-port={own}"], own, env=environment)
                )
            )
        yield address, workers


def test_a_cluster_gives_the_local_output_though_a_worker_is_killed(program):
    write_input(6000)
    with cluster("one", "two") as (address, workers):
        with under_way(*RUN, "--cluster", address) as run:
            workers[0].kill()
            run.send_signal(signal.SIGCONT)
            said = run.stderr.read()
        assert "6000 items could not" in said
    assert program(*RUN, "-o", "local.csv").stderr == said
    assert Path("out.csv").read_bytes() == Path("local.csv").read_bytes()


def test_a_worker_with_other_data_is_an_error(program):
    entry = {"word": "dog", "lang_code": "en", "translations": [{"code": "es", "word": "tuso"}]}
    Path("extra.jsonl").write_text(json.dumps(entry))
    program("lexicon", "import", "extra.jsonl", "--to=es")
    with cluster("elsewhere") as (address, _):
        outcome = program("run", "a [dog]", "--cluster", address)
    assert (outcome.returncode, outcome.stdout) == (2, "")
    assert "differs in dictionaries.lexicon" in outcome.stderr


@pytest.mark.parametrize("table", ["translators.deepl", "dictionaries.dictd"])
def test_a_remote_component_is_refused_before_anything_is_sent(program, table):
    Path("c.toml").write_text(f"[{table}]")
    outcome = program("run", "a [dog]", "--config=c.toml", f"--cluster=127.0.0.1:{free_port()}")
    assert (outcome.returncode, f"{table} is remote" in outcome.stderr) == (2, True)
