"""The little English grammar that the engine needs: which words to gloss, and a target's form."""

import re
from collections.abc import Iterator
from typing import Literal

from swatkit.text import LETTER, tokens
from swatkit.values import Passage, Reading, Span

BE = frozenset("am is are was were be been being 'm 're 's".split())
HAVE = frozenset("have has had having 've 'd".split())
PRONOUNS = frozenset("i you he she it we they".split())
FUNCTION_WORDS = frozenset(
    """a an the this that these those some any no each every either neither both all another such
    me him her us them my your his its our their mine yours hers ours theirs myself yourself himself
    herself itself ourselves yourselves themselves who whom whose which what when where why how
    there and or but nor so yet if because although though while whether unless than as not cannot
    about above across after against along among around at before behind below beside between beyond
    by despite down during for from in into of off on onto out over per since through throughout to
    toward towards under until up upon via with within without
    do does did can could may might must shall should will would mr mrs ms""".split()
).union(BE, HAVE, PRONOUNS)
# What may stand between an auxiliary and its verb, besides a word in -ly.
INSERTS = PRONOUNS.union(
    "not n't never always still just also already now all both ever often".split()
)
GOING_ON = BE.union("keep keeps kept continue continues continued".split())
UNCHANGED_PARTICIPLES = frozenset(
    """become bet broadcast burst cast come cost cut forecast hit hurt let overcome put quit read
    run set shed shut split spread upset""".split()
)
PARTICIPLE_ONLY = re.compile(r"(?!shone$).*(?:en|wn|[or]ne|[ow]rn|un|[sr]un[gk])")
WORD = re.compile(rf"{LETTER}+(?:[-'’\u00ad]{LETTER}+)*")
ADDRESS = re.compile(r"\S*(?:://|www\.|\w@\w)\S*")
CLITIC = re.compile(r"['’](?:s|re|ve|ll|d|m)$", re.IGNORECASE)


def content_words(text: str) -> Iterator[Span]:
    """The words that are worth a gloss: no function words, numbers, initials or addresses."""
    for run in re.finditer(r"\S+", text):
        if len(run[0]) < 2000 and ADDRESS.match(run[0]):
            continue
        for found in WORD.finditer(text, *run.span()):
            word = CLITIC.sub("", found[0])
            is_word = 1 < len(word) < 50 and word[0].isalpha() and tokens(word)[-1] != "n't"
            if is_word and word.lower() not in FUNCTION_WORDS:
                yield found.start(), found.start() + len(word)


def inflection_of(
    passage: Passage, reading: Reading
) -> Literal["plural", "gerund", "participle"] | None:
    """None where the target is uninflected, is a finite verb, or could be read either way."""
    words, lemma = CLITIC.sub("", passage.word).lower().split(), reading.lemma.lower().split()
    if not (words and lemma):
        return None
    if reading.pos == "n":
        # In a phrase, the marked word need not be the one that shows the number.
        is_whole = len(words) == len(lemma) or words[-1][:2] == lemma[-1][:2]
        is_changed = re.sub(r"\W", "", "".join(words)) != re.sub(r"\W", "", "".join(lemma))
        return "plural" if is_whole and is_changed and words[-1] not in lemma else None
    verb = words[0]
    if reading.pos != "v" or verb in lemma[1:]:
        return None
    before = reversed(tokens(passage.before[-60:]))
    auxiliary = next((w for w in before if w not in INSERTS and not w.endswith("ly")), "")
    is_aided = auxiliary in BE or auxiliary in HAVE
    if verb == lemma[0]:
        return "participle" if is_aided and verb in UNCHANGED_PARTICIPLES else None
    if verb.endswith("ing"):
        # Elsewhere it may be a noun, as in "stop smoking", and want an infinitive.
        return "gerund" if auxiliary in GOING_ON else None
    if PARTICIPLE_ONLY.fullmatch(verb) or (is_aided and not verb.endswith("s")):
        return "participle"
    return None
