"""Helpers that several test modules share."""

from pathlib import Path

from swatkit.extension.registry import Registry
from swatkit.testing import check_contract

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "examples" / "sample"
FAILING, STORED = ROOT / "tests" / "failing", ROOT / "tests" / "stored"


async def check_built_in(kind, name, options=None, requests=None):
    await check_contract(kind, Registry().find(kind, name).factory, options, requests)


def without(**kinds):
    """Config that switches built-in components off."""
    return {kind: {name: {"enabled": False} for name in names} for kind, names in kinds.items()}


ONLY_TOYS = without(
    analysers=["lexicon", "encoder"],
    dictionaries=["lexicon"],
    thesauri=["lexicon"],
    stemmers=["lancaster"],
    ngrams=["ngram"],
)


def lemmas(result):
    return [substitute.lemma for substitute in result.substitutes]
