"""A real Dask scheduler and two workers, on loopback."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import harness
from tests.experiment import toy
from tests.experiment.toy import figures, wait_for

distributed = pytest.importorskip("distributed")

# The second training to start tells the test where it is, and waits to be killed.
VICTIM = toy.plugin(
    "victim",
    train="from ._stall import stall; stall(log); self.model = context.train('baseline', items)",
    predict="return self.model.predict(items)",
)
STALL = """
import os, time
def stall(log):
    log(folder=os.path.dirname(__file__))
    if len(open("log.jsonl").readlines()) >= 2:
        try:
            os.rename("armed", "fired")
        except OSError:
            return
        log(victim=os.getpid())
        time.sleep(120)
"""


def test_cv_on_a_cluster_that_loses_a_worker_gives_the_serial_result(workspace, write, tmp_path_factory):
    folder = workspace(victim=VICTIM, _stall=STALL, crash=toy.plugin("crash", train="os._exit(3)"))
    serial = figures(harness.cv("victim", folds=4, jobs=1))
    (folder / "log.jsonl").unlink()
    write({"armed": ""})
    elsewhere = tmp_path_factory.mktemp("node")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with distributed.LocalCluster(n_workers=0, **options) as cluster, ThreadPoolExecutor(1) as background:
        start = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address, "--host", "127.0.0.1"]
        start += ["--nthreads", "1", "--no-nanny", "--no-dashboard", "--local-directory", str(elsewhere)]
        workers = []
        try:

            def kill_a_worker():
                wait_for(lambda: cluster.scheduler.tasks)
                (folder / "systems").rename(folder / "gone")  # as on nodes that share no files with the user
                workers.extend(subprocess.Popen(start, cwd=elsewhere, stderr=subprocess.DEVNULL) for _ in range(2))
                wait_for(lambda: len(cluster.scheduler.workers) == 2)
                wait_for(lambda: any("victim" in entry for entry in toy.logged(folder)))
                pid = next(entry["victim"] for entry in toy.logged(folder) if "victim" in entry)
                above = [parent.pid for parent in psutil.Process(pid).parents()]
                next(worker for worker in workers if worker.pid in above).kill()

            killing = background.submit(kill_a_worker)
            with pytest.warns(UserWarning, match="crash failed: .* exit status 3"):
                result = harness.cv(["victim", "crash"], folds=4, scheduler=cluster.scheduler_address)
            killing.result()
            assert figures(result) == serial
            assert sorted(worker.poll() is None for worker in workers) == [False, True]
            assert any(entry.get("folder", "").startswith(str(elsewhere)) for entry in toy.logged(folder))
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_an_address_that_is_no_address_gives_a_clear_error(workspace, cli):
    workspace()
    outcome = cli("cv", "majority", "--scheduler", "nonsense://127.0.0.1:1")
    assert outcome.code == 1 and "No Dask scheduler answers at nonsense://127.0.0.1:1" in outcome.err
