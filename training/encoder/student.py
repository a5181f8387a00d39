"""Train the shipped encoder: all-MiniLM-L6-v2, taught tags, senses and LaBSE's word vectors."""

import random
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
import transformers
from torch import nn
from torch.nn.functional import cosine_similarity, cross_entropy, gelu

from swatkit_encoder.large.hub import covering
from swatkit_encoder.large.models import HubModel
from training import wordnet
from training.corpora import Sentence
from training.encoder import meaning_space, sample, teacher
from training.encoder.choices import CLASSES
from training.encoder.judgements import Judgements
from training.encoder.swaps import Swap, Swaps
from training.paths import BUILD

MINILM = HubModel(
    "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", 91
)
STUDENT = BUILD / "student.pt"
TAPPED_LAYER = 4  # knows more syntax than the last, which was trained to sum up sentences
OUTPUTS = (len(CLASSES), teacher.DIMENSIONS, meaning_space.DIMENSIONS)
DRILL, AS_WRITTEN = -1, -2
BATCH_TOKENS = 1400
EPOCHS = 4


class Student(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.bert: Any = transformers.BertModel.from_pretrained(
            MINILM.fetch(),
            add_pooling_layer=False,
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
        )
        self.bert.embeddings.requires_grad_(False)
        width = 3 * self.bert.config.hidden_size
        self.direct = nn.Linear(width, sum(OUTPUTS))
        self.widen = nn.Linear(width, 512)
        self.narrow = nn.Linear(512, sum(OUTPUTS))

    def forward(self, ids: torch.Tensor, mask: torch.Tensor, covers: torch.Tensor) -> torch.Tensor:
        """`covers` is sentence by target by token; targets that cover nothing are padding."""
        states = self.bert(ids, attention_mask=mask, output_hidden_states=True).hidden_states
        sizes = covers.sum(2, keepdim=True)
        shares = covers / sizes.clamp(min=1)
        whole = (mask / mask.sum(1, keepdim=True))[:, None] @ states[-1]
        parts = [shares @ states[TAPPED_LAYER], shares @ states[-1]]
        pooled = torch.cat([*parts, whole.expand_as(parts[0])], dim=2)[sizes[..., 0] > 0]
        return torch.as_tensor(self.direct(pooled) + self.narrow(gelu(self.widen(pooled)))).float()


@dataclass
class Lesson:
    """A sentence as the student sees it, with some words swapped for synonyms."""

    text: str
    spans: list[tuple[int, int]]
    rows: list[int]
    choices: list[int]  # a swapped word's list of senses
    swaps: list[int]  # its sense, DRILL, or AS_WRITTEN
    ids: list[int]
    offsets: list[tuple[int, int]]


class Course(Judgements):
    """The lessons made from the teachers' judgements."""

    def __init__(self) -> None:
        super().__init__()
        self.meanings = meaning_space.sample_vectors()
        self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(MINILM.fetch())
        self.swaps = Swaps(self)
        pairs = self.targets.choices * len(self.keys) + self.likeliest
        _, pair = pairs.unique(return_inverse=True)
        self.rarity = torch.bincount(pair)[pair].float() ** -0.3
        self.class_weight = self._class_weights()

    def _class_weights(self) -> torch.Tensor:
        """Most for a word in a part of speech that is rare for it; little for a guessed tag."""
        uses = list(zip(self.swaps.forms, self.classes, strict=True))
        counts, totals = Counter(uses), Counter(self.swaps.forms)
        surprise = torch.tensor([totals[use[0]] / counts[use] for use in uses])
        is_tagged = [t.word_class is not None for s in sample.load() for t in s.tokens]
        return surprise.sqrt().clamp(max=4).where(torch.tensor(is_tagged), 0.1)

    def lessons(self, rng: random.Random) -> Iterator[Lesson]:
        plan, first = self.swaps.plan(rng), 0
        for sentence in sample.load():
            rows = range(first, first + len(sentence.tokens))
            first = rows.stop
            if rows and (
                self.targets.fold[rows[0]] < teacher.FOLDS or sentence.source != "example"
            ):
                yield self._lesson(sentence, rows, plan, rng)

    def _lesson(
        self, sentence: Sentence, rows: range, plan: dict[int, Swap], rng: random.Random
    ) -> Lesson:
        lesson = Lesson("", [], [], [], [], [], [])
        copied = 0
        for token, row in zip(sentence.tokens, rows, strict=True):
            if token.start < copied or not sentence.text[token.start : token.end].strip():
                continue
            swap = plan.get(row, Swap(sentence.text[token.start : token.end], AS_WRITTEN))
            is_headword = sentence.source == "gloss" and token.start == 0 and token.sense
            if is_headword and row not in plan:
                names = wordnet.load().synsets[sentence.document].lemmas
                swap = Swap(rng.choice(names).lower(), int(self.likeliest[row]))
            lesson.text += sentence.text[copied : token.start]
            lesson.spans.append((len(lesson.text), len(lesson.text) + len(swap.word)))
            lesson.text += swap.word
            lesson.rows.append(row)
            lesson.swaps.append(swap.sense)
            pos = self.classes[row]
            lesson.choices.append(
                self.choices.of_form(swap.word, pos, {}) if swap.sense >= 0 else 0
            )
            # A definition's other headwords would give the answer away.
            copied = sentence.text.index(": ") if is_headword else token.end
        # People type a sentence with its full stop and without.
        lesson.text += sentence.text[copied:].rstrip(" .") + "." * (rng.random() < 0.7)
        return lesson

    def batches(self, epoch: int) -> list[list[Lesson]]:
        rng = random.Random(epoch)
        lessons = list(self.lessons(rng))
        self.table = self.choices.table()
        rng.shuffle(lessons)
        for lesson in lessons:
            encoded = self.tokenizer.backend_tokenizer.encode(lesson.text)
            lesson.ids, lesson.offsets = encoded.ids, encoded.offsets
        lessons = [lesson for lesson in lessons if len(lesson.ids) <= 64 and lesson.rows]
        lessons.sort(key=lambda lesson: len(lesson.ids) + rng.random() * 2)
        batches: list[list[Lesson]] = [[]]
        for lesson in lessons:
            if len(batches[-1]) * len(lesson.ids) > BATCH_TOKENS:
                batches.append([])
            batches[-1].append(lesson)
        rng.shuffle(batches)
        return batches

    def losses(self, student: Student, lessons: list[Lesson]) -> torch.Tensor:
        ids, mask, covers = _tensors(lessons)
        with torch.autocast("cpu", torch.bfloat16):
            classes, queries, meanings = student(ids, mask, covers).split(OUTPUTS, dim=1)
        real = (covers.sum(2) > 0)[_slots(lessons)]
        rows = torch.tensor([row for lesson in lessons for row in lesson.rows])[real]
        swaps = torch.tensor([swap for lesson in lessons for swap in lesson.swaps])[real]
        choices = torch.tensor([each for lesson in lessons for each in lesson.choices])[real]
        as_written, is_sensible = swaps == AS_WRITTEN, swaps != DRILL
        taught = self.queries[rows].float()

        batch = self.table.batch(self.targets.choices[rows].where(as_written, choices))
        prior = self.prior_weight[rows].where(as_written, 0.3)[batch.owner] * batch.log_prior
        keys = self.keys[batch.row]
        guess = batch.log_softmax((queries[batch.owner] * keys).sum(1) + prior)
        soft = batch.log_softmax((taught[batch.owner] * keys).sum(1) + prior).exp()
        hard = (batch.row == self.likeliest[rows].where(as_written, swaps)[batch.owner]).float()
        labelled = (self.targets.sense[rows] >= 0) | ~as_written
        trust = (torch.where(as_written, 0.5, 0.7) * labelled * batch.total(hard))[batch.owner]
        wanted = trust * hard + (1 - trust) * soft
        weights = (self.rarity[rows] * (1 + labelled)).where(as_written, 1.5)
        weights *= batch.total(torch.ones_like(hard)) > 1
        divergence = batch.total(wanted * (wanted.clamp(min=1e-9).log() - guess))

        meaning = self.meanings[rows].float()
        mistags = cross_entropy(
            classes, self.targets.word_class[rows], label_smoothing=0.02, reduction="none"
        )
        return torch.stack(
            [
                _mean(mistags, self.class_weight[rows].where(is_sensible, 3.0)),
                _mean(divergence, weights),
                _mean((queries - taught).square().mean(1), is_sensible) / taught.square().mean(),
                _mean(1 - cosine_similarity(meanings, meaning), meaning.any(1) & is_sensible),
            ]
        )


def _mean(losses: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    return (losses * weights).sum() / weights.sum().clamp(min=1e-6)


def _slots(lessons: list[Lesson]) -> torch.Tensor:
    sizes = torch.tensor([len(lesson.spans) for lesson in lessons])
    return torch.arange(int(sizes.max())) < sizes[:, None]


def _tensors(lessons: list[Lesson]) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    ids = np.zeros((len(lessons), max(len(lesson.ids) for lesson in lessons)), np.int64)
    covers = torch.zeros(len(lessons), max(len(lesson.spans) for lesson in lessons), ids.shape[1])
    for at, lesson in enumerate(lessons):
        ids[at, : len(lesson.ids)] = lesson.ids
        cover = covering(torch.tensor(lesson.offsets), lesson.spans)
        covers[at, : len(lesson.spans), : len(lesson.ids)] = cover
    return torch.from_numpy(ids), torch.from_numpy(ids > 0).float(), covers


def build() -> None:
    """Picks up from its last checkpoint."""
    torch.manual_seed(0)
    course, student = Course(), Student()
    course.tokenizer.backend_tokenizer.no_padding()
    heads = [p for name, p in student.named_parameters() if not name.startswith("bert")]
    groups = [{"params": student.bert.encoder.parameters()}, {"params": heads}]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
    done = 0.0
    if STUDENT.exists():
        saved = torch.load(STUDENT)
        student.load_state_dict(saved["student"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["done"]
    recent = torch.zeros(4)
    for epoch in range(int(done), EPOCHS):
        batches = course.batches(epoch)
        for step in range(round((done - epoch) * len(batches)), len(batches)):
            done = epoch + (step + 1) / len(batches)
            pace = min(done / 0.06, 1, 1.6 * (1 - done / EPOCHS))
            for group, rate in zip(optimiser.param_groups, (2.5e-4, 2e-3), strict=True):
                group["lr"] = rate * pace
            losses = course.losses(student, batches[step])
            optimiser.zero_grad()
            torch.autograd.backward(losses @ torch.tensor([0.8, 1.5, 0.7, 1.0]))
            nn.utils.clip_grad_norm_(student.parameters(), 1.0)
            optimiser.step()
            recent += losses.detach()
            if step % 200 == 199 or step + 1 == len(batches):
                state = {"student": student.state_dict(), "optimiser": optimiser.state_dict()}
                torch.save(state | {"done": done}, STUDENT.with_suffix(".part"))
                STUDENT.with_suffix(".part").replace(STUDENT)
                means = (recent / (step % 200 + 1)).numpy().round(3)
                print(time.strftime("%X"), f"epoch {done:.2f}", means, flush=True)
                recent.zero_()
