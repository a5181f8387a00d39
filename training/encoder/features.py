"""Run the teachers over the sample once, and keep their vectors for every target word."""

import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
import torch

from swatkit_encoder.large.models import LABSE, MPNET
from training.encoder import sample
from training.paths import BUILD

TEACHERS = {"mpnet": (MPNET, (7, 12)), "labse": (LABSE, (6, 8))}
BATCH = 48


def path(teacher: str, part: str) -> Path:
    return BUILD / f"{teacher}-{part}.npy"


def load(teacher: str, part: str) -> Any:
    """`words` has a row for each target in the sample, `texts` for each sentence."""
    return np.load(path(teacher, part), mmap_mode="r")


def build(teacher: str) -> None:
    """Picks up where an interrupted run stopped."""
    sentences = sample.load()
    if not path(teacher, "done").exists():
        targets = sum(len(sentence.tokens) for sentence in sentences)
        for part, rows in (("words", targets), ("texts", len(sentences))):
            np.lib.format.open_memmap(path(teacher, part), "w+", np.float16, (rows, 2, 768))
        np.save(path(teacher, "done"), np.zeros(len(sentences), bool))
    # One thread each: two processes outrun one with two threads.
    workers = os.cpu_count() or 1
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        list(pool.map(_encode_share, [teacher] * workers, range(workers), [workers] * workers))


def _encode_share(teacher: str, worker: int, workers: int) -> None:
    torch.set_num_threads(1)
    model, layers = TEACHERS[teacher]
    encoder = model.load(offline=False, depth=max(layers))
    sentences = sample.load()
    words, texts, done = (np.load(path(teacher, p), "r+") for p in ("words", "texts", "done"))
    first = np.cumsum([0, *(len(sentence.tokens) for sentence in sentences)])
    # LaBSE is needed only for running text: definitions and SemCor teach senses.
    skipped = ("gloss", "semcor") if teacher == "labse" else ()
    wanted = [at for at, s in enumerate(sentences) if s.source not in skipped][worker::workers]
    wanted = [at for at in wanted if not done[at]]
    lengths = {at: len(encoder.tokenizer.tokenize(sentences[at].text)) for at in wanted}
    wanted.sort(key=lengths.__getitem__)
    for start in range(0, len(wanted), BATCH):
        rows = wanted[start : start + BATCH]
        spans = [[(token.start, token.end) for token in sentences[at].tokens] for at in rows]
        encoded = encoder.encode([sentences[at].text for at in rows], spans, layers)
        words[np.concatenate([np.arange(first[at], first[at + 1]) for at in rows])] = encoded.spans
        texts[rows] = encoded.texts
        done[rows] = True
        if worker == 0 and start % (BATCH * 100) == 0:
            print(f"{teacher}: {start / len(wanted):.0%}", flush=True)
