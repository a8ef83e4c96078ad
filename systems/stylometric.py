"""The SVM that a study of ICNALE proposed, with each family of features switchable."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import harness
import harness.features

from ._balance import item_weights

if TYPE_CHECKING:
    import pandas as pd

    from ._style_features import Texts

_FAMILIES = ("measures", "words", "characters", "lemmas", "pos", "entities", "foreign")


@harness.system(
    "stylometric",
    requires=["spacy", "wordfreq"],
    extra="linguistic",
    outside_data=lambda self: self.annotated or self.foreign,
)
@dataclass
class Stylometric:
    """A linear SVM on style measures, n-grams of words, characters, lemmas and tags, entities and foreign words."""

    measures: bool = True
    words: bool = True
    characters: bool = True
    lemmas: bool = True
    pos: bool = True
    entities: bool = True
    foreign: bool = True
    pipeline: str | None = None  # spaCy's, by name or folder; None: the small one for the task's language
    c: float = 1.0
    balanced: bool | Literal["auto"] = "auto"  # as suits the metric

    def __post_init__(self) -> None:
        if not self.families:
            raise harness.HarnessError(f"stylometric: leave at least one of {', '.join(_FAMILIES)} on.")
        if self.c <= 0:
            raise harness.HarnessError(f"stylometric: c must be above 0, not {self.c}.")

    @property
    def families(self) -> list[str]:
        return [name for name in _FAMILIES if getattr(self, name)]

    @property
    def annotated(self) -> bool:
        return self.lemmas or self.pos or self.entities

    def train(self, items: pd.DataFrame, context: harness.Context) -> None:
        from sklearn.svm import LinearSVC

        from ._style_features import Blocks

        self.language = context.language
        try:
            self.source = harness.features.find_pipeline(self.language, self.pipeline) if self.annotated else None
        except harness.HarnessError as error:
            without = "stylometric:lemmas=false,pos=false,entities=false"
            raise harness.HarnessError(f"{error}\nOr do without a pipeline: {without}") from None
        context.progress("features")
        self.blocks = Blocks()
        features = self.blocks.fit_transform(self._texts(items), self.families)
        context.progress("fitting")
        weights = item_weights(items["label"], context, self.balanced)
        self.model = LinearSVC(C=self.c, tol=0.01, random_state=context.seed)
        self.model.fit(features, items["label"].to_numpy(dtype=object), sample_weight=weights)

    def predict(self, items: pd.DataFrame) -> Any:
        return self.model.predict(self.blocks.transform(self._texts(items)))

    def top_features(self) -> dict[str, list[str]]:
        return harness.features.heaviest_features(self.model.coef_, self.blocks.names(), self.model.classes_)

    def _texts(self, items: pd.DataFrame) -> Texts:
        from ._style_features import Texts

        return Texts(items["text"].tolist(), self.language, self.source, self.entities)
