"""Columns that work on bytes agree with Python's own strings."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from harness.formats.cells import Cells
from harness.task.keys import KeyIndex

PIECES = st.sampled_from(["", "a", "b", "abcdefgh", " ", "\xa0", "é", "\0", "語", "\udc80", "x" * 31])
COLUMNS = st.lists(st.lists(PIECES, max_size=4).map("".join), max_size=30)


@given(COLUMNS)
def test_grouping_and_stripping(values):
    cells = Cells(values)
    distinct, positions = cells.distinct()
    assert sorted(distinct) == sorted(set(values))
    assert [distinct[n] for n in positions] == values
    assert list(cells.stripped()) == [value.strip() for value in values]
    assert cells.blank() == [n for n, value in enumerate(values) if not value.strip()]


@given(COLUMNS.map(set).map(sorted), COLUMNS)
def test_joining(keys, values):
    wanted = values + keys[::-1]
    assert KeyIndex(keys).exactly(wanted).tolist() == [keys.index(value) if value in keys else -1 for value in wanted]


def test_values_that_share_a_hash_stay_apart(monkeypatch):
    monkeypatch.setattr(Cells, "hashes", property(lambda cells: np.zeros(len(cells), np.uint64)))
    assert Cells(["a", "b", "a"]).distinct()[1].tolist() == [0, 1, 0]
    assert KeyIndex(["a", "b"]).exactly(["b", "c", "a"]).tolist() == [1, -1, 0]
    assert KeyIndex(["a"]).exactly(["b"]).tolist() == [-1]
    assert KeyIndex(["a", "b"]).repeat() is None
