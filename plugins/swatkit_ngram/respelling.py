"""Find n-grams in counts whose makers split words otherwise.

Web1T and Google Books have "well - known" as three tokens, and Books 2012 has "will not" for
"won't". Respelling the question serves every store that has been built from them.
"""

import re

import numpy as np

from swatkit import LONGEST_NGRAM, Gap, Match
from swatkit_ngram.hashing import run_hash
from swatkit_ngram.store import Store

SPLIT_OTHERWISE = re.compile(r"\w-\w|n't")
IN_FULL = {"wo n't": "will not", "ca n't": "can not", "sha n't": "shall not", "n't": "not"}
CONTRACTION = re.compile(r"\b(?:wo |ca |sha )?n't")


def respelt_matches(store: Store, gap: Gap) -> list[Match]:
    """Return the gap's n-grams that the store has under the other spelling, and not under ours."""
    is_in_context = SPLIT_OTHERWISE.search(" ".join((*gap.before, *gap.after)))
    fillers = gap.fillers if is_in_context else filter(SPLIT_OTHERWISE.search, gap.fillers)
    asked = [
        (filler, ngram, other)
        for filler in fillers
        for ngram in gap.ngrams(filler)
        if (other := _respelt(ngram)) != ngram and len(other) <= LONGEST_NGRAM
    ]
    if not asked:
        return []
    ours, theirs = (np.array([run_hash(each[at]) for each in asked], np.uint64) for at in (1, 2))
    counted = set(store.find(ours)[0].tolist())
    hits, counts = store.find(theirs)
    pairs = zip(hits.tolist(), counts.tolist(), strict=True)
    return [Match(asked[at][0], asked[at][1], count) for at, count in pairs if at not in counted]


def _respelt(ngram: tuple[str, ...]) -> tuple[str, ...]:
    text = CONTRACTION.sub(lambda found: IN_FULL[found[0]], " ".join(ngram))
    return tuple(re.sub(r"(?<=\w)-(?=\w)", " - ", text).split())
