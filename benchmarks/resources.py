"""Each language from the wheel alone, and with data installed from the mirror."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import click

from benchmarks.quality import FOLDS, SPANISH, Task, collect, opened, scores
from benchmarks.workload import data_folder, heading, row
from swatkit import Analysis, Job
from swatkit.scoring import tuning
from swatkit.scoring.tuning import Example

OTHERS = ("fr", "it", "nl", "de")
INSTALLS = {"The wheel alone": None, "With Wiktionary": "wiktionary", "With all the data": "all"}


@contextmanager
def analysing_once() -> Iterator[None]:
    """The same English sentences are asked for every language and every install."""
    analyse, found = Job.analyse, dict[object, Analysis]()

    async def remembered(job: Job, senses: bool = True) -> Analysis:
        key = job.passage, job.hints.lemma, job.hints.pos
        return found.get(key) or found.setdefault(key, await analyse(job, senses))

    with mock.patch.object(Job, "analyse", remembered):
        yield


def examples(system: str) -> tuple[list[Example], list[Example]]:
    tasks = [Task("clwsd2010/*.data", f"clwsd2010/{to}/*", to) for to in OTHERS]
    with opened(system, {}) as engine:
        return collect(engine, SPANISH), collect(engine, tasks)


@click.command()
@click.argument("systems", nargs=-1)
@click.option("--save", type=click.Path(path_type=Path), help="Write the other languages' weights.")
def main(systems: tuple[str, ...], save: Path | None) -> None:
    os.environ["SWATKIT_MIRROR"] = str(data_folder() / "mirror")
    for system in systems or ["fusion"]:
        heading([system, "Task 2 best", "Task 2 distinct oot", "es", *OTHERS])
        with tempfile.TemporaryDirectory() as os.environ["SWATKIT_HOME"], analysing_once():
            weights = []
            for label, wanted in INSTALLS.items():
                if wanted:
                    command = [sys.executable, "-m", "swatkit", "data", "install", wanted]
                    subprocess.run(command, check=True, capture_output=True)
                spanish, others = examples(system)
                if not wanted:  # as shipped: one set of weights, whatever is installed
                    weights = [tuning.held_out_weights(each, FOLDS) for each in (spanish, others)]
                    if save:
                        save.write_text(tuning.fit(others).to_json(), encoding="utf-8")
                row(label, *scores(spanish, weights[0]), *scores(others, weights[1]))


if __name__ == "__main__":
    main()
