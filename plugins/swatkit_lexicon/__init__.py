"""The dictionary: English words and their meanings, the packs that translate them, and imports."""

import swatkit


@swatkit.hookimpl
def register_analysers(register: swatkit.Register) -> None:
    register("lexicon", "swatkit_lexicon.english.analyser:Analyser")


@swatkit.hookimpl
def register_dictionaries(register: swatkit.Register) -> None:
    register("lexicon", "swatkit_lexicon.dictionary:dictionary")
    register("memories", "swatkit_lexicon.dictionary:memories")
    register("dictd", "swatkit_lexicon.dictd.client:Dictd")


@swatkit.hookimpl
def register_thesauri(register: swatkit.Register) -> None:
    register("lexicon", "swatkit_lexicon.english.words:Thesaurus")


@swatkit.hookimpl
def register_stemmers(register: swatkit.Register) -> None:
    register("lancaster", "swatkit_lexicon.english.words:Lancaster")


@swatkit.hookimpl
def register_lemmatisers(register: swatkit.Register) -> None:
    register("lexicon", "swatkit_lexicon.english.words:Lemmatiser")
    register("simplemma", "swatkit_lexicon.lemmas:Simplemma")


@swatkit.hookimpl
def register_rankers(register: swatkit.Register) -> None:
    register("lexicon", "swatkit_lexicon.ranker:Ranker")


@swatkit.hookimpl
def register_commands(register: swatkit.Register) -> None:
    register("lexicon", "swatkit_lexicon.importing.lexicon_command:lexicon")
    register("data", "swatkit_lexicon.importing.data_command:data")
