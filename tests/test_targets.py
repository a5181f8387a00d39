import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from swatkit import InputError, Query
from swatkit.query import LONGEST_TEXT, locate

NFD = unicodedata.normalize("NFD", "The café [bank] closed.")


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
    assert (target.text, target.start, target.end) == expected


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
    assert locate(Query(pages + sentence + " " + pages)).passage == locate(Query(sentence)).passage
    assert locate(Query(sentence)).passage.text.startswith("Mr. Jones")


def test_a_text_without_sentences_is_cut_to_a_window():
    passage = locate(Query("word " * 9000 + "[coach]" + " word" * 9000)).passage
    assert passage.word == "coach"
    assert len(passage.text) < 1000
    assert set(passage.text.split()) == {"word", "coach"}


def test_narrowing_counts_words_not_spaces():
    passage = locate(Query("a b  c   [d], e   f g")).passage
    assert [passage.narrowed(n).text for n in (2, 9)] == ["b  c   d, e", passage.text]
    assert passage.narrowed(2).word == "d"


@given(st.text(), st.text("abcñé", min_size=1, max_size=20), st.text())
def test_offsets_come_back_unchanged(before, word, after):
    before, after = before + "—", "\n" + after
    start, end = len(before), len(before + word)
    target = locate(Query(before + word + after, start, end))
    assert (target.text, target.start, target.end) == (word, start, end)
    assert target.passage.word == word


@given(st.lists(st.sampled_from(["[", "]", "<head>", "</head>", "a", " ", ".", "\n", "é"])))
def test_any_marking_gives_a_word_or_an_input_error(pieces):
    try:
        target = locate(Query("".join(pieces)))
    except InputError:
        return
    assert target.text[0].isalnum()
    assert target.end - target.start == len(target.text)
