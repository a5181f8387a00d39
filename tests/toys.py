"""Small components whose every answer a test can work out by hand."""

import swatkit
from swatkit import Match


def plugin(**kinds):
    """A plugin from factories by kind and name: plugin(dictionaries={"mine": Mine})."""

    def hook(factories):
        def register_all(self, register):
            for name, factory in factories.items():
                register(name, factory)

        return swatkit.hookimpl(register_all)

    return type("Toy", (), {f"register_{kind}": hook(each) for kind, each in kinds.items()})()


def table(method, answers, missing=()):
    """A factory for a component that looks a word or a text up in `answers`."""

    async def answer(self, request):
        return answers.get(request.text, missing)

    return type("Table", (), {method: answer})


def corpus(counts):
    class Counts:
        async def count(self, gap):
            return [
                Match(filler, ngram, counts[" ".join(ngram)])
                for filler in gap.fillers
                for ngram in gap.ngrams(filler)
                if " ".join(ngram) in counts
            ]

    return Counts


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
