"""Fine-tuning a pretrained encoder."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import harness

from ._balance import item_weights

if TYPE_CHECKING:
    import pandas as pd

# Both keep case and accents, which carry a writer's first language, and have six layers, which a laptop can train.
ENGLISH = "distilbert/distilroberta-base"
MULTILINGUAL = "distilbert/distilbert-base-multilingual-cased"


@harness.system("transformer", requires=["torch", "transformers"], extra="neural", outside_data=True)
@dataclass
class Transformer:
    """A Hugging Face encoder, fine-tuned. A long text is read in windows, and their states are averaged."""

    model: str | None = None  # a hub name or a folder; None: by the task's language
    epochs: int = 3
    window: int = 256  # tokens
    batch: int = 16  # windows
    learning_rate: float = 5e-5
    balanced: bool | Literal["auto"] = "auto"  # as suits the metric
    device: str = "auto"

    def __post_init__(self) -> None:
        for name in ("epochs", "batch", "learning_rate"):
            if not (value := getattr(self, name)) > 0:
                raise harness.HarnessError(f"transformer: {name} must be above 0, not {value}.")
        if self.window < 8:
            raise harness.HarnessError(f"transformer: window must be 8 tokens or more, not {self.window}.")

    def train(self, items: pd.DataFrame, context: harness.Context) -> None:
        from ._encoder import Encoder
        from ._finetuning import fine_tune

        english = (context.language or "").lower().replace("_", "-").split("-")[0] in ("en", "eng")
        self.encoder = Encoder.load(self.model or (ENGLISH if english else MULTILINGUAL), self.window)
        classes, labels = items["label"].factorize(sort=True)
        self.labels, self.threads = [str(label) for label in labels], context.threads
        weights = item_weights(items["label"], context, self.balanced)
        self.head = fine_tune(self, items["text"].tolist(), classes.tolist(), weights.tolist(), context)

    def predict(self, items: pd.DataFrame) -> list[str]:
        return [self.labels[column] for column in self.predict_proba(items).to_numpy().argmax(axis=1)]

    def predict_proba(self, items: pd.DataFrame) -> pd.DataFrame:
        import pandas as pd
        import torch

        vectors = self.encoder.vectors(items["text"].tolist(), self.device, self.threads)
        with torch.inference_mode():
            return pd.DataFrame(self.head(vectors).double().softmax(dim=1).numpy(), columns=self.labels)
