"""Nayel and Shashirekha's network for INLI 2018."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import harness

if TYPE_CHECKING:
    import pandas as pd


@harness.system("ann")
@dataclass
class Ann:
    """TF-IDF words into a feed-forward network with one hidden layer."""

    hidden: int = 70
    activation: Literal["logistic", "identity", "tanh", "relu"] = "logistic"
    epochs: int = 200
    batch: int = 200
    rate: float = 0.001
    alpha: float = 0.0001
    vocabulary: int | None = None

    def __post_init__(self) -> None:
        for name in ("hidden", "epochs", "batch", "rate", "vocabulary"):
            if (value := getattr(self, name)) is not None and value <= 0:
                raise harness.HarnessError(f"ann: {name} must be above 0, not {value}.")
        if self.alpha < 0:
            raise harness.HarnessError(f"ann: alpha must be 0 or more, not {self.alpha}.")

    def train(self, items: pd.DataFrame, context: harness.Context) -> None:
        from ._network import Network
        from ._words import Counting, Vectoriser

        self.vectoriser = Vectoriser(Counting(), self.vocabulary)
        features = self.vectoriser.fit_transform(items["text"].tolist(), context)
        codes, labels = items["label"].factorize(sort=True)
        self.labels = list(labels)
        self.network = Network(features.shape[1], self.hidden, len(labels), self.activation, context.seed)
        self.network.fit(
            features, codes, epochs=self.epochs, batch=self.batch, rate=self.rate, alpha=self.alpha,
            progress=context.progress,
        )  # fmt: skip

    def predict(self, items: pd.DataFrame) -> Any:
        return self.predict_proba(items).idxmax(axis=1)

    def predict_proba(self, items: pd.DataFrame) -> pd.DataFrame:
        import pandas as pd

        features = self.vectoriser.transform(items["text"].tolist())
        return pd.DataFrame(self.network.probabilities(features), columns=self.labels)
