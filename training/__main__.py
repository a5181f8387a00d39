"""python -m training [STEP...]: run the named steps, or all of them, in order."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import click

from training import ngrams, sources, wordnet
from training.dictionary.notation import LANGUAGES
from training.encoder import (
    export,
    features,
    lemma_vectors,
    meaning_head,
    meaning_vectors,
    sample,
    student,
    teacher,
)
from training.packs import language, meanings_table, tail, wordnet_table

STEPS: dict[str, Sequence[Callable[..., None]]] = {
    "sources": [sources.build, wordnet.build],
    "sample": [sample.build],
    "ngrams": [ngrams.build],
    "teacher": [lambda: features.build("mpnet"), lambda: features.build("labse"), teacher.build],
    "packs": [
        wordnet_table.build,
        meanings_table.build,
        tail.build,
        *(partial(language.build, each, has_new_tail=True) for each in LANGUAGES),
    ],
    "encoder": [lemma_vectors.build, student.build, export.build],
    "meanings": [meaning_head.build, partial(meaning_vectors.build, anew=True)],
}


@click.command()
@click.argument("steps", nargs=-1, type=click.Choice(list(STEPS)))
@click.option(
    "--hold-out",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of SemEval .data files, whose sentences are kept out of all that is built.",
)
def main(steps: Sequence[str], hold_out: Path | None) -> None:
    """Build the tables and the encoder that ship in the wheel."""
    for name, parts in STEPS.items():
        for build in parts if not steps or name in steps else ():
            if build is sample.build and hold_out:
                build(sorted(hold_out.rglob("*.data")))
            else:
                build()


if __name__ == "__main__":
    main()
