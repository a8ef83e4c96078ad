"""What a linear model has learnt, in words."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def heaviest_features(
    weights: ArrayLike,
    names: Sequence[str] | NDArray[Any],
    labels: Iterable[str],
    *,
    count: int = 20,
    fragments: bool = False,
) -> dict[str, list[str]]:
    """For each label, the features that speak most for it, heaviest first: what a `top_features` hook returns.

    `weights` has a row per label, or for two labels one row that favours the second, as scikit-learn's `coef_` does.
    With `fragments`, for character n-grams, pieces of one word ("Japa", "Japan") take one place, as the longest.
    """
    rows, classes = np.atleast_2d(np.asarray(weights, dtype=float)), [str(label) for label in labels]
    if len(rows) == 1 and len(classes) == 2:
        rows = np.vstack([-rows, rows])
    if rows.shape != (len(classes), len(names)):
        raise ValueError(f"weights has shape {rows.shape}, for {len(classes)} labels and {len(names)} names.")
    heaviest = {}
    for label, row in zip(classes, rows, strict=True):
        positive = np.flatnonzero(row > 0)
        ranked = (str(names[column]) for column in positive[np.argsort(-row[positive], kind="stable")])
        heaviest[label] = _first(ranked, count, fragments)
    return heaviest


def _first(ranked: Iterable[str], count: int, fragments: bool) -> list[str]:
    chosen: list[str] = []
    for name in ranked:
        if len(chosen) >= count:
            break
        kin = [place for place, other in enumerate(chosen) if fragments and _nested(name, other)]
        if not kin:
            chosen.append(name)
        elif all(len(name) > len(chosen[place]) for place in kin):
            chosen[kin[0]] = name
            chosen = [other for place, other in enumerate(chosen) if place not in kin[1:]]
    return chosen


def _nested(one: str, other: str) -> bool:
    """Whether one is a piece of the other. One or two characters are in too many words to count as a piece."""
    short, long = sorted((one.strip(), other.strip()), key=len)
    return len(short) > 2 and short in long
