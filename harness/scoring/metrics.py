"""The metrics, each a function of per-class counts, so that one call scores a run or ten thousand resamples of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import isfinite
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.problems import HarnessError, listed, quoted, suggestion

Codes = NDArray[np.int32]  # one class number per item; -1 is "no class"
Floats = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class Counts:
    """All that a metric needs. Classes are on the first axis; further axes, such as resamples, broadcast."""

    correct: Floats
    predicted: Floats
    support: Floats
    credit: Floats | None = None  # earned over possible, for the metric of that name


@dataclass(frozen=True)
class Formula:
    """How a metric is computed and named. An undefined score is NaN here, and None in results."""

    title: str
    compute: Callable[[Counts], Floats]
    averages: bool = True  # over classes, so that `labels` may restrict it
    lowest: float = 0.0


@dataclass(frozen=True)
class Metric:
    """A metric as a task asks for it."""

    name: str
    labels: tuple[str, ...] | None = None
    title: str | None = None
    table: dict[str, dict[str, float]] | None = None

    def __post_init__(self) -> None:
        if self.name not in METRICS:
            hint = suggestion(self.name, METRICS) or f" The metrics are {listed(METRICS, len(METRICS))}."
            raise HarnessError(f"unknown metric {quoted(self.name)}.{hint}")
        if self.labels is not None and not METRICS[self.name].averages:
            raise HarnessError(f"{self.name} is no average over classes, so it takes no `labels`. Remove that key.")
        if self.labels is not None and not self.labels:
            raise HarnessError(
                f"the `labels` of {self.name} are empty. Name the classes to average, or remove the key."
            )
        if self.name == "credit" and not self.table:
            raise HarnessError('credit needs a table: { name = "credit", table = { GOLD = { PREDICTED = 0.25 } } }.')
        if self.name != "credit" and self.table is not None:
            raise HarnessError(f"{self.name} takes no `table`; only credit does. Remove that key.")
        if not all(isfinite(value) for row in (self.table or {}).values() for value in row.values()):
            raise HarnessError("the table of credit holds nan or inf. Give finite numbers.")

    @property
    def heading(self) -> str:
        """Its name for people: the task's title for it, else `Macro-F1` or `Macro-F1 (FAVOR, AGAINST)`."""
        title = METRICS[self.name].title
        return self.title or (f"{title} ({', '.join(self.labels)})" if self.labels else title)

    def check(self, classes: Sequence[str]) -> None:
        """Refuse a metric that names a label outside these classes."""
        table = self.table or {}
        for label in [*(self.labels or ()), *table, *(label for row in table.values() for label in row)]:
            if label not in classes:
                hint = suggestion(label, classes) or f" The labels are {listed(classes)}."
                raise HarnessError(f"the metric {self.name} names {quoted(label)}, which is not a label.{hint}")


def share(part: Floats, whole: Floats) -> Floats:
    """A class's ratio of counts, with 0/0 as 0."""
    return part / np.maximum(whole, 1e-30)


def precision(counts: Counts) -> Floats:
    """Each class's precision."""
    return share(counts.correct, counts.predicted)


def recall(counts: Counts) -> Floats:
    """Each class's recall."""
    return share(counts.correct, counts.support)


def f1(counts: Counts) -> Floats:
    """Each class's F1."""
    return share(2 * counts.correct, counts.predicted + counts.support)


def _total(values: Floats) -> Floats:
    total: Floats = values.sum(axis=0)
    return total


def _over(part: Floats, whole: Floats) -> Floats:
    """A ratio that is undefined where there is nothing to score."""
    return part / np.where(whole > 0, whole, np.nan)


def _macro(values: Floats, counts: Counts) -> Floats:
    """The mean over the classes in the gold. Any other class has nothing correct, so it adds 0."""
    return _over(_total(values), _total((counts.support > 0).astype(values.dtype)))


def _accuracy(counts: Counts) -> Floats:
    return _over(_total(counts.correct), _total(counts.support))


def _weighted_f1(counts: Counts) -> Floats:
    return _over(_total(f1(counts) * counts.support), _total(counts.support))


def _micro_f1(counts: Counts) -> Floats:
    return _over(2 * _total(counts.correct), _total(counts.predicted * (counts.support > 0) + counts.support))


def _f1_of_macro_pr(counts: Counts) -> Floats:
    p, r = _macro(precision(counts), counts), _macro(recall(counts), counts)
    return share(2 * p * r, p + r)


def _mcc(counts: Counts) -> Floats:
    items = _total(counts.support)
    no_class = items - _total(counts.predicted)
    covariance = _total(counts.correct) * items - _total(counts.predicted * counts.support)
    spread = (items**2 - _total(counts.predicted**2) - no_class**2) * (items**2 - _total(counts.support**2))
    return np.where(spread > 0, share(covariance, np.sqrt(np.abs(spread))), np.where(items > 0, 0, np.nan))


def _kappa(counts: Counts) -> Floats:
    items, chance = _total(counts.support), _total(counts.predicted * counts.support)
    # Chance agreement is total only where a perfect run meets gold of one class. That run scores 1, like any other.
    defined = _over(_total(counts.correct) * items - chance, items**2 - chance)
    return np.where((items > 0) & (chance == items**2), 1, defined)


def _credit(counts: Counts) -> Floats:
    assert counts.credit is not None
    return counts.credit


METRICS = {
    "accuracy": Formula("Accuracy", _accuracy, averages=False),
    "macro_f1": Formula("Macro-F1", lambda counts: _macro(f1(counts), counts)),
    "macro_precision": Formula("Macro precision", lambda counts: _macro(precision(counts), counts)),
    "macro_recall": Formula("Macro recall", lambda counts: _macro(recall(counts), counts)),
    "weighted_f1": Formula("Weighted F1", _weighted_f1),
    "micro_f1": Formula("Micro-F1", _micro_f1),
    "f1_of_macro_pr": Formula("F1 of macro P and R", _f1_of_macro_pr),
    "mcc": Formula("MCC", _mcc, averages=False, lowest=-1.0),
    "kappa": Formula("Cohen's kappa", _kappa, averages=False, lowest=-1.0),
    "credit": Formula("Credit", _credit, averages=False, lowest=-np.inf),
}
