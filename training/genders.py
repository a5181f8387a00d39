"""The genders of Spanish nouns, from the articles that stand before them in text."""

from collections import Counter, defaultdict
from itertools import chain, pairwise

from swatkit.text import tokens
from swatkit_lexicon.bilingual import Bilingual
from swatkit_spanish import nouns
from swatkit_spanish.inflector import WORDS
from training import ngrams
from training.lexicon import links, wikdict

ARTICLES = {
    **dict.fromkeys("el un del al este ese otro los unos estos esos otros".split(), "m"),
    **dict.fromkeys("la una esta esa otra las unas estas esas otras".split(), "f"),
}
BEFORE_STRESSED_A = ("el", "un", "del", "al", "este", "ese")  # "el agua" is feminine


def build() -> None:
    classes = links.class_strengths()
    with Bilingual(installed=False) as shipped:
        phrases = [lemma.split() for lemma in shipped.vocabulary("es")[0] if lemma.islower()]
    heads = {words[0] for words in phrases if classes.get(" ".join(words), {}).get("n")}
    adjectives = {
        word
        for words in phrases
        for word in words[1:2]
        for lemma in (word, word[:-1] + "o")
        if lemma in classes and classes[lemma]["a"] > 0.3 * sum(classes[lemma].values())
        if lemma == word or word.endswith("a")
    }
    seen = _articles_before()
    listed: dict[str, list[str]] = {"m": [], "f": [], "?": [], "a": sorted(adjectives)}
    for noun in sorted(heads):
        by_ending = nouns.gender_by_ending(noun)
        counts = seen[noun] + (seen[nouns.plural(noun) or ""] if noun[-1] != "r" else Counter())
        if (gender := _gender(noun, counts, by_ending)) != (by_ending or "?"):
            listed[gender].append(noun)
    WORDS.write_text("".join(f"{k} {' '.join(words)}\n" for k, words in listed.items()), "utf-8")


def _articles_before() -> dict[str, Counter[str]]:
    glosses = (g for each in wikdict.articles("spa-fra") for _, own in each.meanings for g in own)
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for line in dict.fromkeys(chain(ngrams.spanish_text(), glosses)):
        for article, word in pairwise(tokens(line)):
            is_silent = article in BEFORE_STRESSED_A and word.startswith(("a", "á", "ha"))
            if article in ARTICLES and not (is_silent and nouns.gender_by_ending(word) != "m"):
                seen[word][ARTICLES[article]] += 1
    return seen


def _gender(noun: str, counts: Counter[str], by_ending: str | None) -> str:
    """It takes more evidence to overrule an ending than to stand in for one."""
    gender, most = max(counts.items(), key=lambda item: item[1], default=("?", 0))
    is_usual = gender == ("f" if noun.endswith(("a", "is", "z")) and noun[-2:] != "ma" else "m")
    is_agreed = most >= max(1 if is_usual and not by_ending else 2, 0.9 * counts.total())
    if by_ending is None:
        # A text that has only "el estudiante" does not rule out "la estudiante".
        is_person = noun.endswith(("ista", "ante", "cida")) and most < 20
        return gender if is_agreed and not is_person else "?"
    if counts.total() - counts[by_ending] < max(2, 0.25 * counts.total()):
        return by_ending
    return gender if is_agreed else "?"
