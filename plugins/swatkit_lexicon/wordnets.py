"""A headword's record, made from the words that each of its senses has in a language."""

from collections.abc import Mapping, Sequence

import numpy as np

from swatkit_lexicon.record import BORROWED, Floats, Record, affinity, priors_of, shares
from swatkit_lexicon.storage import LINK, SIGNALS, STRONGEST, UNPACKED

DIRECT = 0.6  # the least strength of a word that some source gives for this very sense
OWN_PULL = 0.65  # of what translators chose for this very headword


def from_links(
    by_sense: Sequence[bytes | None],
    own: bytes | None,
    senses: Mapping[int, float],
    vocabulary: tuple[list[str], Floats],
) -> Record | None:
    rows = [*by_sense, own]
    links = np.frombuffer(b"".join(filter(None, rows)), LINK)
    if not len(links):
        return None
    numbers, columns = np.unique(links["word"], return_inverse=True)
    table = np.zeros((len(rows), len(numbers)))
    owners = np.repeat(np.arange(len(rows)), [len(row or b"") // LINK.itemsize for row in rows])
    table[owners, columns] = UNPACKED[links["strength"]]
    strengths, pull, zipf = table[:-1] * STRONGEST, table[-1], vocabulary[1][numbers]
    strongest = strengths.max(0, initial=0)
    # A word belongs most to its best sense.
    strengths *= (strengths / (strongest + 1e-9)) ** 0.35 * np.exp(OWN_PULL * pull) * affinity(zipf)
    priors = priors_of(senses)
    overall = shares(priors @ (strengths / (strengths.sum(1, keepdims=True) + 1)) + pull**2 / 4)
    translations = shares(strengths + BORROWED * overall)
    signals = np.zeros((len(SIGNALS), len(numbers)))
    signals[SIGNALS.index("listed")] = pull
    return Record.ordered(
        [vocabulary[0][number] for number in numbers.tolist()],
        shares(0.3 * overall + 0.7 * priors @ translations),
        (strongest > DIRECT) | (pull > 0.4),
        zipf,
        signals,
        translations,
    )
