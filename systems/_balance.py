"""Weighting the classes to suit the task's metric."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

import harness

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray

_BY_ITEM = ("accuracy", "micro_f1", "weighted_f1", "credit")


def item_weights(
    labels: pd.Series, context: harness.Context, balanced: bool | Literal["auto"] = "auto"
) -> NDArray[np.float64]:
    """Each item's weight in a loss, 1 on average. Balanced, each class weighs the same.

    With "auto" they are balanced unless the metric counts every item alike.
    """
    if not isinstance(balanced, bool):
        balanced = context.metric.name not in _BY_ITEM or context.metric.labels is not None
    sizes = labels.map(labels.value_counts()).to_numpy(dtype=float)
    return (len(labels) / labels.nunique() if balanced else sizes) / sizes
