"""Find the target in a translation of its sentence (section 3.3.2).

Each step is a function of an Attempt. A step that finds nothing is a normal outcome.
"""

import re
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, field

from swatkit.kinds import ALIGNERS, DICTIONARIES, LEMMATISERS, TRANSLATORS
from swatkit.model.results import Alignment
from swatkit.model.values import Bitext, Message, Passage, Span, Translation, Word
from swatkit.runtime.job import Job
from swatkit.systems import paper, steps
from swatkit.text import TOKEN, normalise, tokens

QUOTED = re.compile(r'["«“„]\s*([^"«»“”„]*?\w[^"«»“”„]*?)\s*["»”“]')
QUOTES = re.compile('["«»“”„]')


@dataclass
class Attempt:
    """One translator's translation of one query."""

    job: Job
    word: Word
    translations: Sequence[str]
    translator: str
    text: str
    span: Span | None = None  # what the service itself says
    words: list[re.Match[str]] = field(default_factory=list)
    lemmas: list[list[str]] = field(default_factory=list)  # for each word, likeliest first

    @classmethod
    async def begin(
        cls, job: Job, word: Word, translations: Sequence[str], translator: str, message: Message
    ) -> "Attempt | None":
        """Translate the message, and find each word's lemmas. None if there is no translation."""
        reply: Translation | None = (await job.ask(TRANSLATORS, message, translator)).get(
            translator
        )
        if reply is None:
            return None
        attempt = cls(job, word, translations, translator, reply.text, reply.span)
        attempt.words = [match for match in TOKEN.finditer(reply.text) if match[0][0].isalnum()]
        forms = [normalise(match[0]).lower() for match in attempt.words]
        replies = await job.ask_each(LEMMATISERS, [Word(form, None, job.to) for form in forms])
        attempt.lemmas = [
            [*(lemma for lemmas in found.values() for lemma in lemmas), form]
            for form, found in zip(forms, replies, strict=True)
        ]
        return attempt

    def nearest(self, places: Iterable[int]) -> int | None:
        """Return the one of `places` that stands most nearly where the target does."""
        passage = self.job.passage
        before, all_words = (
            sum(token[0].isalnum() for token in tokens(text))
            for text in (passage.before, passage.text)
        )
        return paper.nearest(places, len(self.words), before, all_words)

    def found(self, step: str, span: Span | None) -> Alignment | None:
        """The span as an alignment. Its lemma is a known translation wherever it can be."""
        if span is None:
            return None
        inside = [
            at for at, w in enumerate(self.words) if w.start() < span[1] and w.end() > span[0]
        ]
        if not inside:
            return None
        known = [t for t in self.translations for at in inside if self.holds(t, at, inside[-1])]
        if not known and self.text[span[0] : span[1]].lower() == self.job.passage.word.lower():
            return None  # it came back unchanged, and no dictionary says that it should
        longest = max(inside, key=lambda at: len(self.words[at][0]))
        lemma = max(known, key=lambda t: t.count(" ")) if known else self.lemmas[longest][0]
        return Alignment(self.translator, step, Passage(self.text, *span, self.job.to), lemma)

    def holds(self, translation: str, at: int, last: int) -> bool:
        """Whether a translation, or a morphological variant of it, starts at a word."""
        parts = translation.lower().split()
        return at + len(parts) <= last + 1 and all(
            part in map(str.lower, lemmas)
            for part, lemmas in zip(parts, self.lemmas[at:], strict=False)
        )


Step = Callable[[Attempt], Awaitable[Alignment | None]]


async def dictionary(attempt: Attempt) -> Alignment | None:
    """Step 1: a word of the translation that the dictionary gives for the target."""
    last = len(attempt.words) - 1
    sizes: dict[int, int] = {}
    starts = {lemma.lower() for lemmas in attempt.lemmas for lemma in lemmas}
    for translation in attempt.translations:
        first, *rest = translation.lower().split()
        if first in starts:
            for at in range(last + 1):
                if attempt.holds(translation, at, last):
                    sizes[at] = max(sizes.get(at, 0), len(rest))
    at_best = attempt.nearest(sizes)
    if at_best is None:
        return None
    span = attempt.words[at_best].start(), attempt.words[at_best + sizes[at_best]].end()
    return attempt.found("dictionary", span)


