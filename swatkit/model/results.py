"""What a query comes back as."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import msgspec

from swatkit.model.values import Entry, Passage, Reading, Span

Effects = dict[str, float]


class _WorkedOutOnFirstUse:
    """A field that may be given as a function, which is called when the field is first read."""

    def __get__(self, owner: object, _: type | None = None) -> Effects:
        if owner is None:
            return dict  # type: ignore[return-value]  # dataclasses asks for the default
        if callable(value := vars(owner)["_evidence"]):
            value = vars(owner)["_evidence"] = value()
        return value  # type: ignore[no-any-return]

    def __set__(self, owner: object, value: Effects | Callable[[], Effects]) -> None:
        vars(owner)["_evidence"] = value


@dataclass
class Substitute:
    """A word that fits, with its `score`. A system need give no more than those two.

    `evidence` says how far each signal moved it. A system may give a function that returns this,
    so that the explanation is built only if someone reads it. The engine fills in the `form` that
    the sentence needs, and takes `gender`, `meaning` and `labels` from the word's dictionary entry.
    """

    lemma: str
    score: float
    english: tuple[str, ...] = ()  # the English words that it stands for here
    proposed_by: tuple[str, ...] = ()
    evidence: _WorkedOutOnFirstUse = _WorkedOutOnFirstUse()
    ngram: str | None = None  # the longest n-gram that supports it
    form: str = ""
    gender: str | None = None
    meaning: str | None = None
    labels: tuple[str, ...] = ()

    def to_dict(self, explain: bool = False) -> dict[str, Any]:
        """Return its JSON object, without what is empty."""
        found = {"lemma": self.lemma, "score": self.score, "form": self.form}
        extra = {"gender": self.gender, "meaning": self.meaning, "labels": list(self.labels)}
        if explain:
            extra |= {"english": list(self.english), "proposed_by": list(self.proposed_by)}
            extra |= {"evidence": self.evidence, "ngram": self.ngram}  # type: ignore[dict-item]
        return found | {name: value for name, value in extra.items() if value}

    def __copy__(self) -> "Substitute":
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))  # with its evidence still unbuilt
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_evidence": self.evidence}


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
    """What a system makes of a query. `best` and `oot` default to the first one and ten.

    `entries` has the dictionary's entry for any substitute whose meaning the system has chosen.
    """

    reading: Reading
    substitutes: list[Substitute]
    best: tuple[str, ...] | None = None
    oot: tuple[str, ...] | None = None
    alignments: tuple[Alignment, ...] = ()
    note: str | None = None  # a back-off, or why there is no answer
    workings: Any = None  # what `swatkit tune` refits
    entries: dict[str, Entry] = {}


class Result(msgspec.Struct, frozen=True, kw_only=True):
    """The ranked substitutes for one query or, in a stream, its `error`.

    Offsets count code points of the text as it was given, without its mark. Where the target is
    part of a phrase, `lemma` is the phrase and `spans` has the place of each of its words.
    """

    id: str | int | None = None
    target: str = ""
    start: int = 0
    end: int = 0
    lemma: str = ""
    pos: str | None = None
    spans: tuple[Span, ...] = ()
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
        """Return the JSON object that `swatkit run --format jsonl` writes."""
        if self.error is not None:
            return {"id": self.id, "error": self.error}
        found: dict[str, Any] = {
            "id": self.id,
            "target": self.target,
            "start": self.start,
            "end": self.end,
            "lemma": self.lemma,
            "pos": self.pos,
            "substitutes": [each.to_dict(explain) for each in self.substitutes],
        }
        if self.spans:
            found["spans"] = list(map(list, self.spans))
        if self.note:
            found["note"] = self.note
        if self.failures:
            found["failures"] = msgspec.to_builtins(list(self.failures))
        if explain and self.alignments:
            found["alignments"] = msgspec.to_builtins(list(self.alignments))
        return found
