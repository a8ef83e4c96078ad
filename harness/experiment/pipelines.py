"""A scikit-learn estimator over texts, as a system."""

from __future__ import annotations

from dataclasses import field, fields, make_dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

    from harness.experiment.plugin import Context


def is_estimator(value: object) -> bool:
    """Whether this is a scikit-learn estimator, and not a class or a system."""
    hooks = ("fit", "predict", "get_params")
    return not isinstance(value, type) and not hasattr(value, "train") and all(hasattr(value, name) for name in hooks)


def system_class(estimator: Any, module: str) -> type:
    """A system whose parameters are the estimator's plain ones, under their scikit-learn names."""
    plain = {name: value for name, value in estimator.get_params().items() if _is_plain(value) and name.isidentifier()}
    steps = [type(step).__name__ for _, step in getattr(estimator, "steps", [("", estimator)])]
    hooks: dict[str, Any] = {"estimator": estimator, "train": _train, "predict": _predict}
    if hasattr(estimator, "predict_proba"):
        hooks["predict_proba"] = _predict_proba
    columns = [(name, _annotation(value), field(default=value)) for name, value in plain.items()]
    made = make_dataclass("Pipeline", columns, namespace=hooks | {"__doc__": f"scikit-learn: {', '.join(steps)}."})
    made.__module__ = module
    return made


def _is_plain(value: object) -> bool:
    return all(map(_is_plain, value)) if isinstance(value, tuple) else isinstance(value, str | int | float | None)


def _annotation(value: object) -> Any:
    """scikit-learn checks values itself, and many of its parameters take several types."""
    return type(value) if isinstance(value, bool | tuple) else Any


def _train(self: Any, items: pd.DataFrame, context: Context) -> None:
    from sklearn.base import clone

    settings = {column.name: getattr(self, column.name) for column in fields(self)}
    self.fitted = clone(self.estimator).set_params(**settings)
    unseeded = [k for k, value in self.fitted.get_params().items() if k.endswith("random_state") and value is None]
    self.fitted.set_params(**dict.fromkeys(unseeded, context.seed))
    self.fitted.fit(items["text"].tolist(), items["label"].to_numpy(dtype=object))


def _predict(self: Any, items: pd.DataFrame) -> Any:
    return self.fitted.predict(items["text"].tolist())


def _predict_proba(self: Any, items: pd.DataFrame) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(self.fitted.predict_proba(items["text"].tolist()), columns=self.fitted.classes_)
