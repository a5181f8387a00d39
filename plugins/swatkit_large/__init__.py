"""Components on hub models, and the fusion-large system. They need the `large` extra."""

import swatkit


@swatkit.hookimpl
def register_systems(register: swatkit.Register) -> None:
    register("fusion-large", "swatkit_large.system:FusionLarge")


@swatkit.hookimpl
def register_analysers(register: swatkit.Register) -> None:
    register("senses", "swatkit_large.senses:Senses")
    register("roberta", "swatkit_large.synonyms:Synonyms")


@swatkit.hookimpl
def register_rankers(register: swatkit.Register) -> None:
    register("labse", "swatkit_large.labse:Ranker")


@swatkit.hookimpl
def register_aligners(register: swatkit.Register) -> None:
    register("embedding", "swatkit_large.aligner:Aligner")


@swatkit.hookimpl
def register_translators(register: swatkit.Register) -> None:
    register("hub", "swatkit_large.translator:Translator")
