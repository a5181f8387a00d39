import gzip
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from swatkit import ConfigError, Gap
from swatkit_ngram.builder import build_store
from swatkit_ngram.counts import Counts
from swatkit_ngram.layout import HEADER_SIZE, TOO_LARGE
from swatkit_ngram.store import Store
from swatkit_ngram.tallies import tally_text
from swatkit_ngram.writer import write_store

WORDS = st.lists(st.sampled_from(["el", "niño", "ve", ","]), max_size=7).map(tuple)


@settings(max_examples=15)
@given(
    st.lists(WORDS, min_size=1, max_size=30).filter(any),
    st.lists(st.tuples(WORDS, WORDS), min_size=1),
)
def test_a_store_counts_as_a_counter_does(tmp_path, lines, contexts):
    build_store(tally_text(" ".join(line).upper() for line in lines), tmp_path / "s", "es")
    expected = Counter(
        line[at : at + n] for line in lines for n in range(1, 6) for at in range(len(line) - n + 1)
    )
    fillers = ("ve", "el niño", "nada", "el el el el el el")
    gaps = [Gap(*context, fillers, "es", 1 + at % 2) for at, context in enumerate(contexts)]
    for gap, matches in zip(gaps, Counts(tmp_path / "s").count_batch(gaps), strict=True):
        wanted = [(f, ngram, expected[ngram]) for f in fillers for ngram in gap.ngrams(f)]
        assert sorted((m.filler, m.ngram, m.count) for m in matches) == sorted(
            each for each in wanted if each[2]
        )


@given(st.integers(1, 3000), st.integers(1, 500), st.integers(0, 99))
def test_keys_and_counts_of_any_size_survive(tmp_path, size, chunk, seed):
    rng = np.random.default_rng(seed)
    keys = np.sort(rng.integers(2**64, size=size, dtype=np.uint64))
    counts = rng.choice([1, 7, TOO_LARGE - 1, TOO_LARGE, 2**40], size).astype(np.uint64)
    chunks = [(keys[at : at + chunk], counts[at : at + chunk]) for at in range(0, size, chunk)]
    write_store(tmp_path / "s", "en", size, int((counts >= TOO_LARGE).sum()), 0, chunks)
    store = Store(tmp_path / "s")
    hits, found = store.find(keys)
    assert (hits.tolist(), found.tolist()) == (list(range(size)), counts.tolist())
    assert not len(store.find(rng.integers(2**64, size=500, dtype=np.uint64))[0])


def test_damage_deep_in_a_large_store_is_found_when_it_is_read(tmp_path, cli):
    keys = np.sort(np.random.default_rng(0).integers(2**64, size=3_000_000, dtype=np.uint64))
    header = write_store(tmp_path / "big", "en", len(keys), 0, 0, [(keys, np.ones_like(keys))])
    assert cli("ngrams", "check", "big").stdout.endswith("whole\n")
    content = bytearray((tmp_path / "big").read_bytes())
    header.arrays(content).counts[-1] = 9
    (tmp_path / "big").write_bytes(content)
    store = Store(tmp_path / "big")
    assert store.find(keys[:1])[1] == [1]
    with pytest.raises(ConfigError, match="big is damaged"):
        store.find(keys[-1:])
    assert cli("ngrams", "check", "big").exit_code == 2


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda good: good[:-9], "truncated"),
        (lambda good: good[:20], "truncated"),
        (lambda good: b"plain text", "not an n-gram store"),
        (lambda good: good[:16] + b"\3" + good[17:], "newer swatkit"),
        (lambda good: good[:33] + b"\7" + good[34:], "damaged"),
        (lambda good: good[: HEADER_SIZE + 22] + b"\7" + good[HEADER_SIZE + 23 :], "damaged"),
    ],
)
def test_a_bad_store_is_refused_by_name(tmp_path, spoil, cause):
    path = tmp_path / "es.ngrams"
    build_store(tally_text(["un dos tres"]), path, "es")
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(ConfigError, match=rf"es\.ngrams.*{cause}"):
        Store(path)


def test_a_users_store_changes_the_answer(cli, tmp_path):
    (tmp_path / "novel.txt.gz").write_bytes(gzip.compress(b"Un chucho.\n" * 70_000))
    assert cli("ngrams", "build", "novel.txt.gz", "-o", "es.ngrams", "--lang", "es").exit_code == 0
    config = (
        '[ngrams.novels]\nplugin="ngram"\npath="es.ngrams"\n[dictionaries.lexicon]\nleast_share=0'
    )
    (tmp_path / "c.toml").write_text(config)
    outcome = cli("run", "a [mutt]", "--system=dictcorp", "--config=c.toml", "--format=best")
    assert outcome.stdout.endswith(":: chucho\n")


@pytest.mark.parametrize(
    "content", [b"", b"not gzip", gzip.compress(b"hola " * 999)[:-9]], ids=range(3)
)
def test_a_failed_build_leaves_the_old_store(cli, tmp_path, content):
    (tmp_path / "es.ngrams").write_text("old")
    (tmp_path / "text.gz").write_bytes(content)
    assert cli("ngrams", "build", "text.gz", "-o", "es.ngrams").exit_code == 2
    assert (tmp_path / "es.ngrams").read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2
