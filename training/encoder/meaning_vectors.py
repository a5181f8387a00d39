"""Give each meaning that has a rival its vector: from its examples, its senses and its class.

This takes no training, so a meaning that is added or mended has its vector at once.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from swatkit_encoder.network import DATA, open_graph
from swatkit_encoder.vectors import SenseVectors, meaning_key, stepped
from swatkit_lexicon.english.tables import English
from training.dictionary.notation import LITERAL, PARTS_OF_SPEECH
from training.encoder.meaning_features import features
from training.packs import written
from training.packs.written import Use
from training.paths import ROOT

# The trained parts that only this step needs: what a meaning's senses and its class add.
ADDITIONS = ROOT / "training" / "encoder" / "meaning-additions.npz"
KINDS = (*PARTS_OF_SPEECH, LITERAL)


def rivals() -> list[list[Use]]:
    """Return the groups of two or more meanings that some form could have."""
    group_of = {headword.lemma: headword.lemma for headword in written.headwords()}

    def root(lemma: str) -> str:
        while group_of[lemma] != lemma:
            lemma = group_of[lemma]
        return lemma

    with English() as english:
        shared = english.written.query(
            "SELECT group_concat(iif(lemma = '', form, lemma), '|') FROM forms "
            "GROUP BY form HAVING count(DISTINCT lemma) > 1"
        )
    for (joined,) in shared:
        first, *others = (lemma for lemma in joined.split("|") if lemma in group_of)
        for other in others:
            group_of[root(other)] = root(first)
    groups = defaultdict(list)
    for use in written.uses():
        groups[root(use.headword.lemma)].append(use)
    return [group for group in groups.values() if len(group) > 1]


def build(anew: bool = False) -> None:
    """Unless `anew`, a vector whose meaning has not changed is kept."""
    uses = [use for group in rivals() for use in group]
    keys = np.array([[meaning_key(use.id), meaning_key(_content(use))] for use in uses], np.int64)
    kept = {}
    if not anew:
        old = map(tuple, np.load(DATA / "meaning-keys.npy").T.tolist())
        kept = dict(zip(old, np.load(DATA / "meanings.npy"), strict=True))
    pairs = list(map(tuple, keys.tolist()))
    if changed := [at for at, pair in enumerate(pairs) if pair not in kept]:
        made = _vectors([uses[at] for at in changed])
        kept |= zip([pairs[at] for at in changed], made, strict=True)
    np.save(DATA / "meaning-keys.npy", np.ascontiguousarray(keys.T))
    np.save(DATA / "meanings.npy", np.stack([kept[pair] for pair in pairs]))
    print(f"meanings.npy: {len(uses):,} vectors, {len(changed):,} of them new")


def _content(use: Use) -> str:
    return repr([use.senses, [(each.text, each.spans) for each in use.meaning.examples]])


def _vectors(uses: Sequence[Use]) -> np.ndarray:
    head, senses = open_graph(DATA / "meaning-head.onnx"), SenseVectors()
    examples = [(each.text, each.spans) for use in uses for each in use.meaning.examples]
    rows = iter(features(examples))
    with np.load(ADDITIONS) as additions:
        from_senses, from_kind = additions["senses"].astype(np.float32), additions["kinds"]
    vectors = []
    for use in uses:
        vector = senses.mean(use.senses) @ from_senses + from_kind[KINDS.index(use.meaning.pos)]
        for _ in use.meaning.examples:
            (query,) = head.run(None, {"features": next(rows)[None].astype(np.float32)})
            vector += query[0] / np.linalg.norm(query) / len(use.meaning.examples)
        vectors.append(vector / np.linalg.norm(vector))
    return stepped(np.stack(vectors))
