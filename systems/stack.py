"""The strongest bundled system: a model for each of several views of the text, and one more that weighs them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import harness

if TYPE_CHECKING:
    import pandas as pd


@harness.system("stack", outside_data=lambda stack: stack.encoder is not None)
@dataclass
class Stack:
    """Ridge models of characters, words, word pairs and form, stacked into calibrated probabilities."""

    encoder: str | None = None  # a Hugging Face name or folder, frozen, as one more view
    pool: bool = False  # also read the other texts of an item's group
    ridge: float = 0.25
    solver: Literal["auto", "exact", "stochastic"] = "auto"
    device: str = "auto"

    def __post_init__(self) -> None:
        if not self.ridge >= 0.01:
            raise harness.HarnessError(f"stack: ridge must be 0.01 or more, not {self.ridge}.")

    def train(self, items: pd.DataFrame, context: harness.Context) -> None:
        from ._stack_model import StackModel

        if items["label"].nunique() < 2:
            raise harness.HarnessError("stack: the training items all have one label. It needs two or more.")
        self.model = StackModel(self, items, context)

    def predict(self, items: pd.DataFrame) -> list[str]:
        """The labels expected to serve the task's metric best, which for a rare class need not be the likeliest."""
        return self.model.decide(self.predict_proba(items).to_numpy())

    def predict_proba(self, items: pd.DataFrame) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(self.model.probabilities(items), columns=self.model.labels)

    def top_features(self) -> dict[str, list[str]]:
        return self.model.heaviest_words()
