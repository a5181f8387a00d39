"""python -m training.dictionary.check [FILE...]: check the dictionary, or some of its files."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import lemminflect

from training.dictionary import notation
from training.dictionary.notation import LANGUAGES, LITERAL, Headword, Meaning
from training.paths import DICTIONARY

# For each meaning of an ambiguous headword, by the folder that it is in.
EXAMPLES = {"common": 6}
FEWEST_EXAMPLES = 3
_PLACEHOLDERS = {"*", "one's", "someone's", "oneself"}
_CONTRACTED = {"ca": "can", "wo": "will", "sha": "shall", "ai": "be", "an": "a"}


def check(paths: Iterable[Path]) -> list[str]:
    """Return a message, with its file and line, for each fault in the files."""
    faults = []
    seen: dict[str, Headword] = {}
    for path in paths:
        headwords, unreadable = notation.read(path)
        faults += unreadable
        for headword in headwords:
            first = seen.setdefault(headword.lemma, headword)
            if first is not headword:
                faults.append(
                    f"{path}:{headword.line}: {headword.lemma} is also at {first.path}:{first.line}"
                )
            # A line that could not be read would be reported again as missing.
            if not unreadable:
                faults += [f"{path}:{line}: {fault}" for line, fault in _faults(headword)]
    return faults


def _faults(headword: Headword) -> Iterator[tuple[int, str]]:
    total = sum(meaning.share for meaning in headword.meanings)
    if not 90 <= total <= 110:
        yield headword.line, f"the shares of {headword.lemma} add up to {total}, not 100"
    for (pos, name), times in Counter((m.pos, m.id) for m in headword.meanings).items():
        if times > 1:
            yield headword.line, f"{headword.lemma} has two meanings called {pos} {name}"
    needed = EXAMPLES.get(headword.path.parent.name, FEWEST_EXAMPLES)
    for meaning in headword.meanings:
        if len(headword.meanings) > 1 and len(meaning.examples) < needed:
            yield meaning.line, f"{len(meaning.examples)} examples, where {needed} are needed"
        if meaning.pos != LITERAL:
            yield from ((meaning.line, fault) for fault in _translation_faults(meaning))
        for example in meaning.examples:
            marked = " ".join(example.text[start:end] for start, end in example.spans)
            if not any(_is_form(marked, spelling) for spelling in headword.spellings):
                yield example.line, f"[{marked}] is not a form of {headword.lemma}"


def _translation_faults(meaning: Meaning) -> Iterator[str]:
    for language in LANGUAGES:
        translations = meaning.translations.get(language)
        if not translations:
            yield f"no line for {language}"
        elif not all(translation.weight for translation in translations):
            yield f"a weight of 0 in {language}"


def _is_form(marked: str, spelling: str) -> bool:
    """Whether each word of the spelling is among the marked words, in some form."""
    present = set(_words(marked))
    present |= {"".join(_words(marked))}
    present |= {_CONTRACTED[word] for word in present if word in _CONTRACTED}
    wanted = _words(" ".join(word for word in spelling.split() if word not in _PLACEHOLDERS))
    return bool(present & _forms("".join(wanted))) or all(present & _forms(w) for w in wanted)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


@cache
def _forms(word: str) -> frozenset[str]:
    tables = [lemminflect.getAllInflections(word)]
    tables += [lemminflect.getAllInflectionsOOV(word, pos) for pos in ("NOUN", "VERB", "ADJ")]
    stems = (word, word[:-1], word + word[-1:], word[:-1] + "i")
    return frozenset(
        {word, *(form for table in tables for forms in table.values() for form in forms)}
        | {stem + end for stem in stems for end in ("s", "es", "ed", "ing", "er", "est", "t")}
    )


def main() -> None:
    faults = check([Path(name) for name in sys.argv[1:]] or notation.files(DICTIONARY))
    print(*faults, f"{len(faults)} faults", sep="\n")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
