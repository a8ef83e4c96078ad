"""Any systems combined. The default members are Nayel and Shashirekha's four networks for INLI 2018."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import harness

if TYPE_CHECKING:
    import pandas as pd

NETWORKS = ("ann", "ann:hidden=80", "ann:hidden=80,activation=tanh", "ann:hidden=80,activation=identity")
_FEW = 10  # added to each class's size when classes are balanced, or a class of one item would outweigh the evidence


@harness.system("ensemble")
@dataclass
class Ensemble:
    """A vote of other systems: by default, the majority of four networks."""

    members: tuple[Any, ...] = NETWORKS
    vote: Literal["hard", "soft", "stack"] = "hard"
    folds: int = 5

    def __post_init__(self) -> None:
        if isinstance(self.members, str) or not self.members:
            raise harness.HarnessError("ensemble: list the members, as in ensemble:members=baseline+ann.")
        if self.folds < 2:
            raise harness.HarnessError(f"ensemble: folds must be 2 or more, not {self.folds}.")

    def train(self, items: pd.DataFrame, context: harness.Context) -> None:
        self.context, self.labels = context, list(context.labels)
        self.trained = [context.train(member, items) for member in self.members]
        if self.vote == "stack":
            self.stacker = self._stacker(items, context)

    def predict(self, items: pd.DataFrame) -> list[str]:
        return [self.labels[code] for code in self.predict_proba(items).to_numpy().argmax(axis=1)]

    def predict_proba(self, items: pd.DataFrame) -> pd.DataFrame:
        import pandas as pd

        if self.vote == "hard":
            shares = self._majority(items)
        elif self.vote == "soft":
            shares = self._beliefs(self.trained, items).mean(axis=1)
        else:
            shares = self.stacker.predict_proba(self._beliefs(self.trained, items).reshape(len(items), -1))
            return pd.DataFrame(shares, columns=self.stacker.classes_).reindex(columns=self.labels, fill_value=0.0)
        return pd.DataFrame(shares, columns=self.labels)

    def _majority(self, items: pd.DataFrame) -> Any:
        """Shares of the votes. Tied leaders divide their votes by mean probability."""
        votes: Any = sum(self._votes(member, items) for member in self.trained)
        leaders = votes == votes.max(axis=1, keepdims=True)
        if (tied := leaders.sum(axis=1) > 1).any():
            support = (self._beliefs(self.trained, items[tied]).mean(axis=1) + 1e-12) * leaders[tied]
            pooled = (votes * leaders)[tied].sum(axis=1, keepdims=True)
            votes[tied] = (votes * ~leaders)[tied] + pooled * support / support.sum(axis=1, keepdims=True)
        return votes / len(self.trained)

    def _stacker(self, items: pd.DataFrame, context: harness.Context) -> Any:
        """A logistic regression on what the members say of items whose group they did not train on."""
        import numpy as np
        from sklearn.linear_model import LogisticRegression
        from sklearn.model_selection import GroupKFold

        if (groups := items["group"].nunique()) < 2:
            raise harness.HarnessError("ensemble: stacking needs training items from two groups or more.")
        folds = GroupKFold(min(self.folds, groups), shuffle=True, random_state=context.seed)
        beliefs = np.zeros((len(items), len(self.members), len(self.labels)))
        for seen, held in folds.split(items, groups=items["group"].to_numpy(dtype=object)):
            members = [context.train(member, items.iloc[seen]) for member in self.members]
            beliefs[held] = self._beliefs(members, items.iloc[held].drop(columns="label"))
        sizes = items["label"].value_counts()
        evened = (sizes.mean() + _FEW) / (sizes + _FEW)
        stacker = LogisticRegression(
            class_weight=dict(evened) if "macro" in context.metric.name else None, max_iter=1000
        )
        return stacker.fit(beliefs.reshape(len(items), -1), items["label"].to_numpy(dtype=object))

    def _beliefs(self, members: list[Any], items: pd.DataFrame) -> Any:
        """Items by members by labels. A member without probabilities is certain of its prediction."""
        import numpy as np

        return np.stack([_asked(self.context.predict_proba, member, items) for member in members], axis=1)

    def _votes(self, member: Any, items: pd.DataFrame) -> Any:
        import numpy as np

        return (np.array(_asked(self.context.predict, member, items))[:, None] == np.array(self.labels)).astype(float)


def _asked(question: Callable[[Any, pd.DataFrame], Any], member: Any, items: pd.DataFrame) -> Any:
    try:
        return question(member, items)
    except harness.HarnessError as error:
        raise harness.HarnessError(f"ensemble: in its member {type(member).__name__}, {error}") from None
