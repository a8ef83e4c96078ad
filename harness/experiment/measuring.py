"""Scoring labels that are in memory: a fold's, or a system's own validation items."""

from collections.abc import Sequence

import numpy as np

from harness.problems import HarnessError
from harness.scoring.metrics import Metric
from harness.scoring.scorer import Scorer


def classes_of(metric: Metric, *labels: Sequence[object]) -> list[str]:
    """The labels that occur, and those that the metric names."""
    table = metric.table or {}
    named = [*(metric.labels or ()), *table, *(label for row in table.values() for label in row)]
    return sorted({*named, *(str(label) for own in labels for label in own)})


def score_labels(metric: Metric, gold: Sequence[object], predicted: Sequence[object]) -> float | None:
    """The metric, or None where it averages over no class of this gold."""
    if len(gold) != len(predicted):
        raise HarnessError(f"There are {len(gold):,} gold labels but {len(predicted):,} predictions to score.")
    codes = {label: code for code, label in enumerate(classes_of(metric, gold, predicted))}
    true, guessed = (np.array([codes[str(label)] for label in labels], np.int32) for labels in (gold, predicted))
    return Scorer(metric, list(codes)).score_codes(true, guessed)
