"""python -m training.packs [LANGUAGE...]: compile dictionary/ after an edit, with no training."""

import click

from training.dictionary.notation import LANGUAGES
from training.encoder import meaning_vectors
from training.packs import language, meanings_table


@click.command()
@click.argument("languages", nargs=-1, type=click.Choice(LANGUAGES))
def main(languages: tuple[str, ...]) -> None:
    """Compile the English meanings and their vectors, and the packs of LANGUAGES or of all six."""
    meanings_table.build()
    meaning_vectors.build()
    for each in languages or LANGUAGES:
        language.build(each)


if __name__ == "__main__":
    main()
