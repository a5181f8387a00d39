"""The large sense model: linear heads on frozen all-mpnet-base-v2, and a vector for each sense.

A sense's vector blends its definition, its neighbours' definitions and the words labelled with
it. Labels come from SemCor and WordNet's examples, then from FrameNet, whose sentences for one
lexical unit share a meaning and so correct each other's guesses.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import nn
from torch.nn.functional import cross_entropy, dropout, normalize

from training import wordnet
from training.encoder import features, sample
from training.encoder.choices import CLASSES, Batch, Choices, Table
from training.paths import BUILD

TEACHER = BUILD / "teacher.pt"
WIDTH = 3 * 768  # the word at layers 7 and 12, and the sentence at layer 12
DIMENSIONS = 256
FOLDS = 4
SOURCES = ("semcor", "example", "gloss", "framenet", "masc")
# How far each source follows the prior: examples and FrameNet sample the senses evenly.
PRIOR_WEIGHT = torch.tensor([0.9, 0.15, 0.0, 0.4, 0.7])
RUNNING_TEXT_PRIOR = 0.7
NEIGHBOUR_WEIGHT = {"broader": 1.0, "narrower": 0.5, "alike": 0.7, "topic": 0.7, "derived": 1.0}


@dataclass
class Targets:
    """One row for each target word in the sample."""

    sentence: torch.Tensor
    source: torch.Tensor
    word_class: torch.Tensor
    sense: torch.Tensor  # a row of the sense table, or -1
    unit: torch.Tensor
    fold: torch.Tensor  # FOLDS marks what is held out to validate
    choices: torch.Tensor

    def prior_weight(self) -> torch.Tensor:
        labelled = (self.sense >= 0) | (self.unit > 0)
        return torch.where(labelled, PRIOR_WEIGHT[self.source], RUNNING_TEXT_PRIOR)


class Inputs:
    """The teacher's vectors for targets, standardised."""

    def __init__(self, sentence: torch.Tensor) -> None:
        self.words = torch.from_numpy(np.array(features.load("mpnet", "words"))).flatten(1)
        self.texts = torch.from_numpy(np.array(features.load("mpnet", "texts")[:, 1]))
        self.sentence = sentence
        self.mean, self.spread = torch.zeros(WIDTH), torch.ones(WIDTH)
        some = self[torch.randint(len(sentence), (50_000,))]
        self.mean, self.spread = some.mean(0), some.std(0).clamp(min=some.std(0).median() / 2)

    def __getitem__(self, rows: torch.Tensor) -> torch.Tensor:
        joined = torch.cat([self.words[rows], self.texts[self.sentence[rows]]], dim=1)
        return (joined.float() - self.mean) / self.spread


class SenseModel(nn.Module):
    def __init__(self, axes: torch.Tensor) -> None:
        super().__init__()
        self.query = nn.Parameter(axes * 0.35)
        self.key = nn.Parameter(axes.clone())

    def queries(self, inputs: torch.Tensor) -> torch.Tensor:
        return self._project(inputs, self.query)

    def keys(self, blends: torch.Tensor) -> torch.Tensor:
        return normalize(self._project(blends, self.key))

    def _project(self, inputs: torch.Tensor, axes: torch.Tensor) -> torch.Tensor:
        kept = dropout(torch.ones(WIDTH, 1), 0.2, self.training)
        return (inputs.bfloat16() @ (axes * kept).bfloat16()).float()


def build() -> None:
    torch.manual_seed(0)
    choices = Choices()
    targets = _targets(choices)
    inputs = Inputs(targets.sentence)
    tagger = _train_tagger(inputs, targets)
    _assign_choices(targets, choices, inputs, tagger)
    table = choices.table()
    definitions = _definitions(inputs, targets, choices)
    labels = targets.sense.where(targets.source != SOURCES.index("gloss"), -1)
    model = SenseModel(_axes(_blends(definitions, inputs, labels, labels >= 0), table))
    for _ in range(2):
        _train(model, definitions, inputs, targets, labels, table)
        keys = model.keys(_blends(definitions, inputs, labels, targets.fold < FOLDS)).detach()
        _validate(model, keys, inputs, targets, table)
        _label_units(model, keys, inputs, targets, labels, table)
    with torch.no_grad():
        keys = model.keys(_blends(definitions, inputs, labels, labels >= 0))
        everything = torch.arange(len(labels)).split(8192)
        queries = torch.cat([model.queries(inputs[rows]).half() for rows in everything])
        head = torch.cat([tagger.weight.T, model.query], dim=1) / inputs.spread[:, None]
        bias = torch.cat([tagger.bias, torch.zeros(DIMENSIONS)]) - inputs.mean @ head
    targets.sense = torch.where(targets.unit > 0, labels, targets.sense)
    torch.save(
        {
            "synsets": torch.tensor(list(choices.rows)),
            "keys": keys,
            "queries": queries,
            "head": head,
            "bias": bias,
            "targets": vars(targets),
        },
        TEACHER,
    )


