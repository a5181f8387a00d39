"""The pinned hub models, and vectors for spans of text from any of their layers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt
import torch
import transformers

Vectors = npt.NDArray[np.float32]
Span = tuple[int, int]
LONGEST = 512  # tokens


@dataclass(frozen=True)
class Encoded:
    """For each layer asked for: a vector for each span, and one for each whole text."""

    spans: Vectors  # span, layer, dimension
    texts: Vectors  # text, layer, dimension


def best_device() -> torch.device:
    """The GPU if CUDA is available, or else the CPU."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@contextmanager
def quietly() -> Iterator[None]:
    """Without the loading reports that transformers prints."""
    logging: Any = transformers.utils.logging
    level, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        if had_bars:
            logging.enable_progress_bar()


class HubEncoder:
    """A pretrained encoder and its tokenizer from a folder, cut to `depth` layers."""

    def __init__(self, folder: str, depth: int = 12, predicts_words: bool = False) -> None:
        self.device = best_device()
        # bfloat16 is three times as fast where the processor has it, and slower where not.
        probe = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
        has_bfloat16 = self.device.type == "cpu" and probe()
        dtype = torch.bfloat16 if has_bfloat16 else torch.float32
        kind: Any = transformers.AutoModelForMaskedLM if predicts_words else transformers.AutoModel
        with quietly():
            self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder)
            self.network = kind.from_pretrained(folder, dtype=dtype).to(self.device).eval()
        stack = self.network.base_model.encoder
        stack.layer = stack.layer[:depth]

    @torch.inference_mode()
    def fill_mask(self, before: str, after: str, count: int) -> dict[str, float]:
        """The likeliest tokens between two texts, as the tokenizer spells them."""
        batch = self.tokenizer(before + self.tokenizer.mask_token + after, return_tensors="pt")
        hidden = self.network.base_model(**batch.to(self.device)).last_hidden_state[0]
        at = batch["input_ids"][0].tolist().index(self.tokenizer.mask_token_id)
        top = self.network.lm_head(hidden[at]).float().softmax(0).topk(count)
        tokens = (self.tokenizer.decode([number]) for number in top.indices.tolist())
        return dict(zip(tokens, top.values.tolist(), strict=True))

    @torch.inference_mode()
    def encode(
        self, texts: Sequence[str], spans: Sequence[Sequence[Span]], layers: Sequence[int]
    ) -> Encoded:
        """The mean of the tokens' vectors over each span and each text, at these layers."""
        batch = self.tokenizer(
            list(texts),
            padding=True,
            truncation=True,
            max_length=LONGEST,
            return_offsets_mapping=True,
            return_tensors="pt",
        ).to(self.device)
        offsets = batch.pop("offset_mapping")
        states = self.network(**batch, output_hidden_states=True).hidden_states
        hidden = torch.stack([states[layer] for layer in layers], dim=2).float()
        pooled = [
            _mean(covering(offsets[row], wanted), hidden[row]) for row, wanted in enumerate(spans)
        ]
        mask = batch["attention_mask"][:, :, None, None]
        whole = (hidden * mask).sum(1) / mask.sum(1)
        return Encoded(torch.cat(pooled).cpu().numpy(), whole.cpu().numpy())


def covering(offsets: torch.Tensor, spans: Sequence[Span]) -> torch.Tensor:
    """Which tokens each span overlaps."""
    bounds = torch.tensor(spans, device=offsets.device).reshape(-1, 2)
    return (offsets[:, 0] < bounds[:, 1:]) & (offsets[:, 1] > bounds[:, :1])


def _mean(chosen: torch.Tensor, hidden: torch.Tensor) -> torch.Tensor:
    weights = chosen / chosen.sum(1, keepdim=True).clamp(min=1)
    return torch.einsum("st,tld->sld", weights, hidden)
