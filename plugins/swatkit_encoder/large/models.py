"""The hub models, pinned to a commit each. Nothing here imports PyTorch until it must."""

import logging
from contextlib import nullcontext
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from swatkit import ConfigError

if TYPE_CHECKING:
    from swatkit_encoder.large.hub import HubEncoder

FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
NOTICES = logging.getLogger("swatkit.large")
PATIENCE = 600  # seconds for one batch, on however slow a machine


def require_extra() -> None:
    """Raise ConfigError unless the `large` extra is installed."""
    if not (find_spec("torch") and find_spec("transformers")):
        raise ConfigError('it needs PyTorch: in swatkit\'s folder, pip install ".[large]"')


@dataclass(frozen=True)
class HubModel:
    """A model on the Hugging Face hub, at one commit."""

    name: str
    revision: str
    megabytes: int

    def fetch(self, offline: bool = False) -> str:
        """Return the model's folder in the Hugging Face cache, downloading what is not there."""
        from huggingface_hub import hf_hub_download, try_to_load_from_cache
        from huggingface_hub.utils.tqdm import disable_progress_bars

        paths = [try_to_load_from_cache(self.name, file, revision=self.revision) for file in FILES]
        if not all(isinstance(path, str) for path in paths):
            if offline:
                raise ConfigError(f"{self.name} has not been downloaded, and this run is offline")
            NOTICES.info("Downloading %s (%s MB), once.", self.name, f"{self.megabytes:,}")
            with nullcontext() if NOTICES.isEnabledFor(logging.INFO) else disable_progress_bars():
                paths = [hf_hub_download(self.name, f, revision=self.revision) for f in FILES]
        return str(Path(str(paths[0])).parent)

    def load(self, offline: bool, **settings: Any) -> "HubEncoder":
        """Return the model, ready to run. Raises ConfigError."""
        require_extra()
        from swatkit_encoder.large.hub import HubEncoder

        return HubEncoder(self.fetch(offline), **settings)


MPNET = HubModel(
    "sentence-transformers/all-mpnet-base-v2", "e8c3b32edf5434bc2275fc9bab85f82640a19130", 439
)
LABSE = HubModel("sentence-transformers/LaBSE", "836121a0533e5664b21c7aacc5d22951f2b8b25b", 1894)
ROBERTA = HubModel("FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b", 501)
