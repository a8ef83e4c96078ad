"""What a worker process does with one order: train, predict, and check what the hooks return."""

import os
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np
import pandas as pd

from harness.experiment.plugin import Context
from harness.experiment.sharing import Session
from harness.experiment.sources import Sources, mounted
from harness.experiment.training import seeded, trained
from harness.problems import HarnessError, counted, listed, quoted, suggestion

_THREAD_SETTINGS = (
    "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "NUMEXPR_NUM_THREADS",
    "RAYON_NUM_THREADS", "LOKY_MAX_CPU_COUNT",
)  # fmt: skip


@dataclass(frozen=True)
class Order:
    """One training and its predictions. It is all that a worker learns of the task."""

    name: str  # orders of one name fail together
    system: bytes  # a pickled Choice; without `items`, a pickled trained system
    items: pd.DataFrame | None
    targets: Mapping[str, pd.DataFrame]
    context: Context
    sources: Sources | None
    cores: int = 1
    alone: bool = False  # whether it takes all the cores
    data: str = ""  # orders with the same value train on the same items with the same seed
    shares: bool = False  # whether there are other such orders
    keep: bool = False  # whether one of those might train this very system, as a member
    directory: Path = field(default_factory=Path.cwd)  # where the user's relative paths start
    want_state: bool = False
    want_features: bool = False
    want_probabilities: bool = False


@dataclass(frozen=True)
class Outcome:
    """What came of an order."""

    labels: dict[str, list[str]]
    seconds: float = 0.0
    memory_mb: float = 0.0
    outside_data: bool = False
    top_features: dict[str, list[str]] = field(default_factory=dict)
    probabilities: dict[str, list[list[float]]] = field(default_factory=dict)  # columns in the order of the labels
    state: bytes | None = None


def carry_out(order: Order, folder: Path, report: Callable[[str], None]) -> Outcome:
    """Do an order in this process. `folder` is common to the orders with the same data."""
    from threadpoolctl import threadpool_limits

    started, threads = time.perf_counter(), order.context.threads
    os.environ.update(dict.fromkeys(_THREAD_SETTINGS, str(threads)))  # for what is yet to be loaded or started
    if order.directory.is_dir():
        os.chdir(order.directory)
    sources = order.sources and order.sources.placed(folder)
    session = Session(sources, folder, folder if order.shares else None, report, order.cores)
    with mounted(sources), threadpool_limits(threads), warnings.catch_warnings():
        warnings.showwarning = partial(_show_warning, order.name)
        model = cloudpickle.loads(order.system)
        if order.items is not None:
            model = trained(model, order.items, replace(order.context, session=session), keep=order.keep)
        state = _state(model) if order.want_state else None
        outcome = Outcome({}, outside_data=session.outside_data, state=state)
        for name, items in order.targets.items():
            with seeded(order.context.seed, threads if order.alone else None):
                outcome.labels[name] = checked_labels(model.predict(items.copy()), len(items), order.context.labels)
                if order.want_probabilities and getattr(model, "predict_proba", None):
                    table = model.predict_proba(items.copy())
                    outcome.probabilities[name] = _checked_probabilities(table, len(items), order.context.labels)
        if order.want_features and getattr(model, "top_features", None):
            outcome.top_features.update(_checked_features(model.top_features()))
    return replace(outcome, seconds=time.perf_counter() - started, memory_mb=_peak_memory() / 1e6)


def checked_labels(returned: Any, count: int, labels: Sequence[str]) -> list[str]:
    """What `predict` returned, as one of the task's labels for each item."""
    if isinstance(returned, str | bytes | Mapping | set | pd.DataFrame) or not isinstance(returned, Iterable):
        what = "nothing" if returned is None else f"a {type(returned).__name__}"
        raise HarnessError(f"predict returned {what}. Return a list with one label for each item, in their order.")
    values = list(returned.tolist() if hasattr(returned, "tolist") else returned)
    if len(values) != count:
        raise HarnessError(
            f"predict returned {counted(len(values), 'label')} for {counted(count, 'item')}. Return one for each item."
        )
    texts, known = [str(value) if value is not None else "" for value in values], set(labels)
    if unknown := [text for text in texts if text not in known]:
        hint = suggestion(unknown[0], labels) or f" The labels are {listed(labels)}."
        raise HarnessError(
            f"predict returned the unknown label {quoted(unknown[0])} ({len(unknown):,} of {count:,} items).{hint}"
        )
    return texts


def _checked_probabilities(table: Any, count: int, labels: Sequence[str]) -> list[list[float]]:
    if isinstance(table, pd.DataFrame) and len(table) == count and set(map(str, table.columns)) <= set(labels):
        values = table.rename(columns=str).reindex(columns=list(labels), fill_value=0.0).to_numpy(dtype=float)
        if np.isfinite(values).all():
            return list(values.tolist())
    raise HarnessError("predict_proba must return a DataFrame of numbers, with a row per item and labels as columns.")


def _checked_features(features: Any) -> dict[str, list[str]]:
    if not isinstance(features, Mapping):
        raise HarnessError("top_features must return a dict from each label to a list of its features.")
    return {str(label): [str(name) for name in names] for label, names in features.items()}


def _show_warning(system: str, message: Warning | str, *_: object, **__: object) -> None:
    """One line that names the system, since several may be training."""
    print(f"warning: {system}:", str(message).strip().partition("\n")[0].rstrip(":"), file=sys.stderr)


def _state(model: object) -> bytes:
    try:
        return bytes(cloudpickle.dumps(model))
    except Exception as error:
        raise HarnessError(
            f"The trained system cannot be saved ({error}). Keep no open files, locks or generators on `self`."
        ) from error


def _peak_memory() -> int:
    """In bytes, of this process or of the largest that it waited for."""
    if sys.platform == "win32":
        import psutil

        return int(psutil.Process().memory_info().peak_wset)
    import resource

    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return peak if sys.platform == "darwin" else peak * 1024
