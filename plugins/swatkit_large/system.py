"""fusion-large: fusion, with the large models in place of the shipped encoder."""

from pathlib import Path

from swatkit import Builtins
from swatkit.systems.fusion import Fusion
from swatkit_large.models import DATA, require_extra


class FusionLarge(Fusion):
    """fusion with three hub models (2.8 GB, downloaded once). Needs the `large` extra."""

    builtins: Builtins = {
        **Fusion.builtins,
        "analysers": {"lexicon": {}, "senses": {}, "roberta": {}},
        "rankers": {"labse": {}, "lexicon": {}, "encoder": {}},
    }

    def __init__(self, weights: Path = DATA / "fusion-large.json") -> None:
        require_extra()
        super().__init__(weights)
