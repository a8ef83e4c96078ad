"""Finding items by id."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]

_EXTENSION = re.compile(r"\.(txt|text|xml|json|html?|csv|tsv|md|pdf|docx?|wav|mp3)$")
_INTEGER = re.compile(r"0*(\d+)(\.0+)?", re.ASCII)


def loose(key: str) -> str:
    """An id without what spreadsheets and scripts change: case, a file extension, leading zeros and `.0`."""
    bare = _EXTENSION.sub("", key.strip().casefold())
    return number[1] if len(bare) < 100 and (number := _INTEGER.fullmatch(bare)) else bare


class KeyIndex:
    """The row of each id. Another spelling of an id counts only if such spellings tell all the ids apart."""

    def __init__(self, keys: list[str]) -> None:
        self.keys = keys
        self.exact = dict(zip(keys, range(len(keys)), strict=True))

    @cached_property
    def _loose(self) -> dict[str, int]:
        rows = {loose(key): row for row, key in enumerate(self.keys)}
        return rows if len(rows) == len(self.keys) else {}

    def find(self, value: str) -> int:
        """The row of one id, or -1."""
        row = self.exact.get(value.strip())
        return self._loose.get(loose(value), -1) if row is None else row

    def locate(self, values: Sequence[str]) -> tuple[Rows, list[int]]:
        """The row of each id or -1, and the positions of the values that were matched in another spelling."""
        if values == self.keys:
            return np.arange(len(values)), []
        rows = np.fromiter(map(self.exact.get, values, repeat(-1)), np.intp, len(values))
        missed = np.flatnonzero(rows < 0).tolist()
        rows[missed] = found = [self.find(values[n]) for n in missed]
        return rows, [
            n for n, row in zip(missed, found, strict=True) if row >= 0 and values[n].strip() != self.keys[row]
        ]