def _targets(choices: Choices) -> Targets:
    rows = []
    for number, sentence in enumerate(sample.load()):
        group = sentence.document if sentence.source == "semcor" else number
        fold = FOLDS if group % 23 == 0 else group % FOLDS
        for token in sentence.tokens:
            word_class = CLASSES.index(token.word_class) if token.word_class else -1
            sense = choices.rows.get(token.sense or 0, -1)
            source = SOURCES.index(sentence.source)
            rows.append((number, source, word_class, sense, token.unit or 0, fold, 0))
    return Targets(*torch.tensor(rows).T.contiguous())


def _train_tagger(inputs: Inputs, targets: Targets) -> nn.Linear:
    tagger = nn.Linear(WIDTH, len(CLASSES))
    rows = (targets.word_class >= 0).nonzero()[:, 0]
    batches = rows[torch.randperm(len(rows))].split(512)
    optimiser = torch.optim.AdamW(tagger.parameters(), 2e-3)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(batches))
    for batch in batches:
        optimiser.zero_grad()
        torch.autograd.backward(cross_entropy(tagger(inputs[batch]), targets.word_class[batch]))
        optimiser.step()
        schedule.step()
    return tagger.requires_grad_(False)


def _assign_choices(targets: Targets, choices: Choices, inputs: Inputs, tagger: nn.Linear) -> None:
    """Tag the words that came with no tag, and list the senses that each word could have."""
    for rows in (targets.word_class < 0).nonzero()[:, 0].split(8192):
        targets.word_class[rows] = tagger(inputs[rows]).argmax(1)
    tokens = [(sentence, token) for sentence in sample.load() for token in sentence.tokens]
    classes = [
        token.sense // 10**8 - 1 if token.sense and sentence.source == "gloss" else guess
        for (sentence, token), guess in zip(tokens, targets.word_class.tolist(), strict=True)
    ]
    targets.word_class = torch.tensor(classes)
    targets.choices = torch.tensor(
        [choices.of_token(*pair, CLASSES[at]) for pair, at in zip(tokens, classes, strict=True)]
    )


def _definitions(inputs: Inputs, targets: Targets, choices: Choices) -> torch.Tensor:
    own = inputs[
        ((targets.source == SOURCES.index("gloss")) & (targets.sense >= 0)).nonzero()[:, 0]
    ]
    own -= own.mean(0)
    links = [
        (row, choices.rows[other], NEIGHBOUR_WEIGHT[kind] / len(others) ** 0.5)
        for synset, row in choices.rows.items()
        for kind, others in wordnet.load().synsets[synset].related.items()
        for other in others
        if other in choices.rows
    ]
    rows, others, weights = map(torch.tensor, zip(*links, strict=True))
    graph = torch.sparse_coo_tensor(
        torch.stack([rows, others]), weights, (len(own), len(own)), check_invariants=True
    )
    return normalize(normalize(own) + 0.8 * normalize(graph @ own))


def _blends(
    definitions: torch.Tensor, inputs: Inputs, labels: torch.Tensor, usable: torch.Tensor
) -> torch.Tensor:
    """Each sense's definition, moved towards its labelled words as those grow in number."""
    total = torch.zeros_like(definitions)
    chosen = (usable & (labels >= 0)).nonzero()[:, 0]
    for rows in chosen.split(8192):
        total.index_add_(0, labels[rows], inputs[rows])
    count = torch.bincount(labels[chosen], minlength=len(total))[:, None]
    blends = normalize(definitions + 1.6 * count / (count + 2) * normalize(total))
    return blends.mul(WIDTH**0.5).bfloat16()


