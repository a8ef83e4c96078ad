"""Naive Bayes evidence for `stack`, summed so that one telling word can outweigh a long text of ordinary ones."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ._stack_solvers import Floats, Targets

_FOLDS = 10
_SMOOTHING = 3.0  # in texts


@dataclass(frozen=True)
class Evidence:
    """For each feature and class, the log of how much likelier the feature is there than in the average class."""

    ratios: Floats

    @classmethod
    def of(cls, counts: Floats) -> "Evidence":
        """From the number of texts of each class (columns) that hold each feature (rows)."""
        totals = counts.sum(axis=0) + 1
        even = counts * (totals.sum() / totals)
        return cls(np.log((even + _SMOOTHING) / (even.mean(axis=1, keepdims=True) + _SMOOTHING)))

    def __call__(self, marks: sparse.csr_matrix) -> Floats:
        """Three scores per text and class: all of the evidence, the strongest for, and the strongest against."""
        lengths = np.diff(marks.indptr).astype(np.float32)[:, None] + 1
        favour = np.maximum(self.ratios, 0)
        scores = [
            marks @ self.ratios / np.sqrt(lengths),
            np.cbrt(marks @ (favour * favour * favour)),
            -np.sqrt(marks @ np.square(self.ratios - favour)),
        ]
        return np.dstack(scores)


def fit_evidence(marks: sparse.csr_matrix, targets: Targets) -> tuple[Evidence, Floats]:
    """The evidence of all items, and each item's scores from the other folds.

    Leaving out single items would be cheaper, but lowers only their own class's counts, which gives their label away.
    """
    classes = targets.marks
    counts = marks.T @ classes
    scores = np.zeros((*classes.shape, 3), np.float32)
    for held in targets.held(_FOLDS):
        rows = marks[held]
        scores[held] = Evidence.of(counts - rows.T @ classes[held])(rows)
    return Evidence.of(counts), scores
