"""Work in several processes: equal results, failures that stay alone, work done once, and resuming."""

import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

import harness
from tests.experiment import toy
from tests.experiment.toy import figures, wait_for

DICE = toy.plugin(
    "dice",
    train="import random; self.labels = random.sample(context.labels, 3)",
    predict="import numpy; return numpy.random.choice(self.labels, len(items))",
)


def test_parallel_results_equal_serial_ones_even_with_global_generators(workspace):
    workspace(dice=DICE)
    systems = ["dice", "ann:epochs=3", "ensemble:members=dice+ann:epochs=3+baseline"]
    serial = figures(harness.cv(systems, folds=3, jobs=1))
    assert figures(harness.cv(systems[::-1], folds=3, jobs=3)) == serial[::-1]
    assert figures(harness.cv(systems[2], folds=3)) == serial[2:]


@pytest.mark.parametrize(
    ("hooks", "said"),
    [
        ({"train": "1 / 0"}, 'bad.py", line 16, in train'),
        ({"train": "raise SystemExit(0)"}, "SystemExit"),
        ({"train": "os._exit(7)"}, "exit status 7"),
        ({"train": "os.kill(os.getpid(), 9)"}, "signal 9"),
        ({"train": "__import__('ctypes').string_at(0)"}, 'bad.py", line 16 in train'),
        ({"train": "time.sleep(60)"}, "timeout of 2 seconds"),
        ({"predict": "return ['de']"}, "1 label for 18 items"),
        ({"predict": "return ['dee'] * len(items)"}, 'unknown label "dee" (18 of 18 items). Did you mean "de"?'),
        ({"predict": "pass"}, "predict returned nothing"),
    ],
)
def test_a_failing_system_fails_alone_with_a_clear_message(workspace, cli, hooks, said):
    folder = workspace(bad=toy.plugin("bad", **hooks))
    limit = ("--timeout", "2") if "timeout" in said else ()
    outcome = cli("run", "bad", "majority", "--team", "us", "--track", "dev", *limit)
    assert outcome.code == 1 and "bad failed" in outcome.err and said in outcome.err
    assert "experiment/" not in outcome.err
    assert [path.name for path in folder.glob("runs/us/*.csv")] == ["us-majority-dev.csv"]


def test_in_python_a_failure_warns_unless_nothing_finished(workspace):
    workspace(bad=toy.plugin("bad", train="1 / 0"))
    with pytest.warns(UserWarning, match="bad failed: ZeroDivisionError"):
        result = harness.cv(["bad", "majority"], folds=2)
    assert [trial.system for trial in result.systems] == ["majority"] and result.failures[0].system == "bad"
    with pytest.raises(harness.HarnessError, match="ZeroDivisionError"):
        harness.run("bad")


def test_a_lone_job_gets_all_cores_and_many_share_them(workspace, monkeypatch):
    import joblib

    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    look = "import threadpoolctl as t; log(n=[context.threads, max(i['num_threads'] for i in t.threadpool_info())])"
    folder, cores = workspace(look=toy.plugin("look", train=look)), joblib.cpu_count()
    harness.run("look")
    harness.cv("look", folds=2)
    assert [entry["n"] for entry in toy.logged(folder)] == [[cores] * 2, *[[max(1, cores // 2)] * 2] * 2]


def test_a_member_that_is_also_a_run_is_trained_once(workspace):
    folder = workspace(counted=toy.plugin("counted", train="log(n=self.n)", fields="n: int = 0"))
    harness.run(["ensemble:members=counted+counted:n=1+counted:n=2", "counted", "counted:n=1"], jobs=3)
    assert sorted(entry["n"] for entry in toy.logged(folder)) == [0, 1, 2]


def test_shared_work_is_done_once_per_fold_and_never_crosses_folds(workspace):
    train = "assert context.shared('ids', lambda: log() or list(items['id'])) == list(items['id'])"
    folder = workspace(sharer=toy.plugin("sharer", train=train, fields="n: int = 0"))
    assert len(harness.tune("sharer", {"n": [1, 2, 3]}, folds=2).trials) == 3
    assert len(toy.logged(folder)) == 2


def test_what_a_class_remembers_of_one_fold_does_not_reach_the_next(workspace):
    source = toy.plugin(
        "hoarder", train="log(before=len(self.seen)); self.seen.extend(items['id'])", fields="seen = []"
    )
    folder = workspace(hoarder=source)
    harness.cv("hoarder", folds=3, jobs=1)
    assert toy.logged(folder) == [{"before": 0}] * 3


def test_what_an_installed_module_remembers_does_not_reach_the_next_fold(workspace):
    folder = workspace(hoarder=toy.plugin("hoarder", train="log(before=hasattr(json, 'seen')); json.seen = items"))
    harness.cv("hoarder", folds=3, jobs=1)
    assert toy.logged(folder) == [{"before": False}] * 3


@pytest.mark.parametrize(
    "call",
    ["multiprocessing.Pool(1).map(size, ['ab'])", "joblib.Parallel(2)(joblib.delayed(size)(x) for x in ['ab'])"],
)
def test_a_system_may_send_its_own_functions_to_processes(workspace, call):
    source = toy.plugin("mine", train=f"import joblib, multiprocessing; log(got={call})")
    folder = workspace(mine=source + "def size(text):\n    return len(text)\n")
    harness.run("mine", track="dev", timeout=60)
    assert toy.logged(folder) == [{"got": [2]}]


STOPPABLE = toy.plugin(
    "slow",
    train="log(pid=os.getpid()); len(open('log.jsonl').readlines()) == 3 and time.sleep(60)",
    predict="return [text.split()[-1][:2] for text in items['text']]",
)


def test_a_killed_command_leaves_no_worker_and_resumes_where_it_stopped(workspace):
    folder = workspace(slow=STOPPABLE)
    command = subprocess.Popen([sys.executable, "-m", "harness", "cv", "slow", "--folds", "4", "--jobs", "1"])
    wait_for(lambda: len(toy.logged(folder)) == 3)
    worker = psutil.Process(toy.logged(folder)[-1]["pid"])
    command.kill()
    command.wait()
    with suppress(psutil.NoSuchProcess):
        wait_for(lambda: worker.status() == psutil.STATUS_ZOMBIE, seconds=30)

    resumed = figures(harness.cv("slow", folds=4, resume=True))
    assert len(toy.logged(folder)) == 3 + 2
    assert figures(harness.cv("slow", folds=4, resume=True)) == resumed
    assert len(toy.logged(folder)) == 3 + 2 + 4


@pytest.mark.parametrize("change", [None, "no --resume", "code", "data", "seed"])
def test_only_resume_reuses_work_and_never_after_a_change(workspace, write, cli, change):
    source = toy.plugin("mine", train="log()")
    folder = workspace(mine=source, bad=toy.plugin("bad", train="1 / 0"))
    cli("run", "mine", "bad", "--track", "dev")
    edits = {"code": {"systems/_helper.py": "X = 1"}, "data": {"train.csv": toy.as_csv(toy.essays("train", 15))}}
    write(edits.get(change, {}))
    options = {"no --resume": (), "seed": ("--resume", "--seed", "1")}.get(change, ("--resume",))
    assert cli("run", "mine", "--track", "dev", *options).code == 0
    assert len(toy.logged(folder)) == (2 if change else 1)
