"""The floor for accuracy."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import harness

if TYPE_CHECKING:
    import pandas as pd


@harness.system("majority")
@dataclass
class Majority:
    """Always the most frequent training label."""

    def train(self, items: pd.DataFrame, context: harness.Context) -> None:
        self.shares = items["label"].value_counts(normalize=True).sort_index()

    def predict(self, items: pd.DataFrame) -> list[str]:
        return [str(self.shares.idxmax())] * len(items)

    def predict_proba(self, items: pd.DataFrame) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame([self.shares.to_numpy()] * len(items), columns=self.shares.index)
