"""A sentence as components read it, with the way back to the text as it was given."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

import msgspec

from swatkit.model.values import Passage, Span


class Sentence(msgspec.Struct, frozen=True):
    """Cleaned `text`. `starts` and `ends` give each character's place in the original."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]
    language: str

    @classmethod
    def edited(
        cls, text: str, offset: int, edits: Iterable[tuple[Span, str]], language: str
    ) -> "Sentence":
        """Replace spans of `text`, given in order. It stands at `offset` in the original."""
        pieces: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        copied = 0
        for (start, end), replacement in [*edits, ((len(text), len(text)), "")]:
            pieces += text[copied:start], replacement
            starts += *range(offset + copied, offset + start), *[offset + start] * len(replacement)
            ends += (
                *range(offset + copied + 1, offset + start + 1),
                *[offset + end] * len(replacement),
            )
            copied = end
        return cls("".join(pieces), starts, ends, language)

    def passage(self, start: int, end: int) -> Passage:
        """Mark a span of the original. A part of a mended word stands for all of it."""
        first, last = bisect_right(self.ends, start), bisect_left(self.starts, end)
        return Passage(self.text, first, last, self.language)

    def original(self, span: Span) -> Span:
        """Return where a span of the cleaned text stands in the original."""
        return self.starts[span[0]], self.ends[span[1] - 1]
