"""The weights of the log-linear ranker, and the file that holds them."""

import hashlib
from pathlib import Path
from typing import Annotated

import msgspec

from swatkit.errors import ConfigError

FORMAT = 1


class Weights(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    # The share of the votes that go to any candidate, which is what all the scores add up to.
    coverage: Annotated[float, msgspec.Meta(gt=0, le=1)] = 1.0
    weights: dict[str, float]

    @classmethod
    def read(cls, path: Path) -> "Weights":
        try:
            content = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=dict)
            if content.get("format", FORMAT) != FORMAT:
                raise ConfigError(
                    f"{path} has format {content['format']}: it needs a newer swatkit"
                )
            return msgspec.convert(content, cls)
        except OSError as error:
            raise ConfigError(f"{path}: {error.strerror}") from None
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise ConfigError(f"{path} is not a weights file: {error}") from None

    def to_json(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self)).decode() + "\n"

    def digest(self) -> str:
        return hashlib.sha256(self.to_json().encode()).hexdigest()[:8]


def by_language(path: Path) -> dict[str, Weights]:
    """NAME.json under "", for any language, and each NAME.LANGUAGE.json beside it."""
    own = sorted(path.parent.glob(f"{path.stem}.*.json"))
    return {"": Weights.read(path)} | {each.suffixes[0][1:]: Weights.read(each) for each in own}
