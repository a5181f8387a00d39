"""A ranker that prefers the words that a learner has already met."""

import sys

import swatkit

MET = {"instructor", "maestro", "carta"}


class Familiar:
    weight = 2.0

    async def rank(self, choice: swatkit.Choice) -> dict[str, float]:
        return {lemma: float(lemma in MET) for lemma in choice.candidates}


@swatkit.hookimpl
def register_rankers(register: swatkit.Register) -> None:
    register("familiar", Familiar)


if __name__ == "__main__":
    with swatkit.BlockingEngine(plugins=[sys.modules[__name__]]) as engine:
        best = engine.substitute("The [coach] told the team to rest.").substitutes[0]
        print(best.lemma, best.evidence["rankers.familiar.score"])
