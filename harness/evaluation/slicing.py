"""Scores by slice, and which slices may be published."""

from dataclasses import dataclass

import numpy as np

from harness.evaluation.results import Slices, SliceScore
from harness.scoring.metrics import Codes
from harness.scoring.scorer import Indices, Scorer, defined
from harness.task.labels import as_number

FEWEST_ITEMS = 20
FEWEST_GROUPS = 5


@dataclass(frozen=True, eq=False)
class Slicing:
    """The items of a slice column's values, worked out once for all runs."""

    column: str
    values: list[str]
    sizes: list[int]
    withheld: int
    items: Indices  # sorted by value
    part: Indices  # the value of each of those

    def scores(self, scorer: Scorer, gold: Codes, predicted: Codes) -> Slices:
        """One run's score for each value."""
        blocks = scorer.tallies(gold[self.items], predicted[self.items], self.part) if self.values else ()
        scores = [defined(score) for block in blocks for score in scorer.score(block)]
        return Slices(self.column, tuple(map(SliceScore, self.values, self.sizes, scores)), self.withheld)


def every_slice(column: str, cells: list[str]) -> Slicing:
    """All of a column's values, for those who hold the gold."""
    values, part = _coded(cells)
    return _keeping(column, values, part, np.arange(len(values)))


def public_slices(column: str, cells: list[str], groups: Codes | None, private_gold: Codes | None) -> Slicing:
    """The values whose score says nothing of single items or people.

    A slice of one class is left out too: the score of a run that always says that class would spell its gold.
    """
    values, part = _coded(cells)
    safe = np.bincount(part) >= FEWEST_ITEMS
    if groups is not None:
        safe &= _variety(part, groups) >= FEWEST_GROUPS
    if private_gold is not None:
        safe &= _variety(part, private_gold) > 1
    return _keeping(column, values, part, np.flatnonzero(safe))


def _coded(cells: list[str]) -> tuple[list[str], Indices]:
    """The distinct values, numbers first and by size, and each item's position among them."""
    values = sorted(set(cells), key=lambda value: ((number := as_number(value)) is None, number or 0, value))
    position = {value: code for code, value in enumerate(values)}
    return values, np.fromiter(map(position.__getitem__, cells), np.int64, len(cells))


def _variety(part: Indices, codes: Codes) -> Indices:
    """How many different codes each part has."""
    base = int(codes.max()) + 1
    return np.bincount(np.unique(part * base + codes) // base)


def _keeping(column: str, values: list[str], part: Indices, kept: Indices) -> Slicing:
    items = np.argsort(part, kind="stable")
    items = items[np.isin(part[items], kept)]
    names, sizes = [values[code] for code in kept], np.bincount(part)[kept].tolist()
    return Slicing(column, names, sizes, len(values) - len(kept), items, np.searchsorted(kept, part[items]))
