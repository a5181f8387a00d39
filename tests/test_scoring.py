import csv
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from swatkit import Result
from swatkit.scoring import scorer
from swatkit.scoring.comparison import Run, compare
from swatkit.scoring.keys import Gold, Key
from toys import FAILING, SAMPLE

GOLD = """\
dog.n 1 :: perro 3;can 1;
dog.n 2 :: perro 1; sabueso 1;
run.v 3 :: correr 2;echar-a-andar 1;ir 1;
run.v 4 :: dirigir 1;
run.v 5 :: pequena 2;
"""
DATA = """<corpus><lexelt item="dog.n">
<instance id="1"><context>My <head>dog</head> barks.</context></instance>
<instance id="2"><context>Two <head>dogs</head> sleep.</context></instance></lexelt>
<lexelt item="run.v"><instance id="3"><context>They <head>run</head> fast.</context></instance>
</lexelt></corpus>"""
FIGURES = ("precision", "recall", "mode_precision", "mode_recall")


@pytest.fixture
def score(cli, tmp_path):
    def scored(answers, gold=GOLD):
        (tmp_path / "answers").write_text(answers, "utf-8")
        (tmp_path / "gold").write_text(gold, "utf-8")
        outcome = cli("score", "answers", "gold", "--json")
        return json.loads(outcome.stdout) if outcome.exit_code == 0 else outcome.stderr

    return scored


def test_matches_the_official_scorers(cli, data):
    rows = list(
        csv.DictReader((data / "scorer/expected.tsv").read_text().splitlines(), delimiter="\t")
    )
    assert len(rows) >= 8
    for row in rows:
        report = json.loads(
            cli("score", data / "scorer" / row["answers"], data / row["gold"], "--json").stdout
        )
        assert [f"{report[name]:.2f}" for name in FIGURES] == [row[name] for name in FIGURES]


def test_best(score):
    report = score("dog.n 1 :: can;perro\ndog.n 1 :: perro\nsee.v 3 :: correr;\nrun.v 4 :: dirigir")
    assert [report[name] for name in FIGURES] == [50.0, 25.0, 50.0, 33.33]
    assert (report["items"], report["answered"]) == (4, 2)
    assert report["by_pos"]["v"]["recall"] == 25.0


def test_the_last_of_a_repeated_gold_entry_stands_in_the_total_too(score):
    assert score("x.v 1 :: uno", (FAILING / "repeated-entry.gold").read_text())["recall"] == 60


def test_the_report_says_at_the_top_that_a_component_failed(cli, tmp_path):
    cli(
        "evaluate",
        f"{SAMPLE}.xml",
        f"{SAMPLE}.gold",
        "--translator=apy",
        "--offline",
        "--html=r.html",
    )
    top = (tmp_path / "r.html").read_text("utf-8").partition("<svg")[0]
    assert "fusion did not run as configured" in top
    assert "translators.apy: offline" in top


def test_oot_reads_ten_and_credits_duplicates(score):
    report = score(f"dog.n 1 ::: {'x;' * 8}can;can;perro\nrun.v 3 ::: echar a andar")
    assert [report[name] for name in FIGURES] == [37.5, 18.75, 0, 0]
    assert report["distinct"]["precision"] == 25.0
    assert report["filled"]["precision"] == 150.0


def test_diacritics_are_folded_only_if_the_gold_has_none(score):
    folded = score("run.v 5 :: pequeña")
    kept = score("run.v 5 :: pequeña", GOLD + "x.n 6 :: niño 2")
    assert (folded["precision"], folded["diacritics_folded"]) == (100, True)
    assert (kept["precision"], kept["diacritics_folded"]) == (0, False)
    assert folded["signature"] != kept["signature"]


def test_task_3_ids_restart_for_each_word(score):
    gold = "pot.n.es 1 :: olla 2;\nring.n.es 1 :: anillo 2;"
    report = score("ring.n 1 ::: a;b;c;d;anillo;anillo\njob.n.es 1 ::: olla", gold)
    assert (report["measure"], report["recall"], report["answered"]) == ("oof", 50, 1)


@pytest.mark.parametrize(
    ("answers", "gold", "cause"),
    [
        ("dog.n 1 :: a\nrubbish", GOLD, "answers, line 2"),
        ("dog.n 1 :: a\ndog.n 2 ::: b", GOLD, "line 2: `:::`"),
        ("dog.n 1 :: a", "dog.n 1 :: perro;can", "gold, line 1"),
        ("dog.n 99 :: a", GOLD, "belong together"),
    ],
)
def test_bad_files_are_named(score, answers, gold, cause):
    assert cause in score(answers, gold)


VOTES = st.dictionaries(st.sampled_from("abcdef"), st.integers(2, 4), min_size=1)
ITEMS = st.lists(st.tuples(VOTES, st.lists(st.sampled_from("abcdefgh"), max_size=14)), min_size=1)


