"""The platform's leaderboard. All phases share it, so a column's key means the same in each."""

from collections.abc import Sequence
from dataclasses import replace

from harness.export.schedule import Period
from harness.export.scoresheet import Column, Scoresheet
from harness.report.text import one_line, shortened, slugs
from harness.scoring.metrics import METRICS
from harness.task.spec import Track
from harness.task.task import Task

_WIDTH = 36  # of a column's key and title


def scoresheets(task: Task, periods: Sequence[Period]) -> list[Scoresheet]:
    """Each phase's columns: the one that ranks, then one for each track and for each metric of `ranking.show`."""
    deciding = [_deciding(task, period) for period in periods]
    metrics = [track.metric for tracks in deciding for track in tracks]
    alike = all(metric == metrics[0] for metric in metrics)
    key, title = (metrics[0].name, metrics[0].heading) if alike else ("score", "Score")
    if any(len(tracks) > 1 for tracks in deciding):
        key, title = "mean", f"Mean {title}"
    if alike and all(len(period.tracks) == 1 for period in periods):
        shown = [name for name in dict.fromkeys(task.ranking.show) if name not in (key, "credit")]
        others = [Column(name, METRICS[name].title, list(task.tracks), name) for name in shown]
    else:
        others = _track_columns(task, periods, taken=key)
    sheets = []
    for period, tracks in zip(periods, deciding, strict=True):
        names = [track.name for track in period.tracks]
        columns = [Column(key, _title(title), [track.name for track in tracks])]
        columns += [replace(c, tracks=own) for c in others if (own := [name for name in c.tracks if name in names])]
        sheets.append(Scoresheet(names, period.public, columns))
    return sheets


def submission_rule(task: Task, periods: Sequence[Period]) -> str:
    """Which of a participant's uploads the platform shows."""
    if "{track}" in task.submission.package and any(len(period.tracks) > 1 for period in periods):
        return "Force_Latest_Multiple"  # one row each would hide all tracks but one
    return {"best": "Force_Best", "last": "Force_Last", "all": "Force_Latest_Multiple"}[task.ranking.select]


def _deciding(task: Task, period: Period) -> list[Track]:
    """The tracks that rank a phase. Beside private gold, public gold cannot: anyone can copy it."""
    tracks = [track for track in period.tracks if period.public or not task.splits[track.split].public]
    return [track for track in tracks if track.name in task.ranking.overall] or tracks


def _track_columns(task: Task, periods: Sequence[Period], *, taken: str) -> list[Column]:
    tracks = list({track.name: track for period in periods for track in period.tracks}.values())
    columns = [Column(track.name, f"{track.name}: {track.metric.heading}", [track.name]) for track in tracks]
    columns += [
        Column(f"{track.name} {name}", f"{track.name}: {METRICS[name].title}", [track.name], name)
        for track in tracks
        for name in dict.fromkeys(task.ranking.show)
        if name not in (track.metric.name, "credit")
    ]
    # Cutting may make two keys equal, so they are made distinct a second time.
    keys = slugs([taken, *(stem[: _WIDTH - 6] for stem in slugs(column.key for column in columns))])[1:]
    return [replace(column, key=key, title=_title(column.title)) for column, key in zip(columns, keys, strict=True)]


def _title(text: str) -> str:
    return shortened(one_line(text), _WIDTH)
