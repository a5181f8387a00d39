"""The weights of the log-linear ranker, and the file that holds them."""

import hashlib
import logging
from collections.abc import Collection
from pathlib import Path
from typing import Annotated

import msgspec

from swatkit.errors import ConfigError
from swatkit.extension.registry import unknown

FORMAT = 2
# Format 1's signals that have another name now, and those that no longer exist.
RENAMED = {
    "rankers.lexicon.sense": "rankers.lexicon.meaning",
    "rankers.lexicon.sure": "rankers.lexicon.confidence",
    "rankers.lexicon.at_home": "rankers.lexicon.context",
    "rankers.lexicon.frequency": "rankers.lexicon.rarity",
    "rankers.lexicon.commonplace": "rankers.lexicon.frequency",
    "dictionaries.lexicon.share": "dictionaries.lexicon.usage",
}
REMOVED = frozenset(
    {
        "compound",
        *(f"rankers.lexicon.{x}" for x in ("prior", "direct", "listed", "aligned", "back")),
    }
)
log = logging.getLogger("swatkit")


class Weights(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A weight for each signal. `coverage` is what all of an answer's scores add up to."""

    format: int = FORMAT
    coverage: Annotated[float, msgspec.Meta(gt=0, le=1)] = 1.0
    weights: dict[str, Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]]

    @classmethod
    def read(cls, path: Path) -> "Weights":
        """Read a file of any released format. Raises ConfigError."""
        try:
            content = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=dict)
            version = msgspec.convert(content.get("format", 1), int)
            if version > FORMAT:
                raise ConfigError(f"{path} has format {version}: it needs a newer swatkit")
            read = msgspec.convert(content, cls)
        except OSError as error:
            raise ConfigError(f"{path}: {error.strerror}") from None
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise ConfigError(f"{path} is not a weights file: {error}") from None
        if version == FORMAT:
            return read
        if gone := sorted(REMOVED.intersection(read.weights)):
            log.warning(
                "%s has weights for signals that no longer exist: %s. Run `swatkit tune` again.",
                path,
                ", ".join(gone),
            )
        kept = {RENAMED.get(key, key): x for key, x in read.weights.items() if key not in REMOVED}
        return cls(coverage=read.coverage, weights=kept)

    def check(self, path: Path, known: Collection[str], open_ended: Collection[str]) -> None:
        """Name each key that is neither a `known` signal nor under an `open_ended` component.

        Raises ConfigError where its component is in use, so that it can only be a mistake.
        """
        components = {key.rpartition(".")[0] for key in known}
        for key in self.weights.keys() - set(known):
            component = key.rpartition(".")[0]
            if component in components:
                raise ConfigError(f"{path}: the signal {unknown(key, known)}")
            if component not in open_ended:
                log.warning("%s has a weight for %s, but %s is not in use.", path, key, component)

    def to_json(self) -> str:
        """Return the file's text."""
        return msgspec.json.format(msgspec.json.encode(self)).decode() + "\n"

    def digest(self) -> str:
        """Return a short name for exactly these weights."""
        return hashlib.sha256(self.to_json().encode()).hexdigest()[:8]
