"""What the two ways of calling Apertium share: its names for languages, and its marks."""

import re

from swatkit import Message

CODES = {"en": "eng", "es": "spa", "fr": "fra", "it": "ita", "de": "deu", "nl": "nld", "pt": "por"}
# How much fusion trusts it: a rule-based translator hardly looks at the sentence.
WEIGHT = 0.1
UNKNOWN = re.compile(r"\*([^\W\d_][\w'-]*)")
UNINFLECTED = re.compile(r"(?<!\w)[#@](?=[^\W\d_])|(?<=\w)#(?= )")


def sendable(text: str) -> str:
    """Return text without the characters that Apertium takes for the end of its input."""
    return re.sub("[\0\ufffe\uffff]", " ", text)


def pair_of(message: Message) -> tuple[str, str]:
    """Return Apertium's codes for a message's two languages."""
    return CODES.get(message.language, message.language), CODES.get(message.to, message.to)


def unmarked(output: str) -> str | None:
    """Drop the words that it left untranslated, but for names, lest they pass for Spanish."""
    text = UNKNOWN.sub(lambda word: "" if word[1].islower() else word[1], output)
    text = " ".join(UNINFLECTED.sub("", text).split())
    return text if any(character.isalnum() for character in text) else None
