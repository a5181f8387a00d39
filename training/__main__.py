"""python -m training [STEP...]: run the named steps, or all of them, in order."""

from collections.abc import Callable, Sequence
from pathlib import Path

import click

from training import export, features, genders, ngrams, sample, sources, student, teacher, wordnet
from training.languages import europarl
from training.languages import tables as language_tables
from training.languages import vectors as language_vectors
from training.languages import wordnets as language_wordnets
from training.lexicon import links, sense_meanings, tables, vectors, wikdict

STEPS: dict[str, Sequence[Callable[..., None]]] = {
    "sources": [sources.build, wordnet.build],
    "sample": [sample.build],
    "ngrams": [ngrams.build],
    "teacher": [lambda: features.build("mpnet"), lambda: features.build("labse"), teacher.build],
    "lexicon": [wikdict.build, links.build, vectors.build, sense_meanings.build, tables.build],
    "encoder": [student.build, export.build],
    "genders": [genders.build],
    "languages": [
        language_wordnets.build,
        language_vectors.build,
        europarl.build,
        language_tables.build,
    ],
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
