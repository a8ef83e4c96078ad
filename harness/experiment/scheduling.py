"""Orders shared out over this machine's cores."""

import shutil
import time
from collections import Counter, deque
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from multiprocessing.connection import wait
from pathlib import Path
from typing import cast

from harness.experiment.processes import Worker
from harness.experiment.working import Order, Outcome

Finished = Generator[tuple[int, Outcome | str], None, None]  # an order's position, and its outcome or why it failed


@dataclass
class _Busy:
    position: int
    since: float | None = None  # from when its process was ready
    status: str = ""


def run_here(
    orders: Sequence[Order],
    folder: Path,
    *,
    jobs: int,
    timeout: float | None,
    report: Callable[[str], None] = lambda status: None,
    tidy: bool = True,
) -> Finished:
    """Do the orders, `jobs` at a time, each in a worker process. After a failure, others of its name are dropped."""
    waiting = deque(sorted(range(len(orders)), key=lambda position: orders[position].alone))
    left = Counter(order.data for order in orders)
    busy: dict[Worker, _Busy] = {}
    idle: dict[Worker, str] = {}  # with the system that it last ran
    failed: set[str] = set()
    try:
        while waiting or busy:
            while waiting and len(busy) < (1 if orders[waiting[0]].alone else jobs):
                order = orders[position := waiting.popleft()]
                if order.name not in failed:
                    worker = _worker_for(order, idle)
                    busy[worker] = _Busy(position)
                    (folder / order.data).mkdir(parents=True, exist_ok=True)
                    worker.send(order, folder / order.data)
            wait([worker.connection for worker in busy], timeout=0.2 if busy else 0)
            report(", ".join(f"{_system(orders[own.position])} {own.status}".strip() for own in busy.values())[:60])
            for worker, state in list(busy.items()):
                order = orders[state.position]
                if (result := _result(worker, state, timeout)) is None:
                    continue
                del busy[worker]
                if isinstance(result, str):
                    failed.add(order.name)
                if isinstance(result, str) or not order.bundled:  # a module may remember the next fold's gold
                    worker.stop()
                else:
                    idle[worker] = _system(order)
                left[order.data] -= 1
                if tidy and not left[order.data]:
                    shutil.rmtree(folder / order.data, ignore_errors=True)
                yield state.position, result
    finally:
        for worker in [*busy, *idle]:
            worker.stop()


def _system(order: Order) -> str:
    return order.name.partition(":")[0]


def _worker_for(order: Order, idle: dict[Worker, str]) -> Worker:
    """A process serves one system only, so that no system meets another's leavings or is charged with its memory."""
    while idle:
        worker, system = idle.popitem()
        if system == _system(order) and order.bundled:
            return worker
        worker.stop()
    return Worker()


def _result(worker: Worker, state: _Busy, timeout: float | None) -> Outcome | str | None:
    while True:
        kind, value = worker.receive() or (None, None)
        if kind == "done":
            return cast(Outcome | str, value)
        if kind == "status":
            state.since, state.status = state.since or time.monotonic(), str(value)
        if timeout is not None and state.since and time.monotonic() - state.since > timeout:
            return f"It passed the timeout of {timeout:g} seconds and was stopped."
        if kind is None:
            return None
