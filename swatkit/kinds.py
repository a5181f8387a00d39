"""How each kind of component is called, and what counts as an answer from it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any, Generic, TypeVar

from swatkit.errors import ComponentError
from swatkit.model.values import (
    Analysis,
    Bitext,
    Choice,
    Entry,
    Form,
    Gap,
    Match,
    Message,
    Reading,
    Scores,
    Slot,
    Span,
    Translation,
    Word,
)
from swatkit.text import tokens

__all__ = [
    "ALIGNERS",
    "ANALYSERS",
    "DICTIONARIES",
    "INFLECTORS",
    "LEMMATISERS",
    "NGRAMS",
    "RANKERS",
    "STEMMERS",
    "THESAURI",
    "TRANSLATORS",
]

Request = TypeVar("Request")
Reply = TypeVar("Reply")
Item = TypeVar("Item")
LARGEST = 1e100  # beyond it, sums and squares of scores would overflow


@dataclass(frozen=True, eq=False)
class Kind(Generic[Request, Reply]):
    """A kind of component, which a system passes to `job.ask`."""

    name: str  # of its config tables, and of its hook after "register_"
    method: str
    checked: Callable[[Request, Any], Reply]
    stored_as: Any  # the type that the request cache decodes


def _list_of(wanted: type[Item], answer: Any) -> Sequence[Item]:
    if not isinstance(answer, list | tuple) or not all(map(isinstance, answer, repeat(wanted))):
        raise ComponentError(f"it must return a list of {wanted.__name__}, not {answer!r:.80}")
    return answer


def _words(_: Word, answer: Any) -> Sequence[str]:
    return _list_of(str, answer)


def _matches(gap: Gap, answer: Any) -> Sequence[Match]:
    matches = _list_of(Match, answer)
    if unasked := {match.filler for match in matches}.difference(gap.fillers):
        raise ComponentError(f"it counted {min(unasked)!r}, which is no filler of the gap")
    return matches


def _entries(_: Word, answer: Any) -> Sequence[Entry]:
    if not isinstance(answer, list | tuple):
        raise ComponentError(f"it must return a list of lemmas or entries, not {answer!r:.80}")
    entries = [Entry(x, 1 / rank) if type(x) is str else x for rank, x in enumerate(answer, 1)]
    for entry in entries:
        is_named = type(entry) is Entry and type(entry.lemma) is str and entry.lemma.strip()
        if not (is_named and 0 < entry.weight < LARGEST):
            raise ComponentError(f"an entry needs a lemma and a positive weight, not {entry!r:.80}")
        if not isinstance(entry.labels, tuple | list):
            raise ComponentError(f"an entry's labels are a tuple, not {entry.labels!r:.80}")
    return entries


def _analysis(_: Analysis, answer: Any) -> Analysis:
    if not isinstance(answer, Analysis):
        raise ComponentError(f"it must return an Analysis, not {answer!r:.80}")
    for reading in _list_of(Reading, answer.readings):
        shares = reading.probability, *reading.senses.values(), *reading.meanings.values()
        if not (min(shares) >= 0 and sum(shares) < LARGEST):
            raise ComponentError(f"{reading.lemma!r:.40} has a probability that is none")
        for span in reading.spans:
            _span(answer.passage.text, span)
    return answer


def _span(text: str, span: Any) -> Span | None:
    match span:
        case None:
            return None
        case (int(start), int(end)) if 0 <= start < end <= len(text):
            return start, end
    raise ComponentError(f"the span {span!r:.40} is outside its sentence of {len(text)} characters")


def _translation(message: Message, answer: Any) -> Translation | None:
    if answer is None:
        return None
    translation = Translation(answer) if isinstance(answer, str) else answer
    if not isinstance(translation, Translation):
        raise ComponentError(f"it must return text or a Translation, not {answer!r:.80}")
    if not translation.text.strip():
        raise ComponentError("its translation is empty")
    # A word or a name can be the same in both languages; a sentence cannot.
    words = [word for word in tokens(message.text) if word.isalpha()]
    if (
        len(words) > 2
        and not message.text.istitle()
        and tokens(translation.text) == tokens(message.text)
    ):
        raise ComponentError("it sent the sentence back untranslated")
    return Translation(translation.text, _span(translation.text, translation.span))


def _scores(_: Choice, answer: Any) -> Scores:
    import numpy as np

    if isinstance(answer, Mapping):
        answer = Scores(_list_of(str, list(answer)), {"score": list(map(float, answer.values()))})
    if not isinstance(answer, Scores):
        raise ComponentError(f"it must return a dict of scores or Scores, not {answer!r:.80}")
    if any(len(column) != len(answer.candidates) for column in answer.columns.values()):
        raise ComponentError("each of its columns must have one number for each candidate")
    if not np.abs(np.concatenate([[0], *answer.columns.values()])).max() < LARGEST:
        raise ComponentError(f"its scores must be finite numbers, within {LARGEST:g} of 0")
    return answer


def _forms(slot: Slot, answer: Any) -> Sequence[Form] | None:
    if answer is not None and len(_list_of(Form, answer)) != len(slot.lemmas):
        raise ComponentError(f"it gave {len(answer)} forms for {len(slot.lemmas)} lemmas")
    return answer  # type: ignore[no-any-return]


ANALYSERS: Kind[Analysis, Analysis] = Kind("analysers", "analyse", _analysis, Analysis)
DICTIONARIES: Kind[Word, Sequence[Entry]] = Kind("dictionaries", "lookup", _entries, list[Entry])
THESAURI: Kind[Word, Sequence[str]] = Kind("thesauri", "synonyms", _words, list[str])
STEMMERS: Kind[Word, Sequence[str]] = Kind("stemmers", "family", _words, list[str])
LEMMATISERS: Kind[Word, Sequence[str]] = Kind("lemmatisers", "lemmas", _words, list[str])
NGRAMS: Kind[Gap, Sequence[Match]] = Kind("ngrams", "count", _matches, list[Match])
TRANSLATORS: Kind[Message, Translation | None] = Kind(
    "translators", "translate", _translation, Translation | None
)
ALIGNERS: Kind[Bitext, Span | None] = Kind(
    "aligners", "align", lambda bitext, span: _span(bitext.translation, span), Span | None
)
RANKERS: Kind[Choice, Scores] = Kind("rankers", "rank", _scores, Scores)
INFLECTORS: Kind[Slot, Sequence[Form] | None] = Kind(
    "inflectors", "inflect", _forms, list[Form] | None
)

_ALL: tuple[Kind[Any, Any], ...] = (
    ANALYSERS,
    DICTIONARIES,
    THESAURI,
    STEMMERS,
    LEMMATISERS,
    NGRAMS,
    TRANSLATORS,
    ALIGNERS,
    RANKERS,
    INFLECTORS,
)
KINDS = {kind.name: kind for kind in _ALL}
