import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from swatkit import InputError, Query
from swatkit.model.query import LONGEST_TEXT, locate
from swatkit.runtime.sentences import Splitter, sentence_around
from swatkit_english.grammar import English

NFD = unicodedata.normalize("NFD", "The café [bank] closed.")


def passage_of(*query):
    target = locate(Query(*query))
    return sentence_around(target, English(), "en").passage(target.start, target.end)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (Query("I can [can] peaches."), ("can", 6, 9)),
        (Query("They start an art class.", target="art"), ("art", 14, 17)),
        (Query("It was a bargain—nobody argued.", target="bargain"), ("bargain", 9, 16)),
        (Query("🙂 The [bank] closed."), ("bank", 6, 10)),
        (Query(NFD), ("bank", 10, 14)),
        (Query("The cafe\u0301 closed.", target="café"), ("cafe\u0301", 4, 9)),
        (Query("The dog’s bowl", target="dog's"), ("dog’s", 4, 9)),
        (Query("Who took my [keys?]"), ("keys", 12, 16)),
        (Query("As shown [1], the <head>cell</head> divides."), ("cell", 18, 22)),
        (Query("As shown [1], the cell divides.", target="Cell"), ("cell", 18, 22)),
        (Query("As shown [1], the cell divides.", 18, 22), ("cell", 18, 22)),
        (Query("an [ice cream] van"), ("ice cream", 3, 12)),
    ],
)
def test_finds_the_target(query, expected):
    target = locate(query)
    assert (target.text[target.start : target.end], target.start, target.end) == expected


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        (Query("A light bag and a light room.", target="light"), "occurs twice.*<head>"),
        (Query("As shown [1], the [cell] divides."), r"\[1\], \[cell\].*<head>.*--target"),
        (Query(" "), "empty"),
        (Query("No mark."), "no word is marked"),
        (Query("An [] mark."), "mark is empty"),
        (Query("Just [?!] marks."), "holds no word"),
        (Query("short", 2, 9), "no span"),
        (Query("🙂 The bank closed.", 7, 11), "cut a word.*code points"),
        (Query("short", 2), "together"),
        (Query("two words", 0, 3, target="words"), "given twice"),
        (Query("They start.", target="art"), "not a word of the text"),
        (Query("x" * (LONGEST_TEXT + 1)), "limit"),
    ],
)
def test_refuses_an_unclear_target(query, cause):
    with pytest.raises(InputError, match=cause):
        locate(query)


def test_only_the_targets_sentence_is_kept():
    sentence = "Mr. Jones of the U.S. team took the [coach] home."
    pages = 'It rained all day. "Why?" he asked.\n' * 1000
    assert passage_of(pages + sentence + " " + pages) == passage_of(sentence)
    assert passage_of(sentence).text.startswith("Mr. Jones")


def test_a_text_without_sentences_is_cut_to_a_window():
    passage = passage_of("word " * 9000 + "[coach]" + " word" * 9000)
    assert passage.word == "coach"
    assert len(passage.text) < 1000
    assert set(passage.text.split()) == {"word", "coach"}


def test_narrowing_counts_words_not_spaces():
    passage = passage_of("a b  c   [d], e   f g")
    assert [passage.narrowed(n).text for n in (2, 9)] == ["b  c   d, e", passage.text]
    assert passage.narrowed(2).word == "d"


@given(st.text(), st.text("abcñé", min_size=1, max_size=20), st.text())
def test_offsets_come_back_unchanged(before, word, after):
    before, after = before + "—", "\n" + after
    start, end = len(before), len(before + word)
    target = locate(Query(before + word + after, start, end))
    assert (target.start, target.end) == (start, end)
    assert passage_of(before + word + after, start, end).word == word


MESSY = st.lists(
    st.sampled_from([*"ab .\n-'", "\ufb01", "\u00ad", "e\u0301", "Go ", "in'", "\ud800"])
)


@given(MESSY.map("".join), st.integers(1, 9))
def test_every_cleaned_character_points_into_its_own_sentence(text, size):
    splitter, pieces = Splitter(English(), "en"), range(0, len(text) + 1, size)
    found = [
        each for at in pieces for each in splitter.split(text[at : at + size], at == pieces[-1])
    ]
    assert "".join("".join(written.split()) for _, written, _ in found) == "".join(text.split())
    for sentence, written, offset in found:
        assert text[offset : offset + len(written)] == written
        assert len(sentence.starts) == len(sentence.ends) == len(sentence.text)
        assert list(sentence.starts) == sorted(sentence.starts)
        assert all(
            offset <= a < b <= offset + len(written)
            for a, b in zip(sentence.starts, sentence.ends, strict=True)
        )


@given(st.lists(st.sampled_from(["[", "]", "<head>", "</head>", "a", " ", ".", "\n", "é"])))
def test_any_marking_gives_a_word_or_an_input_error(pieces):
    try:
        target = locate(Query("".join(pieces)))
    except InputError:
        return
    assert target.text[target.start].isalnum()
    assert target.start < target.end <= len(target.text)
