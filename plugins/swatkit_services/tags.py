"""Carry the target through a translation in a tag."""

import html
import re

from swatkit import Message, Translation

TAG = re.compile(r"</?b\s*/?>")
TAGGED = re.compile(r"<b>\s*(.*?)\s*</b>", re.DOTALL)


def tagged(message: Message) -> str:
    """The message as escaped markup, with its target, if it has one, in a <b> tag."""
    start, end = message.span or (0, 0)
    parts = message.text[:start], message.text[start:end], message.text[end:]
    before, word, after = (html.escape(part, quote=False) for part in parts)
    return f"{before}<b>{word}</b>{after}" if word else after


def untagged(markup: str) -> Translation:
    """Tags are found before anything is unescaped, so a user's "<b>" stays text."""

    def plain(part: str) -> str:
        return html.unescape(TAG.sub("", part))

    # A service may split the tag over several words; the longest piece is the content word.
    found = max(TAGGED.finditer(markup), key=lambda piece: len(piece[1]), default=None)
    if not found or not plain(found[1]):
        return Translation(plain(markup))
    before, word = plain(markup[: found.start(1)]), plain(found[1])
    text = before + word + plain(markup[found.end(1) :])
    return Translation(text, (len(before), len(before + word)))
