"""What a system's author sees: the `system` decorator, the hooks, and the context that `train` is given."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast

from harness.experiment.pipelines import is_estimator
from harness.experiment.sharing import Session
from harness.problems import HarnessError
from harness.scoring.metrics import Metric

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")

_MARKS = "__harness_marks__"


class System(Protocol):
    """The two hooks that every system has. `predict_proba(items)` and `top_features()` are optional."""

    def train(self, items: pd.DataFrame, context: Context) -> None: ...

    def predict(self, items: pd.DataFrame) -> Any: ...


@dataclass(frozen=True)
class Marks:
    """What the decorator was told."""

    name: str
    requires: tuple[str, ...] = ()
    extra: str | None = None
    outside_data: bool | Callable[[Any], bool] = False


def system(
    name: str,
    *,
    requires: Iterable[str] = (),
    extra: str | None = None,
    outside_data: bool | Callable[[Any], bool] = False,
) -> Callable[[T], T]:
    """Mark a class with `train` and `predict` hooks, or a scikit-learn pipeline over texts, as a system.

    `requires` names modules that must be installed, and `extra` the harness's extra that has them. `outside_data` says
    that the system knows more than its training items; it may be a function of the instance.
    """
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w.-]*", name):
        raise HarnessError(
            f'@harness.system needs a name of letters, digits and "-", as in @harness.system("my-svm"), not {name!r}.'
        )
    marks = Marks(name, (requires,) if isinstance(requires, str) else tuple(requires), extra, outside_data)

    def mark(marked: T) -> T:
        if not isinstance(marked, type) and not is_estimator(marked):
            raise HarnessError(f'@harness.system("{name}") goes on a class, or on a scikit-learn pipeline.')
        setattr(marked, _MARKS, marks)
        return marked

    return mark


def marks_of(value: object) -> Marks | None:
    """The marks on a class or a pipeline itself. A subclass does not inherit them."""
    marks = getattr(value, "__dict__", {}).get(_MARKS)
    return marks if isinstance(marks, Marks) else None


@dataclass(frozen=True)
class Context:
    """What a system may know of its task while it trains. It holds no item and no path into the task."""

    seed: int = 0
    labels: tuple[str, ...] = ()
    metric: Metric = field(default_factory=lambda: Metric("macro_f1"))
    language: str | None = None
    threads: int = 1
    session: Session = field(default_factory=Session, repr=False, compare=False)

    @property
    def scratch(self) -> Path:
        """An empty folder of this system's own, removed after the command has used it."""
        return self.session.scratch()

    def progress(self, status: str) -> None:
        """Show a few words beside the progress bar, such as `epoch 3`."""
        self.session.report(str(status))

    def train(self, system: object, items: pd.DataFrame) -> Any:
        """Another system, by `NAME:KEY=VALUE` or as an instance, trained on these items."""
        from harness.experiment.discovery import choose, discover
        from harness.experiment.training import trained

        session = self.session
        choice = choose(system, lambda: session.remembered("catalogue", lambda: discover(session.sources)))
        return trained(choice, items, self)

    def predict(self, model: Any, items: pd.DataFrame) -> list[str]:
        """The labels of a system that `train` returned, checked as a run's are."""
        from harness.experiment.answers import labels_from

        return labels_from(model, items, self.labels)

    def predict_proba(self, model: Any, items: pd.DataFrame) -> pd.DataFrame:
        """Its checked probabilities, with a column for each of `labels`. A system without any is always certain."""
        import pandas as pd

        from harness.experiment.answers import probabilities_from

        if getattr(model, "predict_proba", None):
            return probabilities_from(model, items, self.labels)
        return pd.get_dummies(pd.Categorical(self.predict(model, items), self.labels), dtype=float)

    def shared(self, key: object, compute: Callable[[], T]) -> T:
        """`compute()`, done once for all systems of a command that train on the same items and give an equal key.

        The key and the value must pickle. Treat the value as read-only.
        """
        return cast(T, self.session.once(("shared", key), compute))

    def score(self, gold: Sequence[str] | pd.Series, predicted: Sequence[str] | pd.Series) -> float:
        """The task's metric on labels that the system holds, such as those of its own validation items."""
        from harness.experiment.measuring import score_labels

        return score_labels(self.metric, list(gold), list(predicted)) or 0.0
