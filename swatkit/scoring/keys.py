"""Gold and answer files: `lexelt id :: a;b`, with a count after each entry in the gold."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from swatkit.errors import InputError
from swatkit.files import display_name, read_lines
from swatkit.formats.semeval import split_lexelt
from swatkit.text import fold_accents, normalise

LINE = re.compile(r"\s*(\S+)\s+(\S+?)\s*(:::?)(.*)", re.DOTALL)


class Key(NamedTuple):
    """What identifies an item in gold and answer files."""

    lemma: str
    pos: str | None
    id: str

    @classmethod
    def of(cls, lemma: str, pos: str | None, its_id: object) -> "Key":
        """A key with its lemma in lower case, and with spaces for underscores."""
        return cls(lemma.lower().replace("_", " "), pos, str(its_id))


@dataclass(frozen=True)
class Item:
    """A gold item: each substitute's votes, their total, and the mode unless there is a tie."""

    key: Key
    votes: dict[str, int]
    total: int
    mode: str | None


class Gold:
    """The items that count. One with a single response is left out, as it was officially."""

    def __init__(self, entries: Iterable[tuple[Key, list[tuple[str, int]]]]) -> None:
        self.items: dict[Key, Item] = {}
        self.language: str | None = None  # Task 3's keys name one: "coach.n.es"
        self._by_id: dict[str, list[Key]] = {}
        for key, responses in entries:
            self._by_id.setdefault(key.id, []).append(key)
            votes = dict(responses)  # as in the official scorers, a word's last entry stands
            total = sum(votes.values())
            if total > 1:
                self.items[key] = Item(key, votes, total, _mode(list(votes.items())))
        self._known = {key for keys in self._by_id.values() for key in keys}
        words = [word for item in self.items.values() for word in item.votes]
        self.folds_accents = all(word == fold_accents(word) for word in words)

    @classmethod
    def read(cls, paths: Sequence[Path], encoding: str = "utf-8") -> "Gold":
        """One gold from all of these files. A second line for an item is an error."""
        entries: dict[Key, list[tuple[str, int]]] = {}
        languages: set[str] = set()
        for path in paths:
            for place, lexelt, key, _, parts in _lines(path, encoding):
                if key in entries:
                    raise InputError(f"{place}: a second gold line for {lexelt} {key.id}")
                entries[key] = [_response(part, place) for part in parts]
                languages.update(re.findall(r"\.\w\.(\w\w)$", lexelt.lower()))
        gold = cls(entries.items())
        if not gold.items:
            raise InputError(f"{', '.join(map(str, paths))}: no gold item has two or more votes")
        gold.language = min(languages, default=None)
        return gold

    @property
    def has_languages(self) -> bool:
        """Whether the keys name a language, as Task 3's do."""
        return self.language is not None

    def find(self, key: Key) -> Item | None:
        """Task 2 joins on the id alone. Task 3 restarts its ids, so there the word counts too."""
        same_id = self._by_id.get(key.id, [])
        if key not in self._known and len(same_id) == 1 and not self.has_languages:
            return self.items.get(same_id[0])
        return self.items.get(key)

    def spelling(self, answer: str) -> str:
        """The answer as the gold would spell it: without accents, if the gold has none."""
        return fold_accents(answer) if self.folds_accents else answer

    def digest(self) -> str:
        """A short hash of the items and their votes, to tell one gold from another."""
        content = sorted((k.id, k.lemma, sorted(i.votes.items())) for k, i in self.items.items())
        return hashlib.sha256(repr(content).encode()).hexdigest()[:8]


def read_answers(path: Path, encoding: str = "utf-8") -> tuple[list[tuple[Key, list[str]]], bool]:
    """Each line's answers, and whether they are `best` lines."""
    lines = list(_lines(path, encoding))
    if not lines:
        raise InputError(f"{display_name(path)} has no answers")
    first = lines[0][3]
    for place, _, _, colons, _ in lines:
        if colons != first:
            raise InputError(f"{place}: `{colons}` in a file whose first line has `{first}`")
    return [(key, parts) for _, _, key, _, parts in lines], first == "::"


def _lines(path: Path, encoding: str) -> Iterator[tuple[str, str, Key, str, list[str]]]:
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not line.strip() or line.startswith("#"):
            continue
        place = f"{display_name(path)}, line {number}"
        found = LINE.fullmatch(normalise(line))
        if not found:
            raise InputError(f"{place}: expected `lexelt id :: a;b`, not {line.strip()[:60]!r}")
        parts = [" ".join(part.split()) for part in found[4].split(";") if part.strip()]
        yield place, found[1], Key.of(*split_lexelt(found[1]), found[2]), found[3], parts


def _response(entry: str, place: str) -> tuple[str, int]:
    word, _, count = entry.rpartition(" ")
    if not (word and count.isdecimal() and len(count) < 10):
        raise InputError(f"{place}: a gold entry is a substitute and its count, not {entry!r:.60}")
    return word, int(count)


def _mode(responses: list[tuple[str, int]]) -> str | None:
    word, most = max(responses, key=lambda response: response[1])
    return word if Counter(count for _, count in responses)[most] == 1 else None
