"""The little English grammar that the engine needs."""

import re
from collections.abc import Iterator

import sentencex

from swatkit import Inflection, Passage, Reading, Span
from swatkit.text import tokens
from swatkit_english import cleaning

BE = frozenset("am is are was were be been being 'm 're 's".split())
HAVE = frozenset("have has had having 've 'd".split())
PRONOUNS = frozenset("i you he she it we they".split())
# What a learner meets in the first weeks. Others, such as "although" and "despite", get a gloss.
FUNCTION_WORDS = frozenset(
    """a an the this that these those some any no each every both all another
    me him her us them my your his its our their mine yours hers ours theirs myself yourself himself
    herself itself ourselves yourselves themselves who whom whose which what when where why how
    there and or but so if because than as not cannot
    about after at before by down for from in into of off on onto out over to under up with
    do does did can could may might must shall should will would mr mrs ms""".split()
).union(BE, HAVE, PRONOUNS)
NUMBERS = frozenset(
    """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
    hundred thousand million billion trillion""".split()
)
ACRONYMS = frozenset({"US", "IT", "WHO"})  # in capitals, these are not the words that they spell
# What may stand between an auxiliary and its verb, besides a word in -ly.
INSERTS = PRONOUNS.union(
    "not n't never always still just also already now all both ever often".split()
)
GOING_ON = BE.union("keep keeps kept continue continues continued".split())
UNCHANGED_PARTICIPLES = frozenset(
    """become bet broadcast burst cast come cost cut forecast hit hurt let overcome put quit read
    run set shed shut split spread upset""".split()
)
PARTICIPLE_ONLY = re.compile(
    r"(?!shone$).*(?:en|wn|[or]ne|[ow]rn)|begun|swum|sung|rung|sprung|drunk|sunk|shrunk"
)
IRREGULAR_PLURALS = [
    pair.split(":")
    for pair in """man:men child:children foot:feet tooth:teeth goose:geese ouse:ice ox:oxen
    person:people us:i um:a on:a a:ae eau:eaux""".split()
]
WORD = re.compile(r"(?:[A-Z]\.)+[A-Z]\b|\w+(?:[-']\w+)*")
SURROGATE = re.compile("[\ud800-\udfff]")
ADDRESS = re.compile(r"\S*(?:://|www\.|\w@\w)\S*")
CLITIC = re.compile(r"['’](?:s|re|ve|ll|d|m)$", re.IGNORECASE)


class English:
    """English sentences, words and forms."""

    def sentences(self, text: str) -> Iterator[Span]:
        """Yield each sentence's span."""
        for found in sentencex.get_sentence_boundaries("en", SURROGATE.sub(" ", text)):
            start, end = found["start_index"], found["end_index"]
            if sentence := text[start:end].strip():
                start = text.index(sentence[0], start)
                yield start, start + len(sentence)

    def edits(self, sentence: str) -> Iterator[tuple[Span, str]]:
        """Yield what mends ligatures, hyphens, broken words and dropped g's."""
        return cleaning.edits(sentence)

    def words(self, sentence: str) -> Iterator[Span]:
        """Yield the words to gloss: no basic function words, numbers, initials or addresses."""
        for run in re.finditer(r"\S+", sentence):
            if ADDRESS.match(run[0]):
                continue
            for found in WORD.finditer(sentence, *run.span()):
                word = CLITIC.sub("", found[0])
                if _is_worth_a_gloss(word) or (word in ACRONYMS and not sentence.isupper()):
                    yield found.start(), found.start() + len(word)

    def inflection(self, passage: Passage, reading: Reading) -> Inflection | None:
        """Return None where the target is uninflected, is a finite verb, or could be either."""
        words, lemma = CLITIC.sub("", passage.word).lower().split(), reading.lemma.lower().split()
        if not (words and lemma):
            return None
        if reading.pos == "n":
            last = passage.text[slice(*reading.spans[-1])].lower() if reading.spans else words[-1]
            return (
                "plural" if _is_plural(last, lemma[-1]) or _is_plural(words[0], lemma[0]) else None
            )
        return _verb_form(passage, words[0], lemma) if reading.pos == "v" else None


def _is_worth_a_gloss(word: str) -> bool:
    plain = word.lower()
    is_word = 1 < len(word) < 50 and word[0].isalpha() and not plain.endswith("n't")
    return is_word and plain not in FUNCTION_WORDS and not NUMBERS.issuperset(plain.split("-"))


def _is_plural(form: str, lemma: str) -> bool:
    """Another spelling of the lemma, such as "colour" for "color", is no plural."""
    form, lemma = (re.sub(r"\W", "", each) for each in (form, lemma))
    if form.endswith(lemma) or lemma.endswith(form):
        return False
    if form.endswith("s"):
        return form[0] == lemma[:1] or lemma in form
    return any(form.endswith(new) and lemma.endswith(old) for old, new in IRREGULAR_PLURALS)


def _verb_form(passage: Passage, verb: str, lemma: list[str]) -> Inflection | None:
    if verb in lemma[1:]:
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
