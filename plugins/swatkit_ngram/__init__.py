"""N-gram counts from a memory-mapped store, and the command that builds one."""

import swatkit


@swatkit.hookimpl
def register_ngrams(register: swatkit.Register) -> None:
    register("ngram", "swatkit_ngram.counts:Counts")


@swatkit.hookimpl
def register_commands(register: swatkit.Register) -> None:
    register("ngrams", "swatkit_ngram.commands:ngrams")
