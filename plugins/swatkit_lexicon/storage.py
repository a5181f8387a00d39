"""The layout of the lexicon's SQLite files, which training/ writes and this package reads."""

from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

FORMAT = 1
DATA = Path(__file__).with_name("data")
ENGLISH_SCHEMA = """
-- senses: synset numbers, uint32. priors: packed, or NULL for one sense or none.
-- odds: in tenths, that a phrase's words side by side are the phrase.
-- transparent: a bit for each word of a noun phrase that keeps its own meaning there.
CREATE TABLE headwords (
    lemma, pos, senses, priors, odds, transparent, PRIMARY KEY (lemma, pos)
) WITHOUT ROWID;
-- lemma is '' where it is the form itself.
CREATE TABLE forms (form, lemma, pos, weight, PRIMARY KEY (form, lemma, pos)) WITHOUT ROWID;
CREATE TABLE synsets (id INTEGER PRIMARY KEY, lemmas, related);
CREATE TABLE stems (stem, word PRIMARY KEY) WITHOUT ROWID;
CREATE INDEX families ON stems (stem);
"""
BILINGUAL_SCHEMA = """
-- One row: every translation, a line each, and their Zipf frequencies in tenths.
CREATE TABLE vocabulary (lemmas, frequencies);
-- lemmas: line numbers in the vocabulary, uint32. columns: a row of bytes each for the packed
-- weights, whether the translation is direct, and SIGNALS. by_sense: a packed row for each sense.
CREATE TABLE entries (
    lemma, pos, lemmas, columns, by_sense, PRIMARY KEY (lemma, pos)
) WITHOUT ROWID;
CREATE TABLE reverse (lemma PRIMARY KEY, english) WITHOUT ROWID;
"""
WORDNETS = "wordnets"
WORDNETS_SCHEMA = """
CREATE TABLE vocabulary (language, lemmas, frequencies);
-- Each of these two has a column for each language, holding an array of LINK.
CREATE TABLE synsets (id INTEGER PRIMARY KEY);
CREATE TABLE headwords (lemma, pos, PRIMARY KEY (lemma, pos)) WITHOUT ROWID;
"""
LINK = np.dtype([("word", "<u2"), ("strength", "u1")])  # a line of the vocabulary; packed
STRONGEST = 16  # what a packed strength of 1 stands for, in a synset
SIGNALS = ("listed", "back", "aligned")
SIGNAL_STEPS = 20  # for each unit
STEPS_PER_HALVING = 5
UNPACKED = np.append(2.0 ** (-np.arange(255) / STEPS_PER_HALVING), 0)


def packed(probabilities: npt.NDArray[Any]) -> npt.NDArray[np.uint8]:
    """A byte for each probability, on a log scale. UNPACKED undoes it."""
    steps = -STEPS_PER_HALVING * np.log2(np.maximum(probabilities, 1e-12))
    return np.asarray(np.round(steps), np.uint8)


def unpacked(content: bytes) -> npt.NDArray[np.float64]:
    return UNPACKED[np.frombuffer(content, np.uint8)]
