import csv
import json
import os
import select
import signal
import subprocess
import sys

import pytest

SENTENCE = "The [coach] told the team to rest."
RUN = [sys.executable, "-m", "swatkit", "run"]


def test_a_sentence(cli):
    outcome = cli("run", SENTENCE, "--top", 3)
    assert outcome.exit_code == 0
    assert outcome.stdout.splitlines()[2].split()[:2] == ["1", "entrenador"]
    assert len(outcome.stdout.strip().splitlines()) == 5
    assert "proposed by lexicon" in cli("run", SENTENCE, "--explain").stdout


def test_json_has_the_documented_shape(cli):
    outcome = cli("run", "The coach told the team to rest.", "--target=coach", "--format=jsonl")
    result = json.loads(outcome.stdout)
    assert set(result.pop("substitutes")[0]) == {"lemma", "score", "form", "gender", "meaning"}
    assert result == dict(id="1", target="coach", start=4, end=9, lemma="coach", pos="n")  # noqa: C408


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["No mark here."], "no word is marked"),
        (["missing.txt"], "missing.txt: no such file"),
        (["a [b]", "--pos", "x"], "part of speech"),
        (["a [b]", "--config", "gone.toml"], "gone.toml"),
        (["a [b]", "--translator", "deep"], "did you mean 'deepl'"),
        (["a [b]", "--system", "dict", "--weights", "w.json"], "weights"),
    ],
)
def test_a_wrong_call_exits_with_2(cli, arguments, cause):
    outcome = cli("run", *arguments)
    assert outcome.exit_code == 2
    assert cause in outcome.stderr


def test_a_failed_item_keeps_its_place_and_exits_with_1(cli, tmp_path):
    (tmp_path / "in.txt").write_text(f"{SENTENCE}\n\nno mark\nA [dog].\n")
    outcome = cli("run", "in.txt", "-o", "out.csv")
    assert outcome.exit_code == 1
    assert "in.txt, line 3: no word is marked" in outcome.stderr
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8").splitlines()))
    assert [(row["id"], row["lemma"], bool(row["error"])) for row in rows] == [
        ("1", "coach", False),
        ("2", "", True),
        ("3", "dog", False),
    ]


@pytest.mark.parametrize(
    "content", [b"A [dog].\n" * 3000 + b"\xff", b"no mark\n", b""], ids=range(3)
)
def test_a_failed_run_leaves_the_old_output(cli, tmp_path, content):
    (tmp_path / "in.txt").write_bytes(content)
    (tmp_path / "out.jsonl").write_text("good")
    assert cli("run", "in.txt", "-o", "out.jsonl", "--system=dict").exit_code != 0
    assert (tmp_path / "out.jsonl").read_text() == "good"
    # A run that got as far as a checkpoint keeps that, to go on from.
    left = {path.name for path in tmp_path.iterdir()} - {"in.txt", "out.jsonl"}
    assert left in (set(), {"out.jsonl.partial", "out.jsonl.resume"})


def test_an_input_is_never_overwritten(cli, tmp_path):
    (tmp_path / "in.txt").write_text(SENTENCE)
    assert cli("run", "in.txt", "-o", "in.txt").exit_code == 2
    assert (tmp_path / "in.txt").read_text() == SENTENCE


def test_standard_input_is_answered_as_it_comes_and_ctrl_c_is_quiet():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*RUN, "-", "--format=best"], text=True, **pipes) as process:
        process.stdin.write("A [dog].\n")
        process.stdin.flush()
        assert process.stdout.readline() == "dog.n 1 :: perro\n"
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
        assert process.stderr.read() == ""


def test_a_closed_pipe_and_a_full_disk_end_without_a_traceback(tmp_path):
    (tmp_path / "in.txt").write_text("A [dog].\n" * 3000)
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*RUN, "in.txt"], **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
    if os.path.exists("/dev/full"):
        full = subprocess.run([*RUN, "a [dog]", "-o", "/dev/full"], capture_output=True, text=True)
        assert (full.returncode, full.stderr.count("\n")) == (1, 1)
        assert "No space" in full.stderr


def test_a_terminal_gets_a_progress_bar(tmp_path):
    termios = pytest.importorskip("termios")
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    command = [*RUN, "-", "-o", "out.jsonl"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=theirs) as process:
        os.close(theirs)
        os.set_blocking(ours, False)
        shown = b""
        while True:
            process.stdin.write(b"A [dog].\n")
            process.stdin.flush()
            if select.select([ours], [], [], 0.1)[0]:
                shown = os.read(ours, 1000)
                break
    os.close(ours)
    assert b"items" in shown
