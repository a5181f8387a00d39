"""The shipped dictionary and thesaurus, and the analyser and ranker that draw on them."""

import swatkit


@swatkit.hookimpl
def register_analysers(register: swatkit.Register) -> None:
    register("lexicon", "swatkit_lexicon.analyser:Analyser")


@swatkit.hookimpl
def register_dictionaries(register: swatkit.Register) -> None:
    register("lexicon", "swatkit_lexicon.dictionary:dictionary")
    register("memories", "swatkit_lexicon.dictionary:memories")


@swatkit.hookimpl
def register_thesauri(register: swatkit.Register) -> None:
    register("lexicon", "swatkit_lexicon.words:Thesaurus")


@swatkit.hookimpl
def register_stemmers(register: swatkit.Register) -> None:
    register("lancaster", "swatkit_lexicon.words:Lancaster")


@swatkit.hookimpl
def register_lemmatisers(register: swatkit.Register) -> None:
    register("lexicon", "swatkit_lexicon.words:Lemmatiser")
    register("simplemma", "swatkit_lexicon.words:Simplemma")


@swatkit.hookimpl
def register_rankers(register: swatkit.Register) -> None:
    register("lexicon", "swatkit_lexicon.ranker:Ranker")