def _axes(blends: torch.Tensor, table: Table) -> torch.Tensor:
    """The directions in which the senses of one word differ most: where training starts."""
    lists = torch.arange(len(table.starts) - 1)
    lists = lists[table.sizes(lists) > 1]
    apart = blends[table.rows[table.starts[lists]]] - blends[table.rows[table.starts[lists] + 1]]
    _, axes = torch.linalg.eigh(apart.float().T @ apart.float())
    return torch.as_tensor(axes[:, -DIMENSIONS:]).contiguous()


def _log_probabilities(
    batch: Batch, queries: torch.Tensor, keys: torch.Tensor, prior_weight: torch.Tensor
) -> torch.Tensor:
    fit = (queries[batch.owner] * keys).sum(1)
    return batch.log_softmax(fit + prior_weight[batch.owner] * batch.log_prior)


def _train(
    model: SenseModel,
    definitions: torch.Tensor,
    inputs: Inputs,
    targets: Targets,
    labels: torch.Tensor,
    table: Table,
) -> None:
    """Each fold learns against sense vectors that were blended without it."""
    blends = [
        _blends(definitions, inputs, labels, (targets.fold != fold) & (targets.fold < FOLDS))
        for fold in range(FOLDS)
    ]
    usable = (labels >= 0) & (table.sizes(targets.choices) > 1)
    rarity = torch.bincount(labels[usable]).float() ** -0.35
    batches = []
    for fold in [*range(FOLDS)] * 2:
        rows = (usable & (targets.fold == fold)).nonzero()[:, 0]
        batches += [(fold, part) for part in rows[torch.randperm(len(rows))].split(384)]
    prior_weight = targets.prior_weight()
    optimiser = torch.optim.AdamW(model.parameters(), 5e-4, weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(batches))
    model.train()
    for at in torch.randperm(len(batches)).tolist():
        fold, rows = batches[at]
        batch = table.batch(targets.choices[rows])
        senses, places = batch.row.unique(return_inverse=True)
        keys, queries = model.keys(blends[fold][senses]), model.queries(inputs[rows])
        right = batch.row == labels[rows][batch.owner]
        within = _log_probabilities(batch, queries, keys[places], prior_weight[rows])[right]
        # Against other words' senses too, so that the space carries over to unseen ones.
        across = (queries @ keys.T).log_softmax(1)[batch.owner[right], places[right]]
        weights = rarity[batch.row[right]]
        optimiser.zero_grad()
        torch.autograd.backward(-(weights * (within + 0.15 * across)).sum() / weights.sum())
        optimiser.step()
        schedule.step()
    model.eval()


@torch.no_grad()
def _predict(
    model: SenseModel,
    keys: torch.Tensor,
    inputs: Inputs,
    targets: Targets,
    table: Table,
    rows: torch.Tensor,
) -> tuple[Batch, torch.Tensor]:
    batch = table.batch(targets.choices[rows])
    queries = model.queries(inputs[rows])
    return batch, _log_probabilities(batch, queries, keys[batch.row], targets.prior_weight()[rows])


def _validate(
    model: SenseModel, keys: torch.Tensor, inputs: Inputs, targets: Targets, table: Table
) -> None:
    held_out = (targets.fold == FOLDS) & (targets.sense >= 0) & (table.sizes(targets.choices) > 1)
    for source in ("semcor", "example"):
        rows = (held_out & (targets.source == SOURCES.index(source))).nonzero()[:, 0]
        batch, guesses = _predict(model, keys, inputs, targets, table, rows)
        right, usual = (
            (batch.argmax(values) == targets.sense[rows]).float().mean()
            for values in (guesses, batch.log_prior)
        )
        print(f"{source}: {right:.1%} of ambiguous words; first sense {usual:.1%}", flush=True)


def _label_units(
    model: SenseModel,
    keys: torch.Tensor,
    inputs: Inputs,
    targets: Targets,
    labels: torch.Tensor,
    table: Table,
) -> None:
    """Label each FrameNet target, leaning towards the sense that its unit agrees on."""
    rows = (targets.unit > 0).nonzero()[:, 0]
    batch, guesses = _predict(model, keys, inputs, targets, table, rows)
    _, pair = (targets.unit[rows][batch.owner] * len(keys) + batch.row).unique(return_inverse=True)
    agreed = torch.bincount(pair, guesses.exp())[pair] / torch.bincount(pair)[pair]
    leaning = batch.log_softmax(guesses + 1.5 * agreed.log())
    sure = batch.total((leaning.exp() > 0.7).float()) > 0
    labels[rows] = batch.argmax(leaning).where(sure, -1)
