"""The character CNN under a sentence LSTM, after Sicilia, Falkenstein and Tang."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import harness

from ._balance import item_weights
from ._holdout import held_out

if TYPE_CHECKING:
    import pandas as pd


@harness.system("char-cnn", requires=["torch"], extra="neural")
@dataclass
class CharCnn:
    """Convolutions over each sentence's characters, and a bidirectional LSTM over the sentences."""

    embedding: int = 32
    widths: tuple[int, ...] = (2, 4, 5)
    filters: int = 100
    hidden: int = 64
    dropout: float = 0.3
    excerpt: int | None = 8  # sentences of a text that one epoch trains on; predictions read them all
    batch: int = 64
    learning_rate: float = 0.006
    weight_decay: float = 0.15
    epochs: int = 60
    patience: int = 10
    holdout: float = 0.1
    balanced: bool | Literal["auto"] = "auto"  # as suits the metric
    device: str = "auto"

    single_threaded = True  # so several can train side by side

    def __post_init__(self) -> None:
        for name in ("embedding", "filters", "hidden", "excerpt", "batch", "learning_rate", "epochs", "patience"):
            if (value := getattr(self, name)) is not None and value <= 0:
                raise harness.HarnessError(f"char-cnn: {name} must be above 0, not {value}.")
        for name in ("dropout", "holdout", "learning_rate", "weight_decay"):
            if not 0 <= (value := getattr(self, name)) < 1:
                raise harness.HarnessError(f"char-cnn: {name} must be at least 0 and under 1, not {value}.")
        if min(self.widths, default=0) < 1:
            raise harness.HarnessError("char-cnn: widths must be one or more numbers above 0, as in widths=2+4+5.")

    def train(self, items: pd.DataFrame, context: harness.Context) -> None:
        import numpy as np

        from ._char_batches import Alphabet
        from ._char_training import Examples, fit

        held = held_out(items, self.holdout, context.seed)
        names, classes = np.unique(items["label"].to_numpy(dtype=object), return_inverse=True)
        weights = item_weights(items["label"], context, self.balanced).astype(np.float32)
        self.labels, self.alphabet = list(names), Alphabet.of(items["text"][~held])
        examples = Examples([self.alphabet.encode(text) for text in items["text"]], classes, weights)
        parts = examples[np.flatnonzero(~held)], examples[np.flatnonzero(held)]
        self.network, self.history = fit(self, self.alphabet, self.labels, *parts, context)

    def predict(self, items: pd.DataFrame) -> list[str]:
        return [self.labels[column] for column in self.predict_proba(items).to_numpy().argmax(axis=1)]

    def predict_proba(self, items: pd.DataFrame) -> pd.DataFrame:
        import pandas as pd

        from ._char_training import probabilities

        documents = [self.alphabet.encode(text) for text in items["text"]]
        return pd.DataFrame(probabilities(self.network, documents, self.device), columns=self.labels)
