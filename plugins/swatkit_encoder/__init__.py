"""The shipped encoder. One pass over a sentence gives the part of speech, the sense and the fit."""

import swatkit


@swatkit.hookimpl
def register_analysers(register: swatkit.Register) -> None:
    register("encoder", "swatkit_encoder.analyser:Analyser")


@swatkit.hookimpl
def register_rankers(register: swatkit.Register) -> None:
    register("encoder", "swatkit_encoder.ranker:Ranker")
