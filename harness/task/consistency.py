"""Checks that a task file's tables agree with each other. No data is read."""

import re
from collections.abc import Collection, Iterable

from harness.formats.headers import name_key
from harness.problems import HarnessError, listed, quoted, suggestion
from harness.scoring.metrics import Metric
from harness.task.task import Task


def check_task(task: Task) -> None:
    """Raise for the first name that refers to nothing, and for a role that would hand out gold."""
    for name, track in task.tracks.items():
        _known([track.split], task.splits, f"tracks.{name}.split", "split")
        if track.train != ("train",):
            _known(track.train, task.splits, f"tracks.{name}.train", "split")
        if track.labels is not None:
            track.metric.check(list(track.labels))
    for metric in task.ranking.show:
        if metric != "credit":
            Metric(metric)
    _known(task.ranking.overall, task.tracks, "ranking.overall", "track")
    for phase in task.phases:
        _known(phase.tracks, task.tracks, "phases.tracks", "track")
    _check_roles(task)
    _check_submission(task)


def _known(names: Iterable[str], known: Collection[str], where: str, noun: str) -> None:
    for name in names:
        if name not in known:
            hint = suggestion(name, known) or f" The choices are {listed(known) or 'none'}."
            raise HarnessError(f"`{where}` names {quoted(name)}, which is no {noun}.{hint}")


def _check_roles(task: Task) -> None:
    described = {name for split in task.splits.values() for name in (split.group, *split.slices) if name}
    for split in task.splits.values():
        _known(split.private, described, "private", "group or slice column (no other is ever released)")
        labels = {name_key(task.label_column(track, split.name)) for track in task.tracks.values()}
        for name in (split.id, split.text, split.group, *split.slices):
            if name and name not in split.private and name_key(name) in (labels or {name_key(split.label)}):
                raise HarnessError(
                    f"the label column {quoted(name)} is also an id, text, group or slice, so systems would see the "
                    "gold. To break scores down by it, list it under `private` too."
                )
        for name in split.slices:
            if name in ("id", "text", "label", "group") and name not in (split.group, *split.private):
                raise HarnessError(f"a slice cannot be called {quoted(name)}. Copy the column with `derive`.")
        if split.columns and len(set(split.columns)) < len(split.columns):
            raise HarnessError(f"`columns` has a name twice: {listed(split.columns)}.")


def _check_submission(task: Task) -> None:
    rules = task.submission
    if rules.max_runs is not None and rules.max_runs < 1:
        raise HarnessError("`submission.max_runs` must be 1 or more. Leave it out for no limit.")
    for key, pattern, fields in (
        ("name", rules.name or "", ("team", "system", "track", "run")),
        ("package", rules.package, ("team", "track", "run")),
    ):
        _known(re.findall(r"\{([^{}]*)\}", pattern), fields, f"submission.{key}", "field")
        if re.search(r"^[/.]|\.\.|[\\:]", pattern):
            raise HarnessError(f"`submission.{key}` must be a plain relative name, not {quoted(pattern)}.")
