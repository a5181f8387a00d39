"""What a query comes back as."""

from typing import Any

import msgspec

from swatkit.values import Passage, Reading


class Substitute(msgspec.Struct, frozen=True, omit_defaults=True):
    lemma: str
    score: float
    english: tuple[str, ...] = ()  # the English words that it stands for here
    proposed_by: tuple[str, ...] = ()
    evidence: dict[str, float] = {}  # what moved it, by component and signal
    ngram: str | None = None  # the longest n-gram that supports it
    form: str = ""  # as the sentence needs it, or else the lemma; the engine fills this in
    gender: str | None = None

    def to_dict(self) -> dict[str, Any]:
        brief = {"lemma": self.lemma, "score": self.score, "form": self.form}
        return brief | {"gender": self.gender} if self.gender else brief


class Failure(msgspec.Struct, frozen=True):
    """A component that could not answer. The result was made without it."""

    component: str
    error: str


class Alignment(msgspec.Struct, frozen=True):
    """Where the target went in a translation, and which step found it."""

    translator: str
    step: str
    passage: Passage
    lemma: str


class Answer(msgspec.Struct, frozen=True):
    """What a system makes of a query. `best` and `oot` default to the first one and ten."""

    reading: Reading
    substitutes: list[Substitute]
    best: tuple[str, ...] | None = None
    oot: tuple[str, ...] | None = None
    alignments: tuple[Alignment, ...] = ()
    note: str | None = None  # a back-off, or why there is no answer
    workings: Any = None  # what `swatkit tune` refits


class Result(msgspec.Struct, frozen=True, kw_only=True):
    """The ranked substitutes for one query or, in a stream, its `error`."""

    id: str | int | None = None
    target: str = ""
    start: int = 0
    end: int = 0
    lemma: str = ""
    pos: str | None = None
    substitutes: list[Substitute] = []
    best: tuple[str, ...] = ()
    oot: tuple[str, ...] = ()
    passage: Passage | None = None
    alignments: tuple[Alignment, ...] = ()
    note: str | None = None
    failures: tuple[Failure, ...] = ()
    error: str | None = None
    workings: Any = None

    @property
    def ok(self) -> bool:
        """Whether it was answered as configured."""
        return self.error is None and not self.failures

    def to_dict(self, explain: bool = False) -> dict[str, Any]:
        """The JSON object that `swatkit run --format jsonl` writes."""
        if self.error is not None:
            return {"id": self.id, "error": self.error}
        found: dict[str, Any] = {
            "id": self.id,
            "target": self.target,
            "start": self.start,
            "end": self.end,
            "lemma": self.lemma,
            "pos": self.pos,
            "substitutes": msgspec.to_builtins(self.substitutes)
            if explain
            else [each.to_dict() for each in self.substitutes],
        }
        if self.note:
            found["note"] = self.note
        if self.failures:
            found["failures"] = msgspec.to_builtins(list(self.failures))
        if explain and self.alignments:
            found["alignments"] = msgspec.to_builtins(list(self.alignments))
        return found
