"""For each target word, the senses that it could have: ragged lists for softmax losses."""

import math
import re
from dataclasses import dataclass

import numpy as np
import torch

from swatkit_encoder.network import CLASSES as CLASSES
from training import inflection, wordnet
from training.corpora import Sentence, Token
from training.encoder import sample
from training.encoder.phrases import phrases_around

PIECE = re.compile(r"[\w'-]+|[^\w\s]")
PHRASE_ODDS = {False: 1.0, True: 0.5}  # by whether an object splits the phrase


@dataclass
class Batch:
    """Flat lists: entry i is one sense of target `owner[i]`."""

    size: int
    owner: torch.Tensor
    row: torch.Tensor
    log_prior: torch.Tensor

    def log_softmax(self, logits: torch.Tensor) -> torch.Tensor:
        peak = torch.zeros(self.size).scatter_reduce(
            0, self.owner, logits.detach(), "amax", include_self=False
        )
        shifted = logits - peak[self.owner]
        return shifted - self.total(shifted.exp()).log()[self.owner]

    def total(self, values: torch.Tensor) -> torch.Tensor:
        return torch.zeros(self.size).index_add(0, self.owner, values)

    def argmax(self, values: torch.Tensor) -> torch.Tensor:
        """The table row of each target's highest value, or -1 if it has no senses."""
        peak = torch.zeros(self.size).scatter_reduce(
            0, self.owner, values, "amax", include_self=False
        )
        top = values == peak[self.owner]
        return torch.full((self.size,), -1).index_put((self.owner[top],), self.row[top])


class Choices:
    """Numbers each distinct list of senses. List 0 is empty."""

    def __init__(self) -> None:
        self.headwords = wordnet.load().headwords
        self.forms = inflection.forms_index(self.headwords)
        glosses = [
            token.sense
            for sentence in sample.load()
            for token in sentence.tokens[:1]
            if sentence.source == "gloss" and token.sense
        ]
        self.rows = {synset: row for row, synset in enumerate(glosses)}
        self._numbers: dict[tuple[object, ...], int] = {}
        self._starts = [0, 0]
        self._rows: list[int] = []
        self._log_priors: list[float] = []

    def lemmas(self, form: str, pos: str) -> list[str]:
        return [lemma for lemma, its_pos in self.forms.get(form, ()) if its_pos == pos]

    def of_token(self, sentence: Sentence, token: Token, pos: str) -> int:
        form = sentence.text[token.start : token.end].lower()
        phrases = {}
        if pos == "v":
            words = [form, *PIECE.findall(sentence.text[token.end :].lower())[:7]]
            phrases = {
                phrase.text: PHRASE_ODDS[phrase.split]
                for phrase in phrases_around(words, 0, self.lemmas)
                if (phrase.text, "v") in self.headwords
            }
        return self.of_form(form, pos, phrases)

    def of_form(self, form: str, pos: str, phrases: dict[str, float]) -> int:
        key = (form, pos, *phrases.items())
        if key not in self._numbers:
            counts = {
                lemma: 1 + sum(sense.count for sense in self.headwords[lemma, pos])
                for lemma in self.lemmas(form, pos)
            }
            shares = {lemma: count / sum(counts.values()) for lemma, count in counts.items()}
            priors: dict[int, float] = {}
            for lemma, share in (shares | phrases).items():
                senses = self.headwords[lemma, pos]
                for sense, prior in zip(senses, wordnet.sense_prior(senses), strict=True):
                    if (row := self.rows.get(sense.synset)) is not None:
                        priors[row] = priors.get(row, 0) + share * prior
            self._rows += priors
            self._log_priors += map(math.log, priors.values())
            self._starts.append(len(self._rows))
            self._numbers[key] = len(self._starts) - 2
        return self._numbers[key]

    def table(self) -> "Table":
        return Table(
            torch.tensor(self._starts),
            torch.tensor(self._rows),
            torch.from_numpy(np.array(self._log_priors, np.float32)),
        )


@dataclass
class Table:
    starts: torch.Tensor
    rows: torch.Tensor
    log_priors: torch.Tensor

    def sizes(self, lists: torch.Tensor) -> torch.Tensor:
        return self.starts[lists + 1] - self.starts[lists]

    def batch(self, lists: torch.Tensor) -> Batch:
        sizes = self.sizes(lists)
        owner = torch.repeat_interleave(sizes)
        place = torch.arange(len(owner)) - (sizes.cumsum(0) - sizes)[owner]
        flat = self.starts[lists][owner] + place
        return Batch(len(lists), owner, self.rows[flat], self.log_priors[flat])
