"""Holding some training items out, for systems that stop early."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray

FEWEST = 20  # a score on fewer items is too noisy to stop by


def held_out(items: pd.DataFrame, share: float, seed: int) -> NDArray[np.bool_]:
    """Which items to hold out: whole groups, about that share of each class's. None, if they would be too few.

    A group counts towards its rarest class, and every class keeps items to train on.
    """
    sizes = items["label"].map(items["label"].value_counts()).to_numpy()
    groups = items.iloc[sizes.argsort(kind="stable")].drop_duplicates("group")
    generator = Random(seed)
    chosen: list[str] = []
    for _, own in groups.groupby("label")["group"]:
        chosen += generator.sample(sorted(own), min(round(share * len(own)), len(own) - 1))
    held = items["group"].isin(chosen).to_numpy()
    usable = held.sum() >= FEWEST and items["label"][~held].nunique() == items["label"].nunique()
    return held & bool(usable)
