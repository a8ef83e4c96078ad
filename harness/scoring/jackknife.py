"""How far a run's score moves when one unit is left out. A unit is a group, or an item where there are no groups."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from harness.scoring.metrics import Codes, Floats
from harness.scoring.scorer import Indices, Scorer, cells, confusion_matrix


@dataclass(frozen=True, eq=False)
class Jackknife:
    """One run's units by kind. A group is its own kind; all the items in one confusion cell are of one kind."""

    scorer: Scorer
    grouped: bool
    gold: Indices  # of the items in one unit of each kind, sorted by kind
    predicted: Indices
    kind: Indices
    copies: Indices  # per kind, the number of units
    total: Floats  # the whole run's tally
    score: float  # NaN where undefined
    shift: Floats  # per kind, the score without one such unit, less the score
    essential: NDArray[np.bool_]  # whether the unit holds all of a class, so that leaving it out changes the metric

    @property
    def units(self) -> int:
        """How many independent units there are."""
        return int(self.copies.sum())

    @property
    def bias(self) -> float:
        """The jackknife's estimate of the score's bias."""
        return (self.units - 1) * self._mean_shift

    @property
    def influence(self) -> Floats:
        """Per kind. Summed over units, its square is the score's variance, and its product two runs' covariance."""
        return (self.shift * ~self.essential - self._mean_shift) * float(np.sqrt(1 - 1 / self.units))

    @property
    def _mean_shift(self) -> float:
        return float((self.shift * ~self.essential) @ self.copies) / self.units

    def influence_by_unit(self, gold: Codes, predicted: Codes) -> Floats:
        """The influence of each group, or of each of these items."""
        if self.grouped:
            return self.influence
        by_cell = np.zeros((self.scorer.classes, self.scorer.classes + 1))
        by_cell[self.gold, self.predicted] = self.influence
        return by_cell[gold, predicted]


def jackknife(scorer: Scorer, gold: Codes, predicted: Codes, groups: Indices | None = None) -> Jackknife:
    """Leave out each unit in turn. Groups are numbered from 0 without gaps."""
    confusion = confusion_matrix(gold, predicted, scorer.classes)
    total = scorer.total(confusion)
    score = float(scorer.score(total))
    if groups is None:
        truth, guess, copies = cells(confusion)
        kind: Indices = np.arange(len(copies))
    else:
        order = np.argsort(groups, kind="stable")
        truth, guess, kind = gold[order], predicted[order], groups[order]
        copies = np.ones(kind[-1] + 1, dtype=np.intp)

    shifts, holds_class = [], []
    for units in scorer.tallies(truth, guess, kind):
        rest, support = total[:, None] - units, units[: scorer.classes]
        shifts.append(np.nan_to_num(scorer.score(rest) - score))
        holds_class.append(((support > 0) & (rest[: scorer.classes] == 0)).any(axis=0))
    shift, essential = np.concatenate(shifts), np.concatenate(holds_class) & scorer.formula.averages
    return Jackknife(scorer, groups is not None, truth, guess, kind, copies, total, score, shift, essential)
