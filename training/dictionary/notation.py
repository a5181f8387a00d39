"""Read the dictionary's notation, which dictionary/README.md describes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

LANGUAGES = ("es", "fr", "it", "de", "nl", "pt")
PARTS_OF_SPEECH = (
    *("noun", "verb", "adj", "adv"),
    *("prep", "conj", "det", "pron", "aux", "num", "intj", "name"),
)
LITERAL = "literal"
REGISTERS = frozenset({"informal", "formal", "dated", "vulgar", "offensive"})
REGIONS = {
    "es": frozenset("ES LatAm MX AR CO CL PE VE UY PY BO EC CU DO PR CR GT HN NI SV PA US".split()),
    "fr": frozenset({"FR", "CA", "BE", "CH"}),
    "it": frozenset({"CH"}),
    "de": frozenset({"DE", "AT", "CH"}),
    "nl": frozenset({"NL", "BE"}),
    "pt": frozenset({"PT", "BR"}),
}
_ROMANCE_GENDERS = frozenset({"m", "f", "mf", "mpl", "fpl"})
GENDERS = {
    **dict.fromkeys(("es", "fr", "it", "pt"), _ROMANCE_GENDERS),
    "de": frozenset({"m", "f", "n", "mf", "pl"}),
    "nl": frozenset({"de", "het", "pl"}),
}
NOT_A_NOUN = "-"

_MEANING = re.compile(
    r"(?P<pos>\w+) (?P<id>[a-z0-9-]+) (?P<share>\d+)%"
    r'(?: wn (?P<senses>\d+(?:,\d+)*))? "(?P<cue>[^"]+)"(?P<labels>(?: [a-z]+)*)'
)
_LITERAL = re.compile(rf"{LITERAL} (?P<share>\d+)%")
_TRANSLATION = re.compile(
    r"(?P<word>[^()]+?)(?: \((?P<forms>[^()]+)\))? (?P<weight>\d+)(?P<labels>(?: [A-Za-z]+)*)"
)
_MARKED = re.compile(r"\[([^][]+)\]")


class NotationError(ValueError):
    """A line that does not follow the notation."""


@dataclass(frozen=True)
class Translation:
    """One word of another language. `plural` and `feminine` are set only where irregular."""

    word: str
    weight: int
    gender: str = ""
    plural: str = ""
    feminine: str = ""
    labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Example:
    """A sentence, and the character spans of the headword's words in it."""

    text: str
    spans: tuple[tuple[int, int], ...]
    line: int


@dataclass
class Meaning:
    """One use of a headword. `senses` are WordNet's numbers for it, within its part of speech."""

    pos: str
    id: str
    share: int
    line: int
    cue: str = ""
    senses: tuple[int, ...] = ()
    labels: tuple[str, ...] = ()
    translations: dict[str, list[Translation]] = field(default_factory=dict)
    examples: list[Example] = field(default_factory=list)


@dataclass
class Headword:
    """A word or phrase. In `spellings`, the first is the main one and `*` stands for an object."""

    spellings: tuple[str, ...]
    path: Path
    line: int
    meanings: list[Meaning] = field(default_factory=list)

    @property
    def lemma(self) -> str:
        """The main spelling, as users see it."""
        return self.spellings[0].replace(" *", "")


def read(path: Path) -> tuple[list[Headword], list[str]]:
    """Return a file's headwords, and a message for each line that could not be read."""
    headwords: list[Headword] = []
    faults = []
    for number, line in enumerate(path.read_text("utf-8-sig").splitlines(), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if not line[0].isspace():
            headwords.append(Headword(tuple(s.strip() for s in line.split("=")), path, number))
            continue
        try:
            if not headwords:
                raise NotationError("an indented line comes before any headword")
            _add_line(headwords[-1], " ".join(line.split()), number)
        except NotationError as error:
            faults.append(f"{path}:{number}: {error}")
    return headwords, faults


def files(folder: Path) -> Iterator[Path]:
    """Yield the dictionary's files under a folder, in a fixed order."""
    yield from sorted(folder.rglob("*.txt"))


def _add_line(headword: Headword, line: str, number: int) -> None:
    keyword, _, rest = line.partition(" ")
    if keyword not in (*LANGUAGES, ">"):
        headword.meanings.append(_meaning(line, number))
        return
    if not headword.meanings:
        raise NotationError("a meaning's line must come first")
    meaning = headword.meanings[-1]
    if keyword == ">":
        meaning.examples.append(_example(rest, number))
    elif keyword in meaning.translations:
        raise NotationError(f"a second line for {keyword}")
    else:
        meaning.translations[keyword] = [
            _translation(item.strip(), keyword, meaning.pos) for item in rest.split(";")
        ]


def _meaning(line: str, number: int) -> Meaning:
    if literal := _LITERAL.fullmatch(line):
        return Meaning(LITERAL, LITERAL, int(literal["share"]), number)
    found = _MEANING.fullmatch(line)
    if not found or found["pos"] not in PARTS_OF_SPEECH:
        raise NotationError(
            f'expected POS ID SHARE% [wn 1,2] "CUE", with POS one of {" ".join(PARTS_OF_SPEECH)}'
        )
    labels = tuple(found["labels"].split())
    if unknown := set(labels) - REGISTERS - {"plural"}:
        raise NotationError(f"{min(unknown)!r} is not a label for a meaning")
    senses = tuple(map(int, found["senses"].split(","))) if found["senses"] else ()
    return Meaning(
        found["pos"], found["id"], int(found["share"]), number, found["cue"], senses, labels
    )


def _translation(item: str, language: str, pos: str) -> Translation:
    found = _TRANSLATION.fullmatch(item)
    if not found:
        raise NotationError(f"{item!r} is not WORD [GENDER] [(PLURAL)] WEIGHT [LABELS]")
    labels = tuple(found["labels"].split())
    if unknown := set(labels) - REGISTERS - REGIONS[language]:
        raise NotationError(f"{min(unknown)!r} is not a label in {language}")
    word, gender = found["word"], ""
    before, _, last = word.rpartition(" ")
    if pos in ("noun", "name") and before and last in GENDERS[language] | {NOT_A_NOUN}:
        word, gender = before, "" if last == NOT_A_NOUN else last
    elif pos == "noun":
        genders = " ".join(sorted(GENDERS[language]))
        raise NotationError(f"{word!r} needs a gender ({genders}), or - if it is no noun")
    elif before and last in {"m", "f", "n", "mf", "mpl", "fpl", "pl", NOT_A_NOUN}:
        raise NotationError(f"{word!r} has a gender, which only nouns and names take")
    plural = feminine = ""
    for form in found["forms"].split(", ") if found["forms"] else ():
        if form.startswith("f "):
            feminine = form.removeprefix("f ")
        else:
            plural = form
    return Translation(word, int(found["weight"]), gender, plural, feminine, labels)


def _example(marked: str, number: int) -> Example:
    spans = tuple(
        # Each earlier mark has two brackets that the text will not have.
        (found.start() - 2 * index, found.end() - 2 * index - 2)
        for index, found in enumerate(_MARKED.finditer(marked))
    )
    if not spans:
        raise NotationError("the example has no [marked] word")
    return Example(_MARKED.sub(r"\1", marked), spans, number)
