"""A sequence-to-sequence model from the hub, or from a folder, as a translator."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from swatkit import ComponentError, Limits, Message
from swatkit_large.models import NOTICES, require_extra


class Translator:
    """A neural model on this machine: opus-mt, unless `model` names another."""

    limits = Limits(batch_size=16)

    def __init__(
        self, offline: bool, model: str = "Helsinki-NLP/opus-mt-{source}-{target}", prompt: str = ""
    ) -> None:
        """A `model` without {source} is taken to translate only out of English."""
        require_extra()
        self.version = model
        self._name, self._prompt, self._offline = model, prompt, offline
        self._loaded: dict[str, tuple[Any, Any] | ComponentError] = {}

    def translate_batch(self, messages: Sequence[Message]) -> Sequence[str | None]:
        import torch

        first = messages[0]
        if first.language != "en" and "{source}" not in self._name:
            return [None] * len(messages)
        tokenizer, network = self._load(self._name.format(source=first.language, target=first.to))
        texts = [self._prompt + message.text for message in messages]
        batch = tokenizer(texts, padding=True, truncation=True, return_tensors="pt").to(
            network.device
        )
        with torch.inference_mode():
            longest = 3 * batch["input_ids"].shape[1] + 10
            output = network.generate(**batch, max_length=longest, do_sample=False)
        return list(tokenizer.batch_decode(output, skip_special_tokens=True))

    def _load(self, name: str) -> tuple[Any, Any]:
        """A model that will not load is tried once, not for every batch."""
        import transformers
        from huggingface_hub import try_to_load_from_cache

        from swatkit_large.hub import best_device, quietly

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
