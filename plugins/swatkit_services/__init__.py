"""Translation services. Each is a description of its requests; the engine does the rest."""

import swatkit


@swatkit.hookimpl
def register_translators(register: swatkit.Register) -> None:
    register("libretranslate", "swatkit_services.libretranslate:LibreTranslate")
    register("deepl", "swatkit_services.deepl:DeepL")
    register("google", "swatkit_services.google:Google")
    register("azure", "swatkit_services.azure:Translator")
    register("chat", "swatkit_services.chat:Translator")


@swatkit.hookimpl
def register_dictionaries(register: swatkit.Register) -> None:
    register("azure", "swatkit_services.azure:Dictionary")


@swatkit.hookimpl
def register_rankers(register: swatkit.Register) -> None:
    register("chat", "swatkit_services.chat:Proposer")
