"""A dictionary on a DICT server (RFC 2229)."""

import swatkit


@swatkit.hookimpl
def register_dictionaries(register: swatkit.Register) -> None:
    register("dictd", "swatkit_dictd.client:Dictd")
