"""Apertium, the rule-based translator: on this machine, or on an APy server."""

import swatkit


@swatkit.hookimpl
def register_translators(register: swatkit.Register) -> None:
    register("apertium", "swatkit_apertium.local:Apertium")
    register("apy", "swatkit_apertium.apy:Apy")
