"""Write meanings.sqlite: the English side of dictionary/."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import msgspec

from swatkit.files import replacing
from swatkit_lexicon.english import layout
from swatkit_lexicon.english.phrases import OBJECT, POSSESSIVE, REFLEXIVE, Phrase, words_of
from swatkit_lexicon.english.tables import English
from swatkit_lexicon.storage import new_database
from training.dictionary.notation import LITERAL
from training.inflection import inflections
from training.packs import written
from training.packs.written import Use

UNCOUNTED = 12  # the weight of a lemma that SemCor lacks, beside others with the same form
UNRIVALLED = 0.06  # how often the words of a phrase with no literal meaning meet by chance
PLACEHOLDERS = {"*": OBJECT, "one's": POSSESSIVE, "someone's": POSSESSIVE, "oneself": REFLEXIVE}
CLITICS = {"be": ["'m", "'re", "'s"], "have": ["'ve", "'s", "'d"], "can": ["ca"], "not": ["n't"]}
PREPOSITIONS = frozenset("of in on at for to by".split())


def build() -> None:
    """Compile the headwords, their forms and the phrases' patterns."""
    by_lemma: dict[str, list[Use]] = defaultdict(list)
    for use in written.uses():
        by_lemma[use.headword.lemma].append(use)
    phrases: dict[str, list[Phrase]] = defaultdict(list)
    with (
        English() as english,
        replacing(layout.MEANINGS) as path,
        new_database(path, layout.FORMAT, layout.MEANINGS_SCHEMA) as database,
    ):
        database.executemany("INSERT INTO sources VALUES (?, ?)", written.digests().items())
        for lemma, uses in by_lemma.items():
            classes: dict[str, list[Use]] = defaultdict(list)
            for use in (use for use in uses if use.meaning.pos != LITERAL):
                classes[use.pos].append(use)
            rows = [(lemma, pos, _listed(own)) for pos, own in classes.items()]
            database.executemany("INSERT INTO headwords VALUES (?, ?, ?)", rows)
            forms = _forms(uses[0].headword.spellings, classes, english)
            database.executemany("INSERT OR IGNORE INTO forms VALUES (?, ?, ?, ?)", forms)
            for first, phrase in _patterns(uses, classes):
                phrases[first].append(phrase)
        patterns = ((first, msgspec.json.encode(own)) for first, own in phrases.items())
        database.executemany("INSERT INTO phrases VALUES (?, ?)", patterns)


def _share(uses: Sequence[Use]) -> float:
    return sum(max(use.meaning.share, 0.5) for use in uses)


def _listed(uses: Sequence[Use]) -> bytes:
    return msgspec.json.encode(
        [
            [
                use.id.removeprefix(f"{use.headword.lemma}."),
                round(_share([use]) / _share(uses), 3),
                use.meaning.cue,
                use.senses,
                use.meaning.labels,
            ]
            for use in uses
        ]
    )


def _inflected(word: str, pos: str) -> list[str]:
    return list(dict.fromkeys([word, *(x for own in inflections(word, pos).values() for x in own)]))


def _forms(
    spellings: Sequence[str], classes: dict[str, list[Use]], english: English
) -> Iterator[tuple[str, str, str, float]]:
    """SemCor's counts share a form among its lemmas, and our shares among a lemma's classes."""
    lemma = spellings[0].replace(" *", "")
    by_form: dict[str, dict[str, float]] = defaultdict(dict)
    for spelling in (each.replace(" *", "").lower() for each in spellings):
        for pos, uses in classes.items():
            is_name = all(use.meaning.pos == "name" for use in uses)
            for form in [spelling] if is_name else _inflected(spelling, pos):
                by_form[form][pos] = _share(uses)
                if pos == "n" and lemma.islower() and form.replace("-", " ").count(" ") == 1:
                    by_form[form.replace(" ", "").replace("-", "")].setdefault(pos, 1e-3)
    for form, shares in by_form.items():
        counted = [
            x.weight for x in english.wordnet_forms(form) if x.lemma.lower() == lemma.lower()
        ]
        total = max(sum(counted), 2000 if "" in shares else UNCOUNTED)
        for pos, share in shares.items():
            weight = total * share / max(sum(shares.values()), 1)
            yield form, "" if lemma == form else lemma, pos, float(f"{weight:.3g}")


def _patterns(uses: Sequence[Use], classes: dict[str, list[Use]]) -> Iterator[tuple[str, Phrase]]:
    """A phrase's pattern in each of its classes, under each word that can start it."""
    literal = sum(use.meaning.share for use in uses if use.meaning.pos == LITERAL)
    for spelling in uses[0].headword.spellings:
        slots = [
            x
            for part in spelling.split()
            for x in ([part] if part in PLACEHOLDERS else words_of(part))
        ]
        while slots and slots[0] in PLACEHOLDERS:
            del slots[0]
        if sum(slot not in PLACEHOLDERS or slot == "oneself" for slot in slots) < 2 or "." in slots:
            continue
        for pos, own in classes.items():
            before_preposition = (
                at - 1 for at, word in enumerate(slots) if at and word in PREPOSITIONS
            )
            head = (
                0 if pos == "v" else next(before_preposition, len(slots) - 1) if pos == "n" else -1
            )
            first, *rest = (
                (PLACEHOLDERS[word],)
                if word in PLACEHOLDERS
                else (*(_inflected(word, pos) if at == head else [word]), *CLITICS.get(word, ()))
                for at, word in enumerate(slots)
            )
            odds = round(_share(own) / (literal or 100 * UNRIVALLED), 2)
            phrase = Phrase(uses[0].headword.lemma, pos, odds, tuple(rest))
            yield from ((word, phrase) for word in first)
