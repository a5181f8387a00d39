"""Genders against Wiktionary's, and forms against simplemma's word list. Neither built them."""

import re

import simplemma
from wordfreq import zipf_frequency

from benchmarks.workload import data_folder, heading, row
from swatkit import Slot
from swatkit_lexicon.importing.catalogue import catalogue
from swatkit_spanish.inflector import Inflector

LEAST_ZIPF = 3.0


def main() -> None:
    path = data_folder() / "mirror" / catalogue()["wiktionary-es"].files[0].sha256
    tags: dict[str, set[str]] = {}
    text = path.read_text(encoding="utf-8")
    for word, tag in re.findall(r"(?:::|,) (\w+) \{([mf])\}", text):
        tags.setdefault(word, set()).add(tag)
    for word in re.findall(r"\{v\}.*:: (\w+)", text):
        tags.setdefault(word, set()).add("v")
    common = [word for word in tags if zipf_frequency(word, "es") >= LEAST_ZIPF]
    nouns = tuple(w for w in common if w.islower() and tags.get(w, set()) - {"v"})
    verbs = tuple(w for w in common if "v" in tags.get(w, ()) and re.search("[aeií]r$", w))
    slots = [
        Slot(nouns, "n", "plural", "es"),
        Slot(verbs, "v", "gerund", "es"),
        Slot(verbs, "v", "participle", "es"),
    ]
    plurals, *others = (forms or [] for forms in Inflector().inflect_batch(slots))
    heading(["", "Words", "Given, %", "Confirmed when given, %"])
    checks = [f.gender in tags[w] for w, f in zip(nouns, plurals, strict=True) if f.gender]
    row("Gender", len(nouns), 100 * len(checks) / len(nouns), 100 * sum(checks) / len(checks))
    for slot, forms in zip(slots, [plurals, *others], strict=True):
        changed = [form.text for form in forms if form.text not in slot.lemmas]
        confirmed = sum(simplemma.is_known(text, "es") for text in changed)
        row(
            slot.inflection,
            len(forms),
            100 * len(changed) / len(forms),
            100 * confirmed / len(changed),
        )


if __name__ == "__main__":
    main()
