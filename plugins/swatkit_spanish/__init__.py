"""Spanish plurals, genders, gerunds and participles."""

import swatkit


@swatkit.hookimpl
def register_inflectors(register: swatkit.Register) -> None:
    register("spanish", "swatkit_spanish.inflector:Inflector")
