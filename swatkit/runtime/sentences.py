"""Cut text into cleaned sentences, by its language's grammar, in flat memory."""

from collections.abc import Iterator

from swatkit.extension.components import Grammar
from swatkit.model.query import Target
from swatkit.model.sentence import Sentence
from swatkit.model.values import Span

REACH = 400  # characters of context on each side of a target
LONGEST_SENTENCE = 2 * REACH


class Splitter:
    """Takes a text piece by piece, and gives each sentence once it is complete.

    Each comes with the text that it was made from, and that text's offset.
    """

    def __init__(self, grammar: Grammar, language: str) -> None:
        self._grammar, self._language = grammar, language
        self._held, self._offset = "", 0

    def split(self, piece: str, is_last: bool) -> list[tuple[Sentence, str, int]]:
        """Add a piece, and return the sentences that it completes."""
        text, offset = self._held + piece, self._offset
        spans = [part for span in self._grammar.sentences(text) for part in _parts(text, span)]
        done = len(text)
        # The last may go on, unless nothing but white space has followed it for long.
        if spans and not is_last and len(text) - spans[-1][1] < LONGEST_SENTENCE:
            done = spans.pop()[0]
        self._held, self._offset = text[done:], offset + done
        found = [(text[start:end], offset + start) for start, end in spans]
        return [(_cleaned(*each, self._grammar, self._language), *each) for each in found]


def sentence_around(target: Target, grammar: Grammar, language: str) -> Sentence:
    """Return the sentence that holds a target, within REACH of it."""
    text, start, end = target.text, target.start, target.end
    first, last = max(0, start - REACH), min(len(text), end + REACH)
    if first > 0:
        first = text.find(" ", first, start) + 1 or first
    if last < len(text):
        last = max(text.rfind(" ", end, last), end)
    bounds = [start, end]
    for opening, closing in grammar.sentences(text[first:last]):
        if first + opening < end and first + closing > start:
            bounds += first + opening, first + closing
    return _cleaned(text[min(bounds) : max(bounds)], min(bounds), grammar, language)


def _cleaned(text: str, offset: int, grammar: Grammar, language: str) -> Sentence:
    return Sentence.edited(text, offset, grammar.edits(text), language)


def _parts(text: str, span: Span) -> Iterator[Span]:
    """A text with no full stops is cut at spaces."""
    start, end = span
    while end - start > LONGEST_SENTENCE:
        limit = start + LONGEST_SENTENCE
        cut = max(text.rfind(space, start + 1, limit) for space in " \n") + 1 or limit
        yield start, cut
        start = cut
    yield start, end
