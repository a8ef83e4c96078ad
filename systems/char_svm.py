"""Team Groningen's recipe from the NLI Shared Task 2017."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import harness

if TYPE_CHECKING:
    import pandas as pd


@harness.system("char-svm")
@dataclass
class CharSvm:
    """Binary TF-IDF of character 1- to 9-grams, case kept, in a linear SVM."""

    shortest: int = 1
    longest: int = 9
    min_df: int = 5
    lowercase: bool = False
    binary: bool = True
    c: float = 1.0
    balanced: bool = False

    def __post_init__(self) -> None:
        for name in ("shortest", "longest", "min_df", "c"):
            if not (value := getattr(self, name)) > 0:
                raise harness.HarnessError(f"char-svm: {name} must be above 0, not {value}.")
        if self.shortest > self.longest:
            raise harness.HarnessError(
                f"char-svm: shortest ({self.shortest}) must not be above longest ({self.longest})."
            )

    def train(self, items: pd.DataFrame, context: harness.Context) -> None:
        from sklearn.svm import LinearSVC

        from harness.features import CharNgramVectorizer

        if items["label"].nunique() < 2:
            raise harness.HarnessError("char-svm: the training items all have one label. It needs two or more.")
        self.vectoriser = CharNgramVectorizer(
            ngram_range=(self.shortest, self.longest), min_df=self.min_df, lowercase=self.lowercase, binary=self.binary
        )
        try:
            features = self.vectoriser.fit_transform(items["text"].tolist())
        except ValueError as error:
            raise harness.HarnessError(
                f"char-svm: no character n-gram occurs in {self.min_df} of the {len(items):,} training texts. "
                "Try char-svm:min_df=1, and check the task's text column."
            ) from error
        # scikit-learn's tolerance of 0.0001 takes twice as long, to move the scores by a thousandth.
        weights = "balanced" if self.balanced else None
        self.svm = LinearSVC(C=self.c, class_weight=weights, tol=0.02, random_state=context.seed)
        self.svm.fit(features, items["label"].tolist())

    def predict(self, items: pd.DataFrame) -> list[str]:
        return [str(label) for label in self.svm.predict(self.vectoriser.transform(items["text"].tolist()))]

    def top_features(self) -> dict[str, list[str]]:
        from harness.features import heaviest_features

        names = self.vectoriser.get_feature_names_out()
        return heaviest_features(self.svm.coef_, names, self.svm.classes_, fragments=True)
