"""Checking and scoring runs one by one, from files or from plain sequences."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from harness.evaluation.judging import judge_of, no_gold, skipped_files, validated
from harness.evaluation.measuring import Yardstick
from harness.evaluation.results import RunResults, Scores
from harness.evaluation.sequences import encode
from harness.problems import HarnessError
from harness.scoring.metrics import Metric
from harness.scoring.scorer import Scorer
from harness.submission.inbox import Paths, check
from harness.task.loading import as_task, gold_task
from harness.task.schema import build
from harness.task.spec import Policy
from harness.task.task import Task


def score(
    gold: Iterable[object],
    predicted: Iterable[object],
    metric: Metric | str | Mapping[str, Any] = "macro_f1",
    *,
    labels: Iterable[object] | None = None,
    groups: Iterable[object] | None = None,
    interval: bool = True,
    missing: Policy = "reject",
    unknown: Policy = "reject",
    seed: int = 0,
) -> Scores:
    """Score predictions against gold: lists, arrays, Series or mappings from id to label, of strings or numbers.

    `metric` is a name, or a table as in a task file. `labels` gives the classes and their order; if the gold has
    others, the average is over these alone, as in scikit-learn. `groups` marks items that are not independent, such as
    one author's. `missing="wrong"` counts None and NaN as errors, and `unknown="wrong"` a prediction outside `labels`.
    """
    chosen = _as_metric(metric)
    truth, guess, averaged = encode(gold, predicted, labels, groups, missing=missing, unknown=unknown)
    scorer = Scorer(replace(chosen, labels=averaged) if averaged else chosen, truth.labels.names)
    yardstick = Yardstick(scorer, truth.labels, truth.codes, truth.groups, truth.digest, seed)
    return yardstick.measure(guess, interval=interval)


def validate(runs: Paths, *, task: Task | str | Path | None = None, track: str | None = None) -> RunResults:
    """Check run files, folders or packages. Validity never depends on gold labels."""
    task = as_task(task)
    inbox = check(task, runs, track=track)
    return RunResults(task.title, task.note, tuple(validated(task, run) for run in inbox.runs), skipped_files(inbox))


def score_run(
    runs: Paths,
    *,
    task: Task | str | Path | None = None,
    track: str | None = None,
    gold: str | Path | None = None,
    label: str | None = None,
    metric: Metric | str | None = None,
    seed: int = 0,
) -> RunResults:
    """Score a run file, or several, in each track that it is for.

    With `gold`, a file of true labels in the column `label`, there is no task. `metric` replaces the tracks' own.
    """
    task = scoring_task(task, gold, label, metric)
    inbox = check(task, runs, track=track)
    tracks = [task.tracks[name] for name in dict.fromkeys(run.track for run in inbox.runs)]
    judges = {track.name: judge for track in tracks if (judge := judge_of(task, track, seed))}
    if tracks and not judges and all(run.valid for run in inbox.runs):
        raise no_gold(task, tracks[0])
    results = [judges[run.track].result(run) if run.track in judges else validated(task, run) for run in inbox.runs]
    private = {
        name: partial(judge.details, [run for run in inbox.runs if run.track == name]) for name, judge in judges.items()
    }
    return RunResults(task.title, task.note, tuple(results), skipped_files(inbox), private)


def scoring_task(
    task: Task | str | Path | None, gold: str | Path | None, label: str | None, metric: Metric | str | None
) -> Task:
    """The task to score by: the one given, or the one that a gold file implies, with another metric if asked."""
    if gold is not None:
        if task is not None:
            raise HarnessError("--gold takes the place of a task file. Give --gold or --task, not both.")
        return gold_task(gold, metric or "macro_f1", label)
    if label is not None:
        raise HarnessError("--label names a column of the --gold file. In a task, choose with --track.")
    task = as_task(task)
    if metric is None:
        return task
    chosen = _as_metric(metric)
    return replace(task, tracks={name: replace(track, metric=chosen) for name, track in task.tracks.items()})


def _as_metric(metric: Metric | str | Mapping[str, Any]) -> Metric:
    if isinstance(metric, Mapping):
        return build(Metric, dict(metric), "metric")
    return Metric(metric) if isinstance(metric, str) else metric
