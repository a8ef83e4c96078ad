"""Orders sent to a Dask cluster, whose workers do each in a process of its own, as this machine would."""

import shutil
import time
import uuid
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from harness.experiment.processes import Died
from harness.experiment.scheduling import Finished, run_here
from harness.experiment.working import Order, Outcome
from harness.problems import HarnessError
from harness.version import VERSION


def run_on_cluster(orders: Sequence[Order], scheduler: object, *, timeout: float | None) -> Finished:
    """Do the orders on a scheduler's workers. Dask repeats the orders of a worker that is lost."""
    client, command = _connect(scheduler), f"harness-{uuid.uuid4().hex}"
    from distributed import as_completed

    futures: dict[Any, int] = {}
    try:
        with warnings.catch_warnings():
            # The items travel inside their order: data scattered beforehand would be lost with a worker.
            warnings.filterwarnings("ignore", "Sending large graph")
            for position, order in enumerate(orders):
                futures[client.submit(_do, order, command, timeout, VERSION, key=f"{command}-{position}")] = position
        for future in as_completed(list(futures), loop=client.loop):  # type: ignore[no-untyped-call]
            if (done := futures.pop(future, None)) is None:
                continue
            try:
                result = future.result()
            except Exception as error:
                result = f"The cluster could not run it ({type(error).__name__}: {error})."
            if isinstance(result, str):
                doomed = [other for other, place in futures.items() if orders[place].name == orders[done].name]
                client.cancel(doomed)
                futures = {other: place for other, place in futures.items() if other not in doomed}
            yield done, result
    finally:
        with suppress(Exception):  # the scheduler may be gone
            client.cancel(list(futures))
            client.run(_tidy, command, on_error="ignore")
        if client is not scheduler:
            client.close()


def _connect(scheduler: object) -> Any:
    if find_spec("distributed") is None:
        raise HarnessError('--scheduler needs Dask. Install with: pip install "shared-task-harness[cluster]"')
    from distributed import Client

    if isinstance(scheduler, Client):
        return scheduler
    try:
        return Client(scheduler, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise HarnessError(
            f"No Dask scheduler answers at {scheduler} ({error}). Give the address that `dask scheduler` printed."
        ) from None


def _do(order: Order, command: str, timeout: float | None, version: str) -> Outcome | str:
    import joblib
    from distributed import get_worker

    if version != VERSION:
        return f"A worker has version {VERSION} of the harness, and this command {version}. Install the same on both."
    worker = get_worker()
    # Dask runs as many orders at once as a worker has threads. PyTorch keeps its number, on which its sums depend.
    threads = order.context.threads if order.alone else 1
    order = replace(order, context=replace(order.context, threads=min(threads, joblib.cpu_count())))
    for _ in range(2):  # a process is also killed when its worker is, and that is not its system's fault
        [(_, result)] = run_here([order], Path(worker.local_directory) / command, jobs=1, timeout=timeout, tidy=False)
        if not isinstance(result, Died):
            break
        time.sleep(1)
    return result


def _tidy(command: str, dask_worker: Any) -> None:
    shutil.rmtree(Path(dask_worker.local_directory) / command, ignore_errors=True)
