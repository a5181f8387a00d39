"""A dictionary from a user's own terms."""

import swatkit


@swatkit.hookimpl
def register_dictionaries(register: swatkit.Register) -> None:
    register("glossary", "swatkit_glossary.glossary:Glossary")
