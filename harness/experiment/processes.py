"""A worker process that can crash, hang or be killed without harm to the command or to the other workers.

The pools of joblib and the standard library lose all their work when one process dies, and cannot stop one job.
"""

from __future__ import annotations

import faulthandler
import multiprocessing
import os
import signal
import sys
import threading
import types
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness.experiment.failures import described, own_frames

if TYPE_CHECKING:
    from harness.experiment.working import Order

# On Linux one clean server imports these, and each worker is a fork of it: ready at once, and holding no gold.
_PRELOADED = ["harness.experiment.working", "sklearn.feature_extraction.text", "sklearn.linear_model", "filelock"]
_STARTING = threading.Lock()


class Died(str):
    """The message for a process that ended without an answer."""


def warm_up() -> Any:
    """Give the way to start workers, and let their imports begin while the caller reads the task."""
    if sys.platform == "linux":
        from multiprocessing import forkserver

        with _clean_start(), suppress(OSError):  # the temporary folder's path may be too long for a socket
            forkserver.set_forkserver_preload(_PRELOADED)
            forkserver.ensure_running()
            return multiprocessing.get_context("forkserver")
    return multiprocessing.get_context("spawn")


class Worker:
    """One process. It answers an order with `("status", text)` messages, then `("done", Outcome or message)`."""

    def __init__(self) -> None:
        context = warm_up()
        self.connection, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, dict(os.environ)))
        with _clean_start():
            self._process.start()
        theirs.close()

    def send(self, order: Order, folder: Path) -> None:
        """Start an order. If the process is gone, `receive` says so."""
        self._crash_log = folder / f"crash-{self._process.pid}"
        with suppress(OSError):
            self.connection.send((order, folder))

    def receive(self) -> tuple[str, Any] | None:
        """The next message, if there is one."""
        with suppress(EOFError, OSError):
            if self.connection.poll():
                kind, value = self.connection.recv()
                return kind, value
            if self._process.is_alive() or self.connection.poll():
                return None
        self._process.join(5)
        stack = self._crash_log.read_text(errors="replace") if self._crash_log.exists() else ""
        return "done", Died(_cause_of_death(self._process.exitcode) + own_frames(stack))

    def stop(self) -> None:
        """End the process and all that it started."""
        if self._process.is_alive():
            _kill_family(self._process.pid)
        self._process.join()
        self.connection.close()


@contextmanager
def _clean_start() -> Iterator[None]:
    """Start a process that neither runs the user's script again nor orders its sets by chance."""
    with _STARTING:
        main, me = sys.modules["__main__"], multiprocessing.current_process()
        added = {
            name: value for name, value in [("PYTHONHASHSEED", "0"), ("PYTHONSAFEPATH", "1")] if name not in os.environ
        }
        daemon, me.daemon = me.daemon, False  # a Dask worker is a daemon, which may have no children
        sys.modules["__main__"] = types.ModuleType("__main__")
        os.environ.update(added)
        try:
            yield
        finally:
            sys.modules["__main__"], me.daemon = main, daemon
            for name in added:
                del os.environ[name]


def _serve(connection: Connection, environment: dict[str, str]) -> None:
    from harness.experiment.working import carry_out

    os.environ.clear()
    os.environ.update(environment)
    with suppress(OSError, ValueError):  # there may be no console
        os.dup2(2, 1)  # a system's prints are no part of the command's results
        sys.stdout = sys.stderr
    signal.signal(signal.SIGINT, lambda *_: None)  # the command decides what Ctrl-C stops
    threading.Thread(target=_die_with_parent, daemon=True).start()
    sending = threading.Lock()

    def send(kind: str, value: object) -> None:
        with sending:
            connection.send((kind, value))

    with suppress(EOFError, OSError):
        while True:
            order, folder = connection.recv()
            send("status", "")
            with (folder / f"crash-{os.getpid()}").open("w") as log:
                faulthandler.enable(log, all_threads=False)
                try:
                    result: object = carry_out(order, folder, lambda status: send("status", status))
                except BaseException as error:
                    result = described(error)
                faulthandler.disable()
            print(end="", file=sys.stderr, flush=True)
            send("done", result)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        _kill_family(os.getpid())


def _kill_family(pid: int) -> None:
    import psutil

    with suppress(psutil.Error):
        head = psutil.Process(pid)
        for process in [*head.children(recursive=True), head]:
            with suppress(psutil.Error):
                process.kill()


def _cause_of_death(code: int | None) -> str:
    if code is None or code >= 0:
        return f"Its process ended with exit status {code} before it had finished."
    advice = " It may have run out of memory; try fewer --jobs." if code == -signal.SIGKILL else ""
    return f"Its process crashed ({signal.strsignal(-code)}, signal {-code}).{advice}"