@given(ITEMS)
def test_the_measures_keep_their_bounds(items):
    keys = [Key(f"w{at % 3}", "n", str(at)) for at in range(len(items))]
    gold = Gold((key, list(votes.items())) for key, (votes, _) in zip(keys, items, strict=True))
    answers = {key: given for key, (_, given) in zip(keys, items, strict=True)}
    modes = {key: [max(item.votes, key=item.votes.get)] for key, item in gold.items.items()}
    best, oot = (scorer.score(answers, gold, measure) for measure in ("best", "oot"))
    ceiling = scorer.score(modes, gold, "best")["recall"]
    assert best["recall"] <= min(best["precision"], ceiling)
    assert oot["distinct"]["recall"] <= min(100, oot["recall"])
    assert oot["recall"] <= oot["filled"]["recall"] <= 10 * ceiling + 0.1
    assert best["mode_recall"] <= oot["mode_recall"] == oot["distinct"]["mode_recall"]
    assert best["interval"][0] - 0.01 <= best["recall"] <= best["interval"][1] + 0.01


def test_evaluate_agrees_with_run_then_score(cli, tmp_path):
    (tmp_path / "data.xml").write_text(DATA)
    (tmp_path / "gold").write_text(GOLD)
    report = json.loads(cli("evaluate", "data.xml", "gold", "--system=swat-e", "--json").stdout)
    for measure in ("best", "oot"):
        cli("run", "data.xml", "--system=swat-e", "-o", f"answers.{measure}")
        scored = json.loads(cli("score", f"answers.{measure}", "gold", "--json").stdout)
        assert report[measure].items() <= scored.items()
        assert scored["recall"] > 0
    assert "system:swat-e" in report["signature"]
    assert "were folded" in cli("evaluate", "data.xml", "gold", "--no-hints").stdout


def test_tuning_learns_whom_to_trust(cli, tmp_path):
    words = "dog cat house tree river horse table window".split()
    queries = ({"id": word, "text": f"The [{word}] is here."} for word in words)
    (tmp_path / "data.jsonl").write_text("\n".join(map(json.dumps, queries)))
    (tmp_path / "gold").write_text("".join(f"{word}.n {word} :: {word}ito 4;\n" for word in words))
    (tmp_path / "terms.csv").write_text("source,target\n" + "".join(f"{w},{w}ito\n" for w in words))
    (tmp_path / "c.toml").write_text('[dictionaries.glossary]\npath="terms.csv"\nmode="add"')
    shared = ("data.jsonl", "gold", "--config=c.toml", "--json")
    before = json.loads(cli("evaluate", *shared).stdout)["best"]["recall"]
    tuned = json.loads(cli("tune", *shared, "-o", "w.json").stdout)
    assert before < tuned["cross_validated"][0]["best"]["recall"] == 100
    assert json.loads(cli("evaluate", *shared, "--weights=w.json").stdout)["best"]["recall"] == 100

    (tmp_path / "w.json").write_text('{"format": 3}')
    assert "newer swatkit" in cli("evaluate", *shared, "--weights=w.json").stderr


@pytest.mark.parametrize(
    ("system", "least_oot"), [("fusion", 57), ("swat-e", 100), ("dict", 40), ("dictcorp", 40)]
)
def test_every_system_answers_all_of_the_development_set(cli, data, system, least_oot):
    files = data / "gold/clls-dev.data", data / "gold/clls-dev.gold"
    outcome = cli("evaluate", *files, "--system", system, "--json")
    report = json.loads(outcome.stdout)
    assert (outcome.exit_code, report["best"]["answered"]) == (0, 400)
    assert report["oot"]["recall"] >= least_oot


def test_the_task_3_files_read_as_published(cli, data):
    outcome = cli("evaluate", data / "gold/clwsd2010", data / "gold/clwsd2010/es", "--json")
    assert (outcome.exit_code, json.loads(outcome.stdout)["best"]["answered"]) == (0, 1000)


def test_the_paired_bootstrap_sees_a_steady_gain_that_the_intervals_hide():
    keys = [Key(f"w{n}", "n", str(n)) for n in range(40)]
    gold = Gold((key, [("a", 2 + n), ("b", 1 + n), ("c", 40 - n)]) for n, key in enumerate(keys))
    runs = [
        Run(word, [(key, Result(best=(word,), oot=(word,))) for key in keys], {}) for word in "bab"
    ]
    gain, same = compare(runs, gold)[:2]
    low, high = scorer.interval(scorer.resampled_recalls(runs[0].marks(gold, "best")))
    assert 0 < gain["interval"][0] < gain["difference"] < gain["interval"][1] < (high - low) / 2
    assert (gain["p"] < 0.01, same["p"], same["interval"]) == (True, 1, [0, 0])
