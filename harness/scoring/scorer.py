"""From class codes to tallies, and from tallies to a score.

A tally is a vector of counts that adds up over items: per class the support, then the correct, then the predicted,
and for `credit` the errors of each cost. So a slice, a resample or a swap is a sum of tallies.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.scoring.metrics import METRICS, Codes, Counts, Floats, Metric

Indices = NDArray[np.signedinteger[Any]]

_BLOCK = 2**19  # counts in memory at once


def confusion_matrix(gold: Codes, predicted: Codes, classes: int) -> NDArray[np.int64]:
    """Counts with gold in rows. The last column is for no class, so that the code -1 indexes it."""
    cells = np.bincount(gold * (classes + 1) + (predicted + 1), minlength=classes * (classes + 1))
    return np.roll(cells.reshape(classes, classes + 1), -1, axis=1)


def class_counts(confusion: NDArray[np.int64]) -> Counts:
    """The per-class counts of a confusion matrix."""
    cells = confusion.astype(float)
    return Counts(correct=cells.diagonal(), predicted=cells.sum(axis=0)[:-1], support=cells.sum(axis=1))


def defined(score: Floats) -> float | None:
    """A single score as results hold it: None where it is undefined."""
    return None if np.isnan(score) else float(score)


class Scorer:
    """A metric bound to a list of classes."""

    def __init__(self, metric: Metric, classes: Sequence[str]) -> None:
        metric.check(classes)
        self.metric = metric
        self.formula = METRICS[metric.name]
        self.classes = len(classes)
        self._averaged = np.isin(classes, metric.labels) if metric.labels else slice(None)
        self._costs: Floats = np.zeros(0)
        if metric.table:
            position = {label: code for code, label in enumerate(classes)}
            earned = np.eye(self.classes, self.classes + 1)
            for gold, row in metric.table.items():
                earned[position[gold], [position[label] for label in row]] = list(row.values())
            self._possible = earned.diagonal()
            self._costs, kinds = np.unique(self._possible[:, None] - earned, return_inverse=True)
            self._cost_of = kinds.reshape(earned.shape)
        self.width = 3 * self.classes + len(self._costs)

    def errors(self, gold: Indices, predicted: Indices) -> tuple[Indices, Indices]:
        """What a run's mistakes count towards, as (row of a tally, item). `from_errors` completes such a tally."""
        wrong = np.flatnonzero(gold != predicted)
        named = wrong[predicted[wrong] >= 0]
        rows, items = [self.classes + gold[wrong], 2 * self.classes + predicted[named]], [wrong, named]
        if self.metric.table:
            rows.append(3 * self.classes + self._cost_of[gold[wrong], predicted[wrong]])
            items.append(wrong)
        return np.concatenate(rows), np.concatenate(items)

    def from_errors(self, tally: Floats) -> Floats:
        """Turn counts of support, misses and false alarms into support, correct and predicted, in place."""
        support, missed, alarms = (tally[k * self.classes : (k + 1) * self.classes] for k in range(3))
        np.subtract(support, missed, out=missed)
        alarms += missed
        return tally

    def tally(
        self, gold: Indices, predicted: Indices, part: Indices, parts: int, copies: Indices | None = None
    ) -> Floats:
        """A column for each part, summed over the items in that part, each of which may stand for several copies."""
        rows, items = self.errors(gold, predicted)
        rows, items = np.concatenate([gold, rows]).astype(np.intp), np.concatenate([np.arange(len(gold)), items])
        sums = np.bincount(rows * parts + part[items], None if copies is None else copies[items], self.width * parts)
        return self.from_errors(sums.reshape(self.width, parts).astype(float))

    def tallies(self, gold: Indices, predicted: Indices, part: Indices) -> Iterator[Floats]:
        """The same columns, a block at a time, for any number of parts. The items come sorted by part."""
        parts, step = int(part[-1]) + 1, max(1, _BLOCK // self.width)
        for first in range(0, parts, step):
            own = slice(*np.searchsorted(part, [first, first + step]))
            yield self.tally(gold[own], predicted[own], part[own] - first, min(step, parts - first))

    def total(self, confusion: NDArray[np.int64]) -> Floats:
        """The tally of a whole confusion matrix."""
        gold, predicted, copies = cells(confusion)
        return self.tally(gold, predicted, np.zeros_like(gold), 1, copies)[:, 0]

    def score(self, tally: Floats) -> Floats:
        """The metric of a tally, or of many along further axes."""
        return self.score_parts(tally[: self.classes], tally[self.classes :])

    def score_parts(self, support: Floats, rest: Floats) -> Floats:
        """The same, with the support apart, for tallies that share it."""
        k, averaged, credit = self.classes, self._averaged, None
        if self.metric.table:
            possible = np.tensordot(self._possible, support, 1)
            credit = 1 - np.tensordot(self._costs, rest[2 * k :], 1) / np.where(possible > 0, possible, np.nan)
        return self.formula.compute(Counts(rest[:k][averaged], rest[k : 2 * k][averaged], support[averaged], credit))

    def score_codes(self, gold: Codes, predicted: Codes) -> float | None:
        """The metric of one run."""
        return defined(self.score(self.total(confusion_matrix(gold, predicted, self.classes))))


def cells(confusion: NDArray[np.int64]) -> tuple[Indices, Indices, Indices]:
    """The gold code, predicted code and count of each cell that is not empty."""
    gold, column = np.nonzero(confusion)
    return gold, np.where(column == len(confusion), -1, column), confusion[gold, column]
