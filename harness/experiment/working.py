"""What a worker process does with one order: train, predict, and keep what was asked for."""

import os
import sys
import time
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import cloudpickle
import pandas as pd

from harness.experiment.answers import features_from, labels_from, probabilities_from
from harness.experiment.plugin import Context
from harness.experiment.sharing import Session
from harness.experiment.sources import Sources, importable_by_children, mounted
from harness.experiment.training import seeded, trained
from harness.problems import HarnessError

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
    bundled: bool = False  # whether all its code is ours, which keeps nothing between trainings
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
    with (
        mounted(sources),
        importable_by_children(sources, folder),
        threadpool_limits(threads),
        warnings.catch_warnings(),
    ):
        warnings.showwarning = partial(_show_warning, order.name)
        model = cloudpickle.loads(order.system)
        if order.items is not None:
            model = trained(model, order.items, replace(order.context, session=session), keep=order.keep)
        state = _state(model) if order.want_state else None
        outcome = Outcome({}, outside_data=session.outside_data, state=state)
        for name, items in order.targets.items():
            with seeded(order.context.seed, threads if order.alone else None):
                outcome.labels[name] = labels_from(model, items, order.context.labels)
                if order.want_probabilities and getattr(model, "predict_proba", None):
                    table = probabilities_from(model, items, order.context.labels)
                    outcome.probabilities[name] = table.to_numpy().tolist()
        if order.want_features and getattr(model, "top_features", None):
            outcome.top_features.update(features_from(model))
    return replace(outcome, seconds=time.perf_counter() - started, memory_mb=_peak_memory() / 1e6)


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
