"""The commands that bring in dictionaries, thesauri and parallel text."""

import swatkit


@swatkit.hookimpl
def register_commands(register: swatkit.Register) -> None:
    register("lexicon", "swatkit_resources.lexicon_command:lexicon")
    register("data", "swatkit_resources.data_command:data")
