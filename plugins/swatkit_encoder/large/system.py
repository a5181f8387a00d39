"""fusion-large: fusion, with the large models beside the shipped encoder."""

from pathlib import Path

from swatkit import Builtins
from swatkit.systems.fusion import Fusion
from swatkit_encoder.large.models import require_extra
from swatkit_encoder.network import DATA


class FusionLarge(Fusion):
    """fusion with two hub models (940 MB, downloaded once). Needs the `large` extra."""

    builtins: Builtins = {
        **Fusion.builtins,
        "analysers": {"lexicon": {}, "senses": {}, "roberta": {}},
        # The shipped encoder learnt from LaBSE, and leaves it too little to add for its size.
        "rankers": {"labse": {"enabled": False}, "lexicon": {}, "encoder": {}},
    }

    shipped_weights = DATA.with_name("fusion-large.json")

    def __init__(self, weights: Path | None = None) -> None:
        require_extra()
        super().__init__(weights)
