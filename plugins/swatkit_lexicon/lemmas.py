"""Lemmas of the languages other than English."""

from collections.abc import Sequence

from swatkit import Limits, Word

REFLEXIVES = {"es": ("r", "rse"), "it": ("re", "rsi")}


class Simplemma:
    """Lemmas of the other languages, from the simplemma package."""

    limits = Limits(batch_size=2048, inline=True)

    def lemmas_batch(self, words: Sequence[Word]) -> list[list[str]]:
        """Return each word's lemmas; none for English, or for a language that simplemma lacks."""
        return [[] if word.language == "en" else self._find(word) for word in words]

    def _find(self, word: Word) -> list[str]:
        """A verb's form may also be its reflexive's, whose pronoun is another word."""
        from simplemma import lemmatize

        try:
            lemma = lemmatize(word.text, word.language)
        except ValueError:
            return []
        ending, reflexive = REFLEXIVES.get(word.language, ("", ""))
        if ending and lemma.endswith(ending):
            return [lemma, lemma.removesuffix(ending) + reflexive]
        return [lemma]
