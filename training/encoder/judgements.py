"""What the teacher makes of every target word in the sample."""

import torch

from training.encoder import sample, teacher
from training.encoder.choices import CLASSES, Choices

SURE = 0.8


class Judgements:
    def __init__(self) -> None:
        taught = torch.load(teacher.TEACHER)
        self.keys, self.queries = taught["keys"], taught["queries"]
        self.synsets: list[int] = taught["synsets"].tolist()
        self.targets = targets = teacher.Targets(**taught["targets"])
        self.choices = Choices()
        tokens = [(sentence, token) for sentence in sample.load() for token in sentence.tokens]
        self.classes = [CLASSES[at] for at in targets.word_class.tolist()]
        targets.choices = torch.tensor(
            [self.choices.of_token(*p, pos) for p, pos in zip(tokens, self.classes, strict=True)]
        )
        self.table = self.choices.table()
        self.prior_weight = targets.prior_weight()
        self.likeliest, sure = self._likeliest()
        self.reliable = self.likeliest.where(sure, -1)

    def _likeliest(self) -> tuple[torch.Tensor, torch.Tensor]:
        """Each word's labelled sense or else the teacher's, and whether it can be relied on."""
        senses, sure = [], []
        for rows in torch.arange(len(self.queries)).split(20_000):
            batch = self.table.batch(self.targets.choices[rows])
            fit = (self.queries[rows].float()[batch.owner] * self.keys[batch.row]).sum(1)
            guess = batch.log_softmax(fit + self.prior_weight[rows][batch.owner] * batch.log_prior)
            senses.append(batch.argmax(guess))
            sure.append(batch.total((guess.exp() > SURE).float()) > 0)
        labelled = self.targets.sense >= 0
        return self.targets.sense.where(labelled, torch.cat(senses)), torch.cat(sure) | labelled
