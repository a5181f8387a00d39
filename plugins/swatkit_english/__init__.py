"""English as a source language: its sentences, its spellings, its words and their forms."""

import swatkit


@swatkit.hookimpl
def register_grammars(register: swatkit.Register) -> None:
    register("en", "swatkit_english.grammar:English")