async def back_translation(attempt: Attempt) -> Alignment | None:
    """Step 2: a word that, translated back by itself, is a synonym of the target."""
    job, word = attempt.job, attempt.word
    wanted = {word.text, job.passage.word.lower(), *await steps.synonyms(job, word)}
    messages = [Message(match[0].lower(), job.to, word.language) for match in attempt.words]
    replies = await job.ask_each(TRANSLATORS, messages, attempt.translator)
    meanings: list[set[str]] = []
    for lemmas, reply in zip(attempt.lemmas, replies, strict=True):
        if back := reply.get(attempt.translator):
            meanings.append({back.text.lower().strip(" ."), *tokens(back.text)[-1:]})
        else:
            reverse = [Word(lemma, None, job.to, word.language) for lemma in lemmas]
            entries = await job.ask_each(DICTIONARIES, reverse)
            meanings.append({english for each in entries for english in steps.merged(each)})
    forms = [Word(form, word.pos, word.language) for each in meanings for form in sorted(each)]
    for form, found in zip(forms, await job.ask_each(LEMMATISERS, forms), strict=True):
        if any(lemma in wanted for lemmas in found.values() for lemma in lemmas):
            wanted.add(form.text)
    at = attempt.nearest(
        at
        for at, english in enumerate(meanings)
        if english & wanted and messages[at].text != job.passage.word.lower()
    )
    return None if at is None else attempt.found("back-translation", attempt.words[at].span())


async def quotation(attempt: Attempt) -> Alignment | None:
    """Step 4: translate again with the target in quotation marks, and see what they enclose."""
    job, passage = attempt.job, attempt.job.passage
    text = f'{QUOTES.sub("", passage.before)}"{passage.word}"{QUOTES.sub("", passage.after)}'
    message = Message(text, passage.language, job.to, region=job.region)
    again = await Attempt.begin(
        job, attempt.word, attempt.translations, attempt.translator, message
    )
    quoted = QUOTED.search(again.text) if again else None
    if not again or not quoted:
        return None
    found = again.found("quotation", quoted.span(1))
    if found is None:
        return None
    # The marks would break every n-gram that crosses them.
    before, after = again.text[: quoted.start()], again.text[quoted.end() :]
    unquoted = Passage(before + quoted[1] + after, len(before), len(before + quoted[1]), job.to)
    return Alignment(found.translator, found.step, unquoted, found.lemma)


async def service(attempt: Attempt) -> Alignment | None:
    """The span that the translation service returned."""
    return attempt.found("service", attempt.span)


async def aligners(attempt: Attempt) -> Alignment | None:
    """The first of the configured aligners that finds it."""
    bitext = Bitext(attempt.job.passage, attempt.text, attempt.job.to)
    for name in attempt.job.names(ALIGNERS):
        span = (await attempt.job.ask(ALIGNERS, bitext, name)).get(name)
        if found := attempt.found(name, span):
            return found
    return None


STEPS: dict[str, Step] = {
    "aligners": aligners,
    "service": service,
    "dictionary": dictionary,
    "back-translation": back_translation,
    "quotation": quotation,
}


async def find_target(
    job: Job,
    word: Word,
    translations: Sequence[str],
    translators: Sequence[str],
    rounds: Sequence[Sequence[str]],
) -> Alignment | None:
    """Try each round of steps with each translator in turn: that is the paper's step 3."""
    passage = job.passage
    is_span_used = any("service" in names for names in rounds)
    span = (passage.start, passage.end) if is_span_used else None
    message = Message(passage.text, passage.language, job.to, span, job.region)
    attempts: dict[str, Attempt | None] = {}
    for names in rounds:
        for translator in translators:
            if translator not in attempts:
                attempts[translator] = await Attempt.begin(
                    job, word, translations, translator, message
                )
            for name in names if (attempt := attempts[translator]) else ():
                if attempt and (found := await STEPS[name](attempt)):
                    return found
    return None
