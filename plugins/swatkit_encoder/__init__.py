"""Neural models. The shipped encoder reads a sentence once, for every word's class and meaning."""

import swatkit


@swatkit.hookimpl
def register_analysers(register: swatkit.Register) -> None:
    register("encoder", "swatkit_encoder.analyser:Analyser")
    register("senses", "swatkit_encoder.large.senses:Senses")
    register("roberta", "swatkit_encoder.large.synonyms:Synonyms")


@swatkit.hookimpl
def register_rankers(register: swatkit.Register) -> None:
    register("encoder", "swatkit_encoder.ranker:Ranker")
    register("labse", "swatkit_encoder.large.labse:Ranker")


@swatkit.hookimpl
def register_aligners(register: swatkit.Register) -> None:
    register("embedding", "swatkit_encoder.large.aligner:Aligner")


@swatkit.hookimpl
def register_translators(register: swatkit.Register) -> None:
    register("hub", "swatkit_encoder.large.translator:Translator")


@swatkit.hookimpl
def register_systems(register: swatkit.Register) -> None:
    register("fusion-large", "swatkit_encoder.large.system:FusionLarge")
