"""Words, sentences, measures and stop words."""

from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.features import Measures, measure, sentences, stop_words, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don't e-mail me, 'Zoë' (3 times)!", ["Don't", "e", "mail", "me", "Zoë", "3", "times"]),
        ("मुझे हिन्दी पसंद है।", ["मुझे", "हिन्दी", "पसंद", "है"]),
        ("எனக்கு தமிழ் பிடிக்கும்", ["எனக்கு", "தமிழ்", "பிடிக்கும்"]),
        ("cafe\u0301 it’s", ["cafe\u0301", "it’s"]),
        ("我爱Python。", ["我", "爱", "Python"]),
        ("_ -- \ud800 🙂", []),
    ],
)
def test_words_stay_whole_in_any_script(text, expected):
    assert words(text) == expected


def test_punctuation_can_be_kept():
    assert words("Well , ok!!", punctuation=True) == ["Well", ",", "ok", "!", "!"]


@pytest.mark.parametrize(
    "expected",
    [
        ["Mr. J. Smith paid 3.50 today.  ", "Really?! ", "So did I. ", "yes"],
        ['He said "go." ', "Title\r\n\r\n", "Wait... ", "¿Qué?"],
        ["\n\nFirst. ", "Second"],
        ["你好。", "再见！"],
        ["यह है। ", "वह है।"],
        [],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(expected):
    assert sentences("".join(expected)) == expected


@given(st.text('aB .!?"\n。', max_size=40))
def test_sentences_lose_no_character(text):
    assert "".join(sentences(text)) == text
    assert all(sentences(text))


def test_measures_match_a_count_on_paper():
    assert measure("The cat saw the dog.\n---\nIt ran!") == Measures(7, 2, 3.5, 20 / 7, 6 / 7, 6 / 7)


@pytest.mark.parametrize("text", ["", " \n", "?!"])
def test_a_text_without_words_measures_zero(text):
    assert measure(text) == Measures(0, 0, 0, 0, 0, 0)


@given(st.lists(st.integers(0, 60).map("w{}".format), min_size=50, max_size=130))
def test_the_moving_ratio_is_the_mean_over_all_windows(tokens):
    expected = mean(len(set(tokens[start : start + 50])) / 50 for start in range(len(tokens) - 49))
    assert measure(" ".join(tokens)).moving_type_token_ratio == pytest.approx(expected)


def test_stop_words_follow_the_language():
    assert "the" in stop_words("en-GB")
    assert "home" not in stop_words("en")
    assert "porque" in stop_words("ES") - stop_words("en")
    assert "ikke" in stop_words("nb")
    assert stop_words(None) == stop_words("tlh") == frozenset()
