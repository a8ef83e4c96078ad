"""Cross-validated scores, kept so that a run's record can say what its team expected."""

import json
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from harness.experiment.bench import STATE
from harness.output import write_whole
from harness.problems import HarnessError
from harness.submission.record import SUFFIX, CrossValidated, Record, read_record, write_record
from harness.task.task import Task

FORMAT = 1


def keep(task: Task, estimates: dict[str, CrossValidated]) -> None:
    """Store scores by their systems' fingerprints, and add them to the records of runs that are already there."""
    with suppress(OSError):  # a workspace that cannot be written to has no runs to inform either
        for fingerprint, new in estimates.items():
            known = [old for old in _read(task, fingerprint) if old.by != new.by]
            stored = {"format": FORMAT, "estimates": [asdict(estimate) for estimate in [*known, new]]}
            write_whole(_path(task, fingerprint), json.dumps(stored))
        for file in (task.root / "runs").rglob("*" + SUFFIX):
            run = file.with_name(file.name.removesuffix(SUFFIX))
            record = read_record(run)
            if record and record.fingerprint in estimates and set(record.tracks) <= set(task.tracks):
                write_record(run, replace(record, cv=estimate_for(task, record, record.tracks)))


def estimate_for(task: Task, record: Record, tracks: tuple[str, ...]) -> CrossValidated | None:
    """Of a system's scores, the one whose folds are most like its test: by topic only if the test's topics are new."""
    if len(tracks) != 1:  # one score cannot stand for the several label columns of a file
        return None
    track = task.track(tracks[0])
    group = task.splits[track.split].group

    def likeness(estimate: CrossValidated) -> int:
        if estimate.by is None:
            return 0 if group else 2
        return 2 if estimate.by == group else 3 if _is_new(task, estimate.by, track.split, record.train) else 1

    return max(reversed(_read(task, record.fingerprint)), key=likeness, default=None)


def _is_new(task: Task, column: str, split: str, train: tuple[str, ...]) -> bool:
    with suppress(KeyError, HarnessError):
        seen = {value for name in train for value in task.data(name).slices[column]}
        return seen.isdisjoint(task.data(split).slices[column])
    return False


def _read(task: Task, fingerprint: str) -> list[CrossValidated]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        stored = json.loads(_path(task, fingerprint).read_bytes())
        if stored["format"] == FORMAT:
            return [CrossValidated(**estimate) for estimate in stored["estimates"]]
    return []


def _path(task: Task, fingerprint: str) -> Path:
    return task.root / STATE / "cv" / f"{fingerprint[:32]}.json"
