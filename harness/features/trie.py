"""Counting the n-grams of integer sequences without a Python loop over them.

An n-gram is its prefix's number and one more symbol. Each length is one sort of those pairs, with the position packed
into the low bits, so that equal n-grams lie together in document order. A rare n-gram has only rare extensions, so its
positions drop out of every later sort.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Integers = NDArray[np.integer[Any]]

# Given a length's index, its distinct keys and their document frequencies: which to keep, and all of the length's keys.
_Choice = Callable[[int, Integers, Integers], tuple[NDArray[np.bool_], Integers]]

_KEY_BITS = 63


@dataclass(frozen=True)
class Sequences:
    """Documents end to end. No n-gram holds the symbol 0, and each document ends with one."""

    symbols: Integers
    lengths: Integers


@dataclass(frozen=True)
class Trie:
    """Known n-grams, numbered by length and then in order. A key is `prefix's place in its length * base + symbol`."""

    base: int
    keys: tuple[Integers, ...]

    def count(self, sequences: Sequences) -> sparse.csr_array:
        """How often each known n-gram (rows) occurs in each document (columns)."""

        def known(level: int, keys: Integers, _: Integers) -> tuple[NDArray[np.bool_], Integers]:
            ours = self.keys[level]
            return np.append(ours, -1)[np.searchsorted(ours, keys)] == keys, ours

        return _walk(sequences, self.base, len(self.keys), known)[1]

    def order(self) -> Integers:
        """The n-grams' numbers in dictionary order, where a prefix comes before its extensions."""
        parents = [keys // self.base for keys in self.keys]
        sizes = [np.ones(len(keys), np.int64) for keys in self.keys]
        for level in range(len(sizes) - 1, 0, -1):
            np.add.at(sizes[level - 1], parents[level], sizes[level])
        places = [np.array([-1])]
        for parent, size in zip(parents, sizes, strict=True):
            before = np.cumsum(size) - size
            places.append(places[-1][parent] + 1 + before - before[np.searchsorted(parent, parent)])
        place = np.concatenate(places)[1:]
        order = np.empty_like(place)
        order[place] = np.arange(len(place))
        return order

    def spellings(self) -> list[Integers]:
        """For each length, the symbols of its n-grams, a row each."""
        tables: list[Integers] = [np.empty((1, 0), np.int32)]
        for keys in self.keys:
            tables.append(np.column_stack([tables[-1][keys // self.base], (keys % self.base).astype(np.int32)]))
        return tables[1:]


def grow(sequences: Sequences, base: int, longest: int, min_documents: float) -> tuple[Trie, sparse.csr_array]:
    """The n-grams found in enough documents, and their counts as `Trie.count` gives them. Symbols are below `base`."""

    def common(_: int, keys: Integers, documents: Integers) -> tuple[NDArray[np.bool_], Integers]:
        keep = (documents >= min_documents) & (keys % base != 0)
        return keep, keys[keep]

    levels, counts = _walk(sequences, base, longest, common)
    return Trie(base, levels), counts


def _walk(
    sequences: Sequences, base: int, longest: int, choose: _Choice
) -> tuple[tuple[Integers, ...], sparse.csr_array]:
    symbols, width = sequences.symbols, len(sequences.lengths)
    owner = np.repeat(np.arange(width, dtype=np.min_scalar_type(width)), sequences.lengths)
    positions: Integers = np.flatnonzero(symbols)
    keys: Integers = np.zeros(len(positions), np.int64)
    levels, blocks = [], []
    for level in range(longest):
        keys += symbols[level:].take(positions)
        keys, positions = _sorted(keys, positions, len(symbols))
        documents = owner.take(positions)

        # A run is one n-gram's positions; a cell is its positions in one document.
        changes = _changes(keys)
        runs = np.flatnonzero(changes)
        changes[1:-1] |= documents[1:] != documents[:-1]
        cells = np.flatnonzero(changes)
        spread = np.diff(np.searchsorted(cells, runs))
        distinct = keys[runs[:-1]]
        del keys, changes

        keep, known = choose(level, distinct, spread)
        rows = np.searchsorted(known, distinct[keep])
        kept_cells = np.repeat(keep, spread)
        sizes = np.zeros(len(known), np.int64)
        sizes[rows] = spread[keep]
        levels.append(known)
        blocks.append((sizes, documents.take(cells[:-1][kept_cells]), _narrow(np.diff(cells)[kept_cells])))
        del cells, documents, kept_cells

        occurrences = np.diff(runs)
        positions = positions[np.repeat(keep, occurrences)]
        keys = np.repeat(rows * base, occurrences[keep])
    del keys, positions

    every_size, columns, counts = zip(*blocks, strict=True)
    ends = np.cumsum(np.concatenate([[0], *every_size]))
    index = np.int32 if max(ends[-1], width) < 2**31 else np.int64
    parts = np.concatenate(counts), np.concatenate(columns, dtype=index, casting="unsafe"), ends.astype(index)
    return tuple(levels), sparse.csr_array(parts, shape=(len(ends) - 1, width))


def _sorted(keys: Integers, positions: Integers, size: int) -> tuple[Integers, Integers]:
    """Both arrays by key and then position, overwriting them. A packed sort is far faster than an indirect one."""
    shift = size.bit_length()
    if int(keys.max(initial=0)).bit_length() + shift > _KEY_BITS:
        order = np.lexsort((positions, keys))
        return keys[order], positions[order]
    keys <<= shift
    keys |= positions
    keys.sort()
    np.bitwise_and(keys, (1 << shift) - 1, out=positions)
    keys >>= shift
    return keys, positions


def _changes(values: Integers) -> NDArray[np.bool_]:
    """True where a run of equal values starts, and one past the end."""
    changes = np.ones(len(values) + 1, bool)
    np.not_equal(values[1:], values[:-1], out=changes[1:-1])
    return changes


def _narrow(counts: Integers) -> Integers:
    return counts.astype(np.min_scalar_type(counts.max(initial=0)))
