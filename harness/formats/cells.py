"""A column of strings that stays a set of spans in its file's bytes for as long as it can.

A million Python strings, and a dict to join them by, cost several times more than all the rest of scoring. So
comparing, grouping and joining work on the bytes, eight at a time, and strings are made only when someone reads them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import overload

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]
Words = NDArray[np.uint64]

_LONG = 64  # bytes; longer cells are few or slow to read anyway, and are compared one by one
PADDING = bytes(_LONG + 8)
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)
_SLOT = np.uint64(48)
_MIX = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Spans:
    """Where the cells are in some UTF-8, which ends in `PADDING`."""

    data: bytes
    starts: Rows
    sizes: Rows

    def bytes_of(self, rows: Rows | slice) -> list[bytes]:
        data, starts = self.data, self.starts[rows]
        return [data[a:b] for a, b in zip(starts.tolist(), (starts + self.sizes[rows]).tolist(), strict=True)]


class Cells(Sequence[str]):
    """An unchanging column, made from strings or from spans. Each form is derived from the other when it is needed."""

    def __init__(self, content: Spans | list[str]) -> None:
        self._strings = content if isinstance(content, list) else None
        self._given = content if isinstance(content, Spans) else None
        self._size = len(content.starts) if isinstance(content, Spans) else len(content)

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[str]:
        return iter(self.strings)

    @overload
    def __getitem__(self, at: int) -> str: ...
    @overload
    def __getitem__(self, at: slice | Rows) -> "Cells": ...
    def __getitem__(self, at: int | slice | Rows) -> "str | Cells":
        spans, strings = self._given, self._strings
        if isinstance(at, slice | np.ndarray):
            if spans is not None:
                return Cells(Spans(spans.data, spans.starts[at], spans.sizes[at]))
            return Cells(
                self.strings[at] if isinstance(at, slice) else list(map(self.strings.__getitem__, at.tolist()))
            )
        if strings is not None or spans is None:
            return self.strings[at]
        start = int(spans.starts[at])
        return spans.data[start : start + int(spans.sizes[at])].decode(errors="replace")

    @property
    def strings(self) -> list[str]:
        if self._strings is None:
            self._strings = [cell.decode(errors="replace") for cell in self._spans.bytes_of(slice(None))]
        return self._strings

    @property
    def sizes(self) -> Rows:
        """Each cell's length in bytes."""
        return self._spans.sizes

    def blank(self) -> list[int]:
        """The rows that hold only white space."""
        return [row for row in self._edged(both=True) if not self[row].strip()]

    def stripped(self) -> "Cells":
        """Without white space around any cell."""
        rows = np.array(self._edged(both=False), np.intp)
        if all(cell == cell.strip() for cell in self[rows].distinct()[0]):
            return self
        return Cells(list(map(str.strip, self.strings)))

    def starting(self, prefix: str) -> list[int]:
        """The rows that start with a prefix."""
        rows = np.flatnonzero(self._byte(self._spans.starts) == prefix.encode()[0]).tolist()
        return [row for row in rows if self[row].startswith(prefix)]

    def holding(self, value: str) -> list[int]:
        """The rows that hold a value."""
        return [row for row in np.flatnonzero(self.hashes == Cells([value]).hashes).tolist() if self[row] == value]

    def distinct(self) -> tuple[list[str], Rows]:
        """The different values, and each cell's position among them."""
        ordered = np.sort(self.hashes)
        hashes = ordered[np.append(True, ordered[1:] != ordered[:-1])[: len(self)]]
        if len(set((hashes[:1000] >> _SLOT).tolist())) == len(hashes):  # a table by their top bits beats a search
            table = np.zeros(1 << (64 - int(_SLOT)), np.intp)
            table[hashes >> _SLOT] = np.arange(len(hashes))
            codes = table.take((self.hashes >> _SLOT).view(np.int64))
        else:
            codes = np.searchsorted(hashes, self.hashes)
        examples = np.empty(len(hashes), np.intp)
        examples[codes] = np.arange(len(self))
        if len(self.unequal(self, examples[codes])):  # two values with one hash
            numbers = {value: number for number, value in enumerate(dict.fromkeys(self))}
            return list(numbers), np.fromiter(map(numbers.__getitem__, self), np.intp)
        return self[examples].strings, codes

    def unequal(self, other: "Cells", rows: Rows) -> Rows:
        """The positions at which a cell is not the cell of `other` that `rows` pairs it with."""
        differs = self.sizes != other.sizes[rows]
        for own, theirs in zip(self._words, other._words, strict=False):
            differs |= own != theirs[rows]
        long = np.flatnonzero((self.sizes > _LONG) & ~differs)
        differs[long] = list(map(bytes.__ne__, self._spans.bytes_of(long), other._spans.bytes_of(rows[long])))
        return np.flatnonzero(differs)

    @cached_property
    def hashes(self) -> Words:
        """A number per cell that equal cells share, in any column. Different cells very rarely do."""
        hashes = self.sizes.astype(np.uint64)
        hashes *= _MIX
        for number, word in enumerate(self._words):
            mixed = word * _MIX  # an empty word adds nothing, so the column's longest cell is no matter
            mixed ^= mixed >> np.uint64(29)
            mixed *= np.uint64(pow(int(_MIX), number + 2, 2**64))
            hashes += mixed
        long = np.flatnonzero(self.sizes > _LONG)
        hashes[long] = np.array(list(map(hash, self._spans.bytes_of(long))), np.int64).view(np.uint64)
        return hashes

    @cached_property
    def _spans(self) -> Spans:
        if self._given is not None:
            return self._given
        joined = "".join(self.strings)
        cells = self.strings if joined.isascii() else [cell.encode(errors="surrogatepass") for cell in self.strings]
        sizes = np.fromiter(map(len, cells), np.intp, len(self))
        return Spans(joined.encode(errors="surrogatepass") + PADDING, np.cumsum(sizes) - sizes, sizes)

    @cached_property
    def _words(self) -> list[Words]:
        """The first, second and further eight bytes of each cell as numbers, with zeros past its end."""
        spans = self._spans
        everywhere = np.ndarray(len(spans.data) - 7, "<u8", spans.data, strides=(1,))
        shortest, longest = spans.sizes.min(initial=_LONG), spans.sizes.max(initial=0, where=spans.sizes <= _LONG)
        words = []
        for skip in range(0, int(longest), 8):
            words.append(everywhere[skip:][spans.starts])
            if shortest < skip + 8:
                words[-1] &= _MASKS.take(np.arange(-skip, 9), mode="clip").take(spans.sizes, mode="clip")
        return words

    def _byte(self, places: Rows) -> NDArray[np.uint8]:
        return np.frombuffer(self._spans.data, np.uint8).take(places)

    def _edged(self, *, both: bool) -> list[int]:
        """The rows that are empty, or may have white space at one end or at both."""
        spans = self._spans
        doubtful = _may_be_space(self._byte(spans.starts))
        if not both or doubtful.any():
            last = _may_be_space(self._byte(spans.starts + spans.sizes - 1))
            doubtful = doubtful & last if both else doubtful | last
        rows: list[int] = np.flatnonzero(doubtful | (spans.sizes == 0)).tolist()
        return rows


def as_cells(values: Sequence[str]) -> Cells:
    """Any strings as a column."""
    return values if isinstance(values, Cells) else Cells(values if isinstance(values, list) else list(values))


def _may_be_space(octets: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """ASCII's white space, and any byte of a wider character: as signed numbers, these are 32 or less."""
    return octets.view(np.int8) <= 32
