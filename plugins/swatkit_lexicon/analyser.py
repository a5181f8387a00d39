"""List the ways to read a target: its lemmas, and the phrases that it may be part of."""

from collections.abc import Sequence

from msgspec.structs import replace

from swatkit import Analysis, Passage, Reading
from swatkit.text import tokens
from swatkit_lexicon.english import English, Form, PhraseEntry
from swatkit_lexicon.phrases import LONGEST, WIDEST_OBJECT, Phrase, phrases_around, spellings

CLIPPED = {"ca": "can", "wo": "will", "sha": "shall"}
SPLIT_ODDS = 0.6  # how much less likely a phrase is when an object splits it


class Analyser(English):
    """Lemmas, phrases and senses from the shipped lexicon, each with its prior."""

    def analyse_batch(self, analyses: Sequence[Analysis]) -> list[Analysis]:
        return [self._analyse(analysis) for analysis in analyses]

    def _analyse(self, analysis: Analysis) -> Analysis:
        passage = analysis.passage
        words = tokens(passage.word)
        if len(words) > 1 and "'" in words[-1][:2]:  # "dog's", "won't"
            words = [CLIPPED.get(word, word) if words[-1] == "n't" else word for word in words[:-1]]
        forms = self._own_forms(analysis, words)
        total = sum(form.weight for form in forms)
        readings = [self._reading(form.lemma, form.pos, form.weight / total) for form in forms]
        compounds: list[str] = []
        if len(words) == 1 and not (analysis.lemma and not analysis.wants_senses):
            phrases, compounds = self._phrases(analysis, words[0])
            total = 1 + sum(phrase.probability for phrase in phrases)
            readings = [replace(r, probability=r.probability / total) for r in readings + phrases]
        is_name = not readings and passage.word[:1].isupper() and _is_mid_sentence(passage)
        return replace(
            analysis, readings=tuple(readings), compounds=tuple(compounds), is_name=is_name
        )

    def _own_forms(self, analysis: Analysis, words: list[str]) -> list[Form]:
        if analysis.readings:  # an earlier analyser has settled them
            return [Form(r.lemma, r.pos or "", r.probability) for r in analysis.readings]
        if analysis.lemma:
            forms = self.headwords([analysis.lemma]) or self.forms(analysis.lemma.lower())
            weights = {(f.lemma, f.pos): f.weight for f in self.forms(analysis.lemma.lower())}
            forms = [form._replace(weight=weights.get(form[:2], 1)) for form in forms]
        elif len(words) == 1:
            forms = self.forms(words[0]) or self._phrase_forms(words[0].split("-"))
        else:
            forms = self._phrase_forms(words)
        forms = [form for form in forms if analysis.pos in (None, form.pos)]
        common = [form for form in forms if form.lemma.islower()]
        if not common or analysis.lemma:
            return forms
        # "Turkey" in the middle of a sentence is the country; at its start, it may be either.
        word = analysis.passage.word
        proper = [form for form in forms if form.lemma == word and word.istitle()]
        if proper and _is_mid_sentence(analysis.passage) and not analysis.passage.text.istitle():
            return list({form[:2]: form for form in proper}.values())
        return common

    def _phrase_forms(self, words: list[str]) -> list[Form]:
        if not 1 < len(words) <= 2 * LONGEST:
            return []
        guesses = [*spellings(words, self.lemmas), Phrase(" ".join(words).title(), None)]
        guesses += [Phrase(joint.join(words), None) for joint in ("-", "")]
        # A marked span may hold the object too: "gave it up".
        guesses += [Phrase(f"{verb} {words[-1]}", "v", True) for verb in self.lemmas(words[0], "v")]
        found = self._known(guesses)
        whole = [entry for entry, guess in found if not guess.split]
        return [Form(entry.lemma, entry.pos, 1) for entry in whole or [e for e, _ in found]]

    def _phrases(self, analysis: Analysis, word: str) -> tuple[list[Reading], list[str]]:
        """The phrases round a word, with their odds; and those that leave its meaning alone."""
        before = tokens(analysis.passage.before[-80:])[1 - LONGEST :]
        after = tokens(analysis.passage.after[:100])[: WIDEST_OBJECT + 2]
        guesses = list(phrases_around([*before, word, *after], len(before), self.lemmas))
        own = {word, *(form.lemma for form in self.forms(word))}
        readings, compounds = [], []
        for entry, guess in self._known(guesses):
            parts = entry.lemma.split()
            keeps_meaning = any(
                entry.transparent >> at & 1 for at, p in enumerate(parts) if p in own
            )
            # "coach" in "take the coach" is no verb, whatever the phrase is.
            is_object = entry.pos == "v" and parts[0] not in own and len(parts) == 2
            if keeps_meaning or analysis.pos not in (None, entry.pos):
                compounds.append(entry.lemma)
            else:
                odds = entry.odds * (SPLIT_ODDS if guess.split or is_object else 1)
                readings.append(
                    replace(self._reading(entry.lemma, entry.pos, odds), is_phrase=True)
                )
        return readings, compounds

    def _known(self, guesses: list[Phrase]) -> list[tuple[PhraseEntry, Phrase]]:
        found = []
        for entry in self.phrases({guess.text for guess in guesses}):
            fitting = (g for g in guesses if g.text == entry.lemma and g.pos in (None, entry.pos))
            if guess := next(fitting, None):
                found.append((entry, guess))
        return found

    def _reading(self, lemma: str, pos: str, probability: float) -> Reading:
        return Reading(lemma, pos or None, probability, self.senses(lemma, pos))


def _is_mid_sentence(passage: Passage) -> bool:
    return any(character.islower() for character in passage.before)
