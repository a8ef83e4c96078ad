"""The floor of guessing."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import harness

if TYPE_CHECKING:
    import pandas as pd


@harness.system("random")
@dataclass
class Random:
    """A seeded guess: any training label alike, or in proportion to its frequency."""

    strategy: Literal["uniform", "stratified"] = "uniform"

    def train(self, items: pd.DataFrame, context: harness.Context) -> None:
        self.labels = sorted(items["label"] if self.strategy == "stratified" else set(items["label"]))
        self.seed = context.seed

    def predict(self, items: pd.DataFrame) -> list[str]:
        from random import Random

        return Random(self.seed).choices(self.labels, k=len(items))
