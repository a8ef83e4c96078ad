"""Finding items by id."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from harness.formats.cells import Cells, Rows, Words, as_cells
from harness.formats.headers import name_key
from harness.formats.tables import Table

_EXTENSION = re.compile(r"\.(txt|text|xml|json|html?|csv|tsv|md|pdf|docx?|wav|mp3)$")
_INTEGER = re.compile(r"0*(\d+)(\.0+)?", re.ASCII)


def loose(key: str) -> str:
    """An id without what spreadsheets and scripts change: case, a file extension, leading zeros and `.0`."""
    bare = _EXTENSION.sub("", key.strip().casefold())
    return number[1] if len(bare) < 100 and (number := _INTEGER.fullmatch(bare)) else bare


class KeyIndex:
    """The row of each id. Another spelling of an id counts only if such spellings tell all the ids apart."""

    def __init__(self, keys: Sequence[str]) -> None:
        self.keys = as_cells(keys)
        self._order, self._hashes = _by_hash(self.keys)

    def repeat(self) -> tuple[int, int] | None:
        """Two rows with the same id, if there are any."""
        if not self._has_shared_hashes:
            return None
        return next(((row, self._rows[key]) for row, key in enumerate(self.keys) if self._rows[key] != row), None)

    def exactly(self, values: Sequence[str]) -> Rows:
        """The row of each id as it is spelt, or -1."""
        cells = as_cells(values)
        if self._has_shared_hashes:
            return np.array([self._rows.get(value, -1) for value in cells], np.intp)
        rows = np.full(len(cells), -1)
        if len(self.keys):
            order, hashes = _by_hash(cells)  # in order, the search walks through memory and does not jump
            same = np.array_equal(hashes, self._hashes)
            rows[order] = self._order if same else self._order.take(np.searchsorted(self._hashes, hashes), mode="clip")
            rows[cells.unequal(self.keys, rows)] = -1
        return rows

    def locate(self, values: Sequence[str]) -> tuple[Rows, Rows]:
        """The row of each id or -1, and the positions of the values that were matched in another spelling."""
        cells = as_cells(values).stripped()
        rows = self.exactly(cells)
        missed = np.flatnonzero(rows < 0)
        rows[missed] = [self._loose.get(loose(value), -1) for value in cells[missed]]
        return rows, missed[rows[missed] >= 0]

    def find(self, value: str) -> int:
        """The row of one id, or -1."""
        return int(self.locate([value])[0][0])

    @cached_property
    def _has_shared_hashes(self) -> bool:
        return bool((self._hashes[1:] == self._hashes[:-1]).any())

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.keys)}

    @cached_property
    def _loose(self) -> dict[str, int]:
        rows = {loose(key): row for row, key in enumerate(self.keys)}
        return rows if len(rows) == len(self.keys) else {}


def unique_columns(table: Table, apart_from: Collection[str | None]) -> dict[str, KeyIndex]:
    """The columns that could serve for ids, in a table that declares none."""
    excluded = {name_key(name) for name in apart_from if name}
    indexes = {
        name: KeyIndex(cells.stripped()) for name, cells in table.cells.items() if name_key(name) not in excluded
    }
    return {name: index for name, index in indexes.items() if index.repeat() is None}


def _by_hash(cells: Cells) -> tuple[Rows, Words]:
    order = np.argsort(cells.hashes)
    return order, cells.hashes[order]
