"""Asking a trained system for labels, probabilities and features, and checking what its hooks return."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from harness.problems import HarnessError, counted, listed, quoted, suggestion


def labels_from(model: Any, items: pd.DataFrame, labels: Sequence[str]) -> list[str]:
    """One of the task's labels for each item, in the items' order."""
    given = items.reset_index(drop=True).copy()
    returned = model.predict(given)
    if isinstance(returned, str | bytes | Mapping | set | pd.DataFrame) or not isinstance(returned, Iterable):
        what = "nothing" if returned is None else f"a {type(returned).__name__}"
        raise HarnessError(f"predict returned {what}. Return a list with one label for each item, in their order.")
    values = list(returned.tolist() if hasattr(returned, "tolist") else returned)
    if len(values) != len(items):
        raise HarnessError(
            f"predict returned {counted(len(values), 'label')} for {counted(len(items), 'item')}. "
            "Return one for each item."
        )
    texts, known = [str(value) if value is not None else "" for value in values], set(labels)
    if unknown := [text for text in texts if text not in known]:
        hint = suggestion(unknown[0], labels) or f" The labels are {listed(labels)}."
        raise HarnessError(
            f"predict returned the unknown label {quoted(unknown[0])} ({len(unknown):,} of {len(items):,} items).{hint}"
        )
    return [texts[place] for place in _places(returned, items, given)]


def probabilities_from(model: Any, items: pd.DataFrame, labels: Sequence[str]) -> pd.DataFrame:
    """A row for each item, in the items' order, and a column for each of the labels."""
    given = items.reset_index(drop=True).copy()
    table = model.predict_proba(given)
    if isinstance(table, pd.DataFrame) and len(table) == len(items) and set(map(str, table.columns)) <= set(labels):
        values = table.rename(columns=str).reindex(columns=list(labels), fill_value=0.0).to_numpy(dtype=float)
        if np.isfinite(values).all():
            return pd.DataFrame(values[_places(table, items, given)], columns=list(labels))
    raise HarnessError("predict_proba must return a DataFrame of numbers, with a row per item and labels as columns.")


def features_from(model: Any) -> dict[str, list[str]]:
    """The features that weigh most for each label. They only decorate a report, so a run does not fail without them."""
    try:
        return {str(label): [str(name) for name in names] for label, names in model.top_features().items()}
    except Exception as error:
        message = f"top_features must return a dict from each label to a list of its features, and failed: {error}"
        warnings.warn(message, stacklevel=1)
        return {}


def _places(answer: object, items: pd.DataFrame, given: pd.DataFrame) -> list[int]:
    """Where each item's answer stands: by its id if the answer has ids, else as the hook left its table."""
    in_order, ids = list(range(len(items))), items["id"].tolist() if "id" in items else []
    index = answer.index.tolist() if isinstance(answer, pd.Series | pd.DataFrame) else []
    if places := _reordering(ids, index):
        return places
    rows = given.index.tolist()
    if index != rows and index != in_order and _reordering(in_order, index):
        warnings.warn(
            "the answers are taken by position, though their index is in another order. If it is right, return "
            "them after .sort_index().",
            stacklevel=1,
        )
    return _reordering(ids, given["id"].tolist() if "id" in given else []) or _reordering(in_order, rows) or in_order


def _reordering(keys: list[Any], others: list[Any]) -> list[int] | None:
    """The place of each key among the others, if they are the same keys, each once."""
    places = {key: place for place, key in enumerate(others)}
    return [places[key] for key in keys] if len(places) == len(keys) and places.keys() == set(keys) else None
