"""Team WebArch's system for INLI 2018, with every choice of its study as a parameter."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import harness
import harness.features

if TYPE_CHECKING:
    import pandas as pd

Classifier = Literal["passive-aggressive", "logistic", "svm", "naive-bayes", "ridge", "perceptron", "sgd"]


@harness.system("baseline")
@dataclass
class Baseline:
    """TF-IDF word unigrams without stop words, in a passive-aggressive classifier."""

    stop_words: Literal["remove", "keep"] = "remove"
    analyzer: Literal["word", "char"] = "word"
    ngrams: int = 1
    weighting: Literal["tfidf", "counts"] = "tfidf"
    vocabulary: int | None = None
    classifier: Classifier = "passive-aggressive"
    c: float = 1.0
    balanced: bool = False

    def __post_init__(self) -> None:
        for name in ("ngrams", "vocabulary", "c"):
            if (value := getattr(self, name)) is not None and value <= 0:
                raise harness.HarnessError(f"baseline: {name} must be above 0, not {value}.")

    def train(self, items: pd.DataFrame, context: harness.Context) -> None:
        from sklearn.utils.class_weight import compute_sample_weight

        from ._words import Counting, Vectoriser

        counting = Counting(self.analyzer, self.ngrams, self.analyzer == "word" and self.stop_words == "remove")
        self.vectoriser = Vectoriser(counting, self.vocabulary, self.weighting == "tfidf")
        features = self.vectoriser.fit_transform(items["text"].tolist(), context)
        labels = items["label"].to_numpy(dtype=object)
        weights = compute_sample_weight("balanced", labels) if self.balanced else None
        self.model = self._learner(context.seed).fit(features, labels, sample_weight=weights)

    def predict(self, items: pd.DataFrame) -> Any:
        return self.model.predict(self.vectoriser.transform(items["text"].tolist()))

    @property
    def predict_proba(self) -> Callable[[pd.DataFrame], pd.DataFrame] | None:
        """Only two of the classifiers have probabilities."""
        return self._probabilities if self.classifier in ("logistic", "naive-bayes") else None

    def top_features(self) -> dict[str, list[str]]:
        if self.classifier == "naive-bayes":
            weights = self.model.feature_log_prob_ - self.model.feature_log_prob_.mean(axis=0)
        else:
            weights = self.model.coef_
        names, fragments = self.vectoriser.names(), self.analyzer == "char"
        return harness.features.heaviest_features(weights, names, self.model.classes_, fragments=fragments)

    def _probabilities(self, items: pd.DataFrame) -> pd.DataFrame:
        import pandas as pd

        features = self.vectoriser.transform(items["text"].tolist())
        return pd.DataFrame(self.model.predict_proba(features), columns=self.model.classes_)

    def _learner(self, seed: int) -> Any:
        """`c` weakens each learner's regularisation, and 1 is scikit-learn's default."""
        from sklearn.linear_model import LogisticRegression, Perceptron, RidgeClassifier, SGDClassifier
        from sklearn.naive_bayes import MultinomialNB
        from sklearn.svm import LinearSVC

        return {
            "passive-aggressive": SGDClassifier(learning_rate="pa1", penalty=None, eta0=self.c, random_state=seed),
            "logistic": LogisticRegression(C=self.c, max_iter=1000),
            "svm": LinearSVC(C=self.c, random_state=seed),
            "naive-bayes": MultinomialNB(alpha=1 / self.c),
            "ridge": RidgeClassifier(alpha=1 / self.c),
            "perceptron": Perceptron(random_state=seed),
            "sgd": SGDClassifier(alpha=1e-4 / self.c, random_state=seed),
        }[self.classifier]
