"""Packages that an export makes for itself: the sample submission, and the gold as a submission."""

from collections.abc import Iterable, Mapping
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import numpy as np

from harness.scoring.metrics import Codes
from harness.submission.packing import pack
from harness.submission.runs import Inbox, Run
from harness.task.spec import Track
from harness.task.task import Task


def sample_packages(task: Task, tracks: Iterable[Track]) -> dict[str, bytes]:
    """Zips that give every item the first label, and so say nothing about the gold."""
    return _packages(task, {track.name: _first_label(task, track) for track in tracks}, "constant")


def gold_packages(task: Task, tracks: Iterable[Track]) -> dict[str, bytes]:
    """Zips that hold the right answers, for a rehearsal."""
    answers = {}
    for track in tracks:
        gold = task.gold(track)
        assert gold is not None
        answers[track.name] = _first_label(task, track)
        answers[track.name][gold.rows] = gold.codes
    return _packages(task, answers, "gold")


def members(package: bytes) -> dict[str, bytes]:
    """The files of one of those zips."""
    with ZipFile(BytesIO(package)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _first_label(task: Task, track: Track) -> Codes:
    return np.zeros(len(task.data(track.split)), np.int32)


def _packages(task: Task, answers: Mapping[str, Codes], system: str) -> dict[str, bytes]:
    runs = tuple(Run(f"{task.track(name).split}/{system}", "sample", name, codes) for name, codes in answers.items())
    with TemporaryDirectory() as scratch:
        paths = pack(task, Inbox(runs), team="sample", out=Path(scratch))
        return {path.name: path.read_bytes() for path in paths}
