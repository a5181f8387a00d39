"""Steps that several systems share: asking the resources, and shaping the answer."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from swatkit.kinds import DICTIONARIES, NGRAMS, STEMMERS, THESAURI
from swatkit.model.results import Substitute
from swatkit.model.values import LONGEST_NGRAM, Analysis, Entry, Gap, Match, Passage, Reading, Word
from swatkit.runtime.job import Job
from swatkit.systems import paper
from swatkit.systems.paper import Triple
from swatkit.text import tokens

# The paper's dictionaries gave a word's main translations, so its systems get no more than that.
DESK_DICTIONARY = {"near_synonyms": False, "least_share": 0.07}
Fillers = dict[str, tuple[str, ...]]  # each form, with the candidates that it counts for
Translations = dict[str, tuple[str, ...]]  # each lemma, with the dictionaries that list it


@dataclass
class Coherence:
    """The paper's ranked triples, and the longest n-gram behind each word."""

    triples: list[Triple] = field(default_factory=list)
    longest: dict[str, Match] = field(default_factory=dict)  # each candidate's best n-gram


def target_reading(analysis: Analysis) -> Reading:
    """Return the likeliest reading. A lemma given by the user wins."""
    readings = [r for r in analysis.readings if not (r.is_phrase and analysis.lemma)]
    return (readings or analysis.readings)[0]


def merged(replies: Mapping[str, Sequence[Entry]]) -> Translations:
    """Return several dictionaries' replies as one, in their order."""
    found: Translations = {}
    for name, entries in replies.items():
        for entry in entries:
            found[entry.lemma] = (*found.get(entry.lemma, ()), name)
    return found


async def translations(job: Job, word: Word) -> Translations:
    """Return what all the dictionaries give for a word."""
    return merged(await job.ask(DICTIONARIES, word))


async def synonyms(job: Job, word: Word) -> list[str]:
    """Return what all the thesauri give for a word, without the word itself."""
    replies = (await job.ask(THESAURI, word)).values()
    return [s for s in dict.fromkeys(s for reply in replies for s in reply) if s != word.text]


def fillers_of(forms: Mapping[str, Iterable[str]]) -> Fillers:
    """Return each candidate's forms as fillers for a gap."""
    owners: Fillers = {}
    for candidate, its_forms in forms.items():
        for form in its_forms:
            is_plain = form.replace(" ", "").isalpha()
            filler = form.lower() if is_plain else " ".join(tokens(form))
            owners[filler] = (*owners.get(filler, ()), candidate)
    return owners


def as_written(words: Iterable[str]) -> Fillers:
    """Return fillers in which each word stands for itself alone."""
    return fillers_of({word: [word] for word in words})


async def with_stem_families(job: Job, words: Sequence[Word]) -> Fillers:
    """Return fillers in which every word with the same stem counts for each of `words`."""
    replies = await job.ask_each(STEMMERS, words)
    return fillers_of(
        {
            word.text: dict.fromkeys(chain([word.text], *reply.values()))
            for word, reply in zip(words, replies, strict=True)
        }
    )


async def matches(job: Job, gap: Passage, owners: Fillers, shortest: int) -> dict[str, list[Match]]:
    """Return, for each candidate, the n-grams in which any of its forms fills the gap."""
    reach = LONGEST_NGRAM - 1
    near = gap.narrowed(reach)
    before, after = tuple(tokens(near.before)[-reach:]), tuple(tokens(near.after)[:reach])
    found: dict[str, list[Match]] = {
        each: [] for own in dict.fromkeys(owners.values()) for each in own
    }
    replies = await job.ask(NGRAMS, Gap(before, after, tuple(owners), gap.language, shortest))
    for reply in replies.values():
        for match in reply:
            for candidate in owners[match.filler]:
                found[candidate].append(match)
    return found


async def coherence(job: Job, gap: Passage, fillers: Fillers) -> Coherence:
    """Rank the fillers' candidates by the n-grams that they form in the gap."""
    found = await matches(job, gap, fillers, shortest=2)
    return Coherence(
        paper.coherence(
            (word, len(match.ngram), match.count) for word in found for match in found[word]
        ),
        {word: max(found[word], key=_strength) for word in found if found[word]},
    )


def _strength(match: Match) -> tuple[int, int, tuple[str, ...]]:
    return len(match.ngram), match.count, match.ngram


async def most_frequent(job: Job, words: Iterable[str]) -> tuple[list[str], bool]:
    """Return the words by falling frequency, and whether any frequency is known.

    For a language that no n-gram store has, the dictionaries' own frequencies serve.
    """
    alone = Passage("", 0, 0, job.to)
    found = await matches(job, alone, as_written(words), shortest=1)
    counts = {word: sum(match.count for match in each) for word, each in found.items()}
    if not any(counts.values()):
        for entries in (each for replies in job.looked_up.values() for each in replies.values()):
            counts |= {
                e.lemma: round(10**e.frequency)
                for e in entries
                if e.frequency and e.lemma in counts
            }
    return paper.by_frequency(counts, counts), any(counts.values())


def in_order(
    answers: Iterable[str],
    sources: Translations,
    triples: Sequence[Triple] = (),
    ngrams: Mapping[str, Match] | None = None,
    english: Mapping[str, tuple[str, ...]] | None = None,
) -> list[Substitute]:
    """Return the answers without repeats. These systems only rank, so scores go by 1 / rank."""
    distinct = list(dict.fromkeys(answers))
    total = sum(1 / rank for rank in range(1, len(distinct) + 1))
    return [
        Substitute(
            lemma,
            round(1 / rank / total, 4),
            (english or {}).get(lemma, ()),
            sources.get(lemma, ()),
            {f"{n}-grams": f for word, n, f in triples if word == lemma},
            " ".join(ngrams[lemma].ngram) if ngrams and lemma in ngrams else None,
        )
        for rank, lemma in enumerate(distinct, 1)
    ]


def why_unanswered(job: Job, analysis: Analysis) -> str:
    """Return the note for a target that has no substitutes."""
    word = job.passage.word
    if job.failures:
        return f"no answer without {', '.join(sorted(job.failures))}"
    if analysis.is_name:
        return f"{word!r} looks like a name"
    if not any(character.isalpha() for character in word):
        return f"{word!r} is a number"
    as_pos = f" with the part of speech {analysis.pos!r}" if analysis.pos else ""
    return f"no dictionary has {analysis.lemma or word!r}{as_pos}"
