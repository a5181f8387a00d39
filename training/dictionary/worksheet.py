"""python -m training.dictionary.worksheet [WORD...]: WordNet's numbered senses, to link to.

With no words, it lists the commonest lemmas that the dictionary lacks.
"""

import sys
from collections.abc import Iterable, Iterator

from training import wordnet
from training.dictionary import headwords, notation
from training.paths import DICTIONARY

BATCH = 50
_POS_NAMES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}


def worksheet(lemmas: Iterable[tuple[str, ...]]) -> Iterator[str]:
    """Yield a line for each lemma's spellings, then one for each of its parts of speech."""
    synsets = wordnet.load().synsets
    for spellings in lemmas:
        yield " = ".join(spellings)
        for pos, senses in headwords.senses().get(spellings[0].lower(), {}).items():
            listed = (f"{s.number} {_reminder(synsets[s.synset], spellings[0])}" for s in senses)
            yield f"  {_POS_NAMES[pos]}: {' | '.join(listed)}"


def _reminder(synset: wordnet.Synset, lemma: str) -> str:
    synonym = next((other for other in synset.lemmas if other.lower() != lemma.lower()), "")
    gloss = " ".join(synset.gloss.split(";")[0].split()[:9])
    return f"({synonym}) {gloss}" if synonym else gloss


def unwritten() -> list[tuple[str, ...]]:
    """Return the lemmas that are neither written nor in skipped.list, commonest first."""
    done = set((DICTIONARY / "skipped.list").read_text("utf-8").split())
    for path in notation.files(DICTIONARY):
        done.update(s.lower() for headword in notation.read(path)[0] for s in headword.spellings)
    return [spellings for spellings in headwords.by_frequency() if spellings[0] not in done]


if __name__ == "__main__":
    print(*worksheet([(word,) for word in sys.argv[1:]] or unwritten()[:BATCH]), sep="\n")
