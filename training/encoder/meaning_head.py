"""Train the meaning head: from the encoder's features to a vector near its meaning's examples.

A meaning's vector is the mean of its examples' vectors, plus what its WordNet senses and its class
add. Each example is matched against the others of its meaning, and each of SemCor's labelled words
against all of them. So the head learns to compare, and serves meanings that it has never seen.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import onnx
import torch
from torch import nn
from torch.nn.functional import gelu, normalize

from swatkit_encoder.analyser import MEANING_PRIOR
from swatkit_encoder.network import DATA
from swatkit_encoder.vectors import SenseVectors
from training import corpora
from training.encoder import meaning_vectors
from training.encoder.export import Graph
from training.encoder.meaning_features import WIDTH, Marked, features
from training.encoder.meaning_vectors import ADDITIONS, KINDS
from training.packs.written import Use

DIMENSIONS, HIDDEN, SENSE_WIDTH = 192, 512, 256
EPOCHS, GROUPS_IN_A_STEP = 5, 24
MOST_LABELLED = 40  # of one group's labelled words, in one step
LABELLED_WEIGHT = 0.5  # the encoder has seen them, so they are easier than real text


class Head(nn.Module):
    """Turns features into a query. Its product with a meaning's unit vector is a logit."""

    def __init__(self) -> None:
        super().__init__()
        self.direct = nn.Linear(WIDTH, DIMENSIONS)
        self.widen, self.narrow = nn.Linear(WIDTH, HIDDEN), nn.Linear(HIDDEN, DIMENSIONS)
        self.senses = nn.Linear(SENSE_WIDTH, DIMENSIONS, bias=False)
        self.kinds = nn.Parameter(torch.zeros(len(KINDS), DIMENSIONS))
        self.dropout = nn.Dropout(0.15)

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        rows = self.dropout(rows)
        return torch.as_tensor(self.direct(rows) + self.narrow(gelu(self.widen(rows))))


@dataclass
class Group:
    """Rival meanings, with the rows of features that show each."""

    uses: list[Use]
    senses: torch.Tensor
    examples: list[tuple[int, int]]  # a row, and the meaning that it shows
    labelled: list[tuple[int, list[int]]]  # a row, and the meanings that its sense belongs to


def gather() -> tuple[list[Group], torch.Tensor]:
    """Return the groups, and the features of all their examples and labelled words."""
    vectors = SenseVectors()
    groups = [
        Group(uses, torch.tensor(np.stack([vectors.mean(use.senses) for use in uses])), [], [])
        for uses in meaning_vectors.rivals()
    ]
    marked: list[Marked] = []
    places: dict[tuple[str, int], list[tuple[Group, int]]] = defaultdict(list)
    for group in groups:
        for at, use in enumerate(group.uses):
            for example in use.meaning.examples:
                group.examples.append((len(marked), at))
                marked.append((example.text, example.spans))
            for sense in use.senses if " " not in use.headword.lemma else ():
                places[use.headword.lemma, sense].append((group, at))
    for sentence in chain(corpora.semcor(), corpora.wordnet_examples()):
        for token in sentence.tokens:
            if found := places.get((token.lemma or "", token.sense or 0)):
                found[0][0].labelled.append((len(marked), [at for _, at in found]))
                marked.append((sentence.text, [(token.start, token.end)]))
    return [each for each in groups if each.examples or each.labelled], torch.from_numpy(
        features(marked)
    )


def _losses(
    head: Head, groups: Sequence[Group], rows: torch.Tensor, rng: random.Random
) -> Iterator[torch.Tensor]:
    drawn = [rng.sample(each.labelled, min(len(each.labelled), MOST_LABELLED)) for each in groups]
    wanted = [[row for row, _ in [*g.examples, *own]] for g, own in zip(groups, drawn, strict=True)]
    all_queries = head(rows[list(chain(*wanted))].float()).split(list(map(len, wanted)))
    for group, labelled, queries in zip(groups, drawn, all_queries, strict=True):
        count = len(group.examples)
        shown = torch.zeros(len(queries), len(group.uses))
        for row, own in enumerate(
            [*([at] for _, at in group.examples), *(own for _, own in labelled)]
        ):
            shown[row, own] = 1
        # A meaning must do without its senses at times, since many have none.
        senses = group.senses * (torch.rand(len(group.uses), 1) > 0.2)
        kinds = head.kinds[[KINDS.index(use.meaning.pos) for use in group.uses]]
        units, members = normalize(queries[:count]), shown[:count]
        sums, sizes, added = members.T @ units, members.sum(0), head.senses(senses) + kinds
        logits = queries @ normalize(sums / sizes.clamp(min=1)[:, None] + added).T
        others = (members @ sums - units) / (members @ sizes - 1).clamp(min=1)[:, None]
        own_logits = (queries[:count] * normalize(others + members @ added)).sum(1, keepdim=True)
        priors = MEANING_PRIOR * torch.tensor([use.meaning.share + 0.5 for use in group.uses]).log()
        logits = torch.cat(
            [logits[:count].where(members == 0, own_logits), logits[count:] + priors]
        )
        losses = logits.logsumexp(1) - logits.masked_fill(shown == 0, -1e4).logsumexp(1)
        yield torch.cat([losses[:count], losses[count:] * LABELLED_WEIGHT])


def train(groups: list[Group], rows: torch.Tensor) -> Head:
    """Return a trained head."""
    torch.manual_seed(0)
    head, rng = Head(), random.Random(0)
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.1, fused=True)
    starts = range(0, len(groups), GROUPS_IN_A_STEP)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 2e-3, total_steps=EPOCHS * len(starts), pct_start=0.1
    )
    for epoch in range(EPOCHS):
        rng.shuffle(groups)
        total = 0.0
        for start in starts:
            loss = torch.cat(
                list(_losses(head, groups[start : start + GROUPS_IN_A_STEP], rows, rng))
            ).mean()
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
            schedule.step()
            total += loss.item()
        print(f"epoch {epoch + 1}: loss {total / len(starts):.3f}", flush=True)
    return head.eval()


def save(head: Head) -> None:
    """Write the head's graph, and the parts that make a meaning's vector."""
    graph = Graph()
    hidden = graph("com.microsoft.Gelu", graph.linear("features", head.widen))
    graph(
        "Add",
        graph.linear("features", head.direct),
        graph.linear(hidden, head.narrow),
        outputs=["query"],
    )
    onnx.save(
        graph.model({"features": [1, WIDTH]}, {"query": [1, DIMENSIONS]}),
        DATA / "meaning-head.onnx",
    )
    np.savez(ADDITIONS, senses=head.senses.weight.detach().T.half(), kinds=head.kinds.detach())


def build() -> None:
    """Train the head, and make every meaning's vector with it."""
    save(train(*gather()))
    meaning_vectors.build(anew=True)
