"""The features that weigh most for each class."""

import pytest

from harness.features import heaviest_features


def test_only_features_in_favour_are_listed_heaviest_first():
    weights = [[1, 3, 2, -9], [0, -1, 0, 4], [-1, -1, -1, -1]]
    assert heaviest_features(weights, "wxyz", "abc", count=2) == {"a": ["x", "y"], "b": ["z"], "c": []}


def test_one_row_for_two_labels_favours_the_second():
    assert heaviest_features([[2, -1]], ["good", "bad"], ["no", "yes"]) == {"no": ["bad"], "yes": ["good"]}


def test_pieces_of_one_word_take_one_place():
    names = ["Japa", "apan", "a", "Tokyo", " Japan", "Japan", "yen"]
    found = heaviest_features([[7, 6, 5, 4, 3, 2, 1]], names, ["ja"], fragments=True)
    assert found == {"ja": [" Japan", "a", "Tokyo", "yen"]}


def test_weights_must_fit_the_names():
    with pytest.raises(ValueError, match="3 names"):
        heaviest_features([[1, 2]], "xyz", "ab")
