"""Running an exported scoring program as the worker will, before the bundle is written."""

import json
import subprocess
import sys
from collections.abc import Mapping
from math import isclose
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.export.destination import stage
from harness.export.samples import gold_packages, members, sample_packages
from harness.export.schedule import Period
from harness.export.scoresheet import Scoresheet
from harness.problems import HarnessError, quoted
from harness.task.task import Task


def rehearse(task: Task, period: Period, sheet: Scoresheet, program: Path, reference: Mapping[str, bytes]) -> None:
    """Raise unless the sample submission is accepted, and the gold scores 1 in each of the phase's tracks."""
    where = f"nothing was exported, since the rehearsal of the phase {quoted(period.name)} failed"
    with TemporaryDirectory() as scratch:
        root = Path(scratch)
        stage(root / "ref", reference)
        for package in sample_packages(task, period.tracks).values():
            _scored(program, root, package, f"{where}: the sample submission was rejected.")
        packages = gold_packages(task, period.tracks).values()
        results = [_scored(program, root, package, f"{where}: the gold was rejected.") for package in packages]
    for track in period.tracks:
        key = [c.key for c in sheet.columns if c.tracks == [track.name] and c.metric is None][-1]
        score = max((figures[key] for figures in results if key in figures), default=0.0)
        if not isclose(score, 1):
            raise HarnessError(
                f"{where}: in the track {quoted(track.name)} the gold itself scores {score:g}, not 1. Check that the "
                f"gold has the classes that {track.metric.heading} needs."
            )


def _scored(program: Path, root: Path, package: bytes, failure: str) -> dict[str, float]:
    files = members(package)
    if {"metadata", "metadata.yaml"} & set(files):
        raise HarnessError(f"{failure} The worker would run a file called metadata. Change `submission.name`.")
    with TemporaryDirectory() as scratch:
        upload = stage(Path(scratch) / "res", files).rename(root / "res")
        command = [sys.executable, "-E", str(program / "score.py"), str(root), scratch]
        done = subprocess.run(command, cwd=program, capture_output=True, encoding="utf-8", check=False)
        upload.rename(Path(scratch) / "res")
        if done.returncode:
            raise HarnessError(f"{failure}\n{done.stderr.strip()}")
        figures: dict[str, float] = json.loads((Path(scratch) / "scores.json").read_bytes())
        return figures
