"""A sequence-to-sequence model from the hub, or from a folder, as a translator."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from swatkit import ComponentError, LanguageError, Limits, Message
from swatkit_encoder.large.models import NOTICES, require_extra

OPUS_MT = "Helsinki-NLP/opus-mt-{source}-{target}"
# The pairs for which that name finds no model.
OTHER_NAMES = {
    OPUS_MT.format(source="en", target="pt"): "Helsinki-NLP/opus-mt-tc-big-en-pt",
    OPUS_MT.format(source="pt", target="en"): "Helsinki-NLP/opus-mt-ROMANCE-en",
}
LONG_CODES = {
    "en": "eng",
    "es": "spa",
    "fr": "fra",
    "it": "ita",
    "de": "deu",
    "nl": "nld",
    "pt": "por",
}


class Translator:
    """A neural model on this machine: opus-mt, unless `model` names another."""

    limits = Limits(batch_size=16, timeout=3600)  # its first batch may download the model

    def __init__(self, offline: bool, model: str = OPUS_MT, prompt: str = "") -> None:
        """A `model` without {source} is taken to translate only out of English."""
        require_extra()
        self.version = model
        self._name, self._prompt, self._offline = model, prompt, offline
        self._loaded: dict[str, tuple[Any, Any] | ComponentError] = {}

    def translate_batch(self, messages: Sequence[Message]) -> Sequence[str | None]:
        """Each message's translation, or None if it is not English and the model needs that."""
        import torch

        first = messages[0]
        if first.language != "en" and "{source}" not in self._name:
            return [None] * len(messages)
        name = self._name.format(source=first.language, target=first.to)
        tokenizer, network = self._load(OTHER_NAMES.get(name, name))
        prefix, settings = steering(tokenizer, first)
        texts = [prefix + self._prompt + message.text for message in messages]
        batch = tokenizer(texts, padding=True, truncation=True, return_tensors="pt").to(
            network.device
        )
        with torch.inference_mode():
            longest = 3 * batch["input_ids"].shape[1] + 10
            output = network.generate(**batch, max_length=longest, do_sample=False, **settings)
        return list(tokenizer.batch_decode(output, skip_special_tokens=True))

    def _load(self, name: str) -> tuple[Any, Any]:
        """A model that will not load is tried once, not for every batch."""
        import transformers
        from huggingface_hub import try_to_load_from_cache

        from swatkit_encoder.large.hub import best_device, quietly

        if name not in self._loaded:
            try:
                is_here = Path(name).is_dir() or isinstance(
                    try_to_load_from_cache(name, "config.json"), str
                )
                if not (is_here or self._offline):
                    NOTICES.info("Downloading %s, once.", name)
                with quietly():
                    tokenizer, network = (
                        kind.from_pretrained(name, local_files_only=self._offline)
                        for kind in (transformers.AutoTokenizer, transformers.AutoModelForSeq2SeqLM)
                    )
                self._loaded[name] = tokenizer, network.to(best_device()).eval()
            except (OSError, ValueError) as error:
                cause = str(error).partition("\n")[0]
                self._loaded[name] = ComponentError(f"the model {name} cannot be loaded: {cause}")
        loaded = self._loaded[name]
        if isinstance(loaded, ComponentError):
            raise ComponentError(str(loaded))
        return loaded


def steering(tokenizer: Any, message: Message) -> tuple[str, dict[str, int]]:
    """Return the prefix and the settings that make a model write the message's language.

    Raises LanguageError if its tokenizer shows that it cannot.
    """
    vocabulary = tokenizer.get_vocab()
    lacking = LanguageError(
        f"the model does not translate from {message.language} into {message.to}"
    )
    for spelling in "__{short}__", "{long}_Latn":  # as M2M and NLLB name their languages
        source, target = (
            spelling.format(short=code, long=LONG_CODES.get(code))
            for code in (message.language, message.to)
        )
        if source in vocabulary:
            if target not in vocabulary:
                raise lacking
            tokenizer.src_lang = source.strip("_")
            return "", {"forced_bos_token_id": vocabulary[target]}
    codes = ["pob"] if (message.to, message.region) == ("pt", "BR") else []
    codes += [message.to, LONG_CODES.get(message.to, message.to)]
    if offered := getattr(tokenizer, "supported_language_codes", None):  # a Marian model of several
        if not (wanted := [f">>{code}<<" for code in codes if f">>{code}<<" in offered]):
            raise lacking
        return f"{wanted[0]} ", {}
    if getattr(tokenizer, "target_lang", None) not in (None, *codes):
        raise lacking
    return "", {}
