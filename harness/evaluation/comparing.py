"""Two runs side by side: the difference, its interval, a paired test, and where they differ by class."""

from pathlib import Path

import numpy as np

from harness.evaluation.judging import judge_of, no_gold
from harness.evaluation.results import ClassDifference, Comparison
from harness.evaluation.single import scoring_task
from harness.problems import HarnessError, listed, quoted
from harness.scoring.metrics import Metric
from harness.submission.inbox import check
from harness.submission.runs import Run
from harness.task.task import Task


def compare(
    a: str | Path,
    b: str | Path,
    *,
    task: Task | str | Path | None = None,
    track: str | None = None,
    gold: str | Path | None = None,
    label: str | None = None,
    metric: Metric | str | None = None,
    seed: int = 0,
) -> Comparison:
    """Compare two run files in one track. The difference is a's score minus b's. The options are `score_run`'s."""
    task = scoring_task(task, gold, label, metric)
    name, first, second = _in_one_track(_valid_runs(task, Path(a), track), _valid_runs(task, Path(b), track))
    if (judge := judge_of(task, task.tracks[name], seed)) is None:
        raise no_gold(task, task.tracks[name])
    one, other = judge.result(first), judge.result(second)
    if one.scores is None or other.scores is None or one.score is None:
        raise HarnessError(f"{judge.yardstick.metric.heading} is undefined on this gold. Choose another with --metric.")

    truth, classes = judge.yardstick.gold, judge.yardstick.scorer.classes
    hit_a, hit_b = judge.predictions(first) == truth, judge.predictions(second) == truth
    only = [np.bincount(truth[own], minlength=classes).tolist() for own in (hit_a & ~hit_b, hit_b & ~hit_a)]
    differences = tuple(
        ClassDifference(x.label, x.title, x.support, x.f1, y.f1, x.f1 - y.f1, only_a, only_b)
        for x, y, only_a, only_b in zip(one.scores.classes, other.scores.classes, *only, strict=True)
    )
    (pair,) = judge.contest([first, second], [one, other]).pairs
    return Comparison(task.title, task.note, name, one, other, pair, judge.test_method, differences)


def _valid_runs(task: Task, path: Path, track: str | None) -> list[Run]:
    """The runs at a path: one file, in each track that it is valid for."""
    inbox = check(task, [path], track=track)
    if valid := [run for run in inbox.runs if run.valid]:
        return valid
    faults = [problem.located(run.file) for run in inbox.runs for problem in run.problems]
    faults += [file.problem.located(file.file) for file in inbox.skipped]
    raise HarnessError("\n".join([f"{path} holds no valid run, so there is nothing to compare.", *faults]))


def _in_one_track(first: list[Run], second: list[Run]) -> tuple[str, Run, Run]:
    tracks = [[run.track for run in runs] for runs in (first, second)]
    common = [name for name in dict.fromkeys(tracks[0]) if name in tracks[1]]
    if not common:
        raise HarnessError(
            f"{first[0].file} is a run for {listed(tracks[0])} and {second[0].file} for {listed(tracks[1])}. "
            "If they label the same items, name one of these tracks with --track."
        )
    if len(common) > 1:
        raise HarnessError(f"name the track with --track: both runs are for {listed(common)}.")
    sides = [[run for run in runs if run.track == common[0]] for runs in (first, second)]
    for side in sides:
        if len(side) > 1:
            files = listed(run.file for run in side)
            raise HarnessError(f"{files} are all runs for {quoted(common[0])}. Name one file on each side.")
    return common[0], sides[0][0], sides[1][0]
