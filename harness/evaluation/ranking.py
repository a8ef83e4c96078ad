"""The leaderboard: collect the runs, score them, choose each team's, rank them and test the ranks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from harness.evaluation.field import analyse
from harness.evaluation.headline import headline
from harness.evaluation.judging import Contest, Judge, judge_of, no_gold, skipped_files, validated
from harness.evaluation.results import RunResult
from harness.evaluation.standings import Leaderboard, Overall, OverallRow, TrackResult
from harness.problems import HarnessError
from harness.progress import progress
from harness.scoring.intervals import RESAMPLES
from harness.scoring.metrics import Metric
from harness.scoring.paired import rank_groups, rank_ranges, ranks
from harness.submission.inbox import Paths, collect
from harness.submission.runs import Inbox, Run
from harness.task.loading import as_task
from harness.task.spec import Ranking, Track
from harness.task.task import Task

_REASONS = {"baseline": "baseline", "late": "late", "surplus": "past the limit on runs"}


def leaderboard(
    task: Task | str | Path | None = None,
    paths: Paths = (),
    *,
    index: str | Path | None = None,
    all_runs: bool = False,
    seed: int = 0,
) -> Leaderboard:
    """Score and rank the runs under `paths` (default: the workspace's runs/). `write_report` makes the pages.

    `all_runs` ranks every run of a team, whatever `select` and `max_runs` say.
    """
    task = as_task(task)
    inbox = collect(task, paths, index=index, limit=not all_runs)
    return rank_inbox(task, inbox, all_runs=all_runs, seed=seed)


def rank_inbox(task: Task, inbox: Inbox, *, all_runs: bool = False, seed: int = 0) -> Leaderboard:
    """The leaderboard of runs that are already collected."""
    rules = replace(task.ranking, select="all") if all_runs else task.ranking
    published = [run for run in inbox.runs if run.status != "withdrawn"]
    tracks = {
        name: _track_result(track, judge, [run for run in published if run.track == name], rules)
        for name, track in task.tracks.items()
        if (judge := judge_of(task, track, seed))
    }
    if not tracks:
        raise no_gold(task, task.track(next(iter(task.tracks), None)))
    if not inbox.runs and not inbox.skipped:
        raise HarnessError("there are no runs to rank. Put them in runs/, name their folder, or use `harness run`.")
    return Leaderboard(
        title=task.title,
        note=task.note,
        tracks=tracks,
        overall=_overall(rules, tracks) if rules.overall else None,
        skipped=skipped_files(inbox),
        seed=seed,
        resamples=RESAMPLES,
        unscored=tuple(validated(task, run) for run in published if run.track not in tracks),
        withdrawn=tuple(dict.fromkeys(run.file for run in inbox.runs if run.status == "withdrawn")),
    )


def _track_result(track: Track, judge: Judge, runs: list[Run], rules: Ranking) -> TrackResult:
    stick, results = judge.yardstick, []
    with progress(f"Scoring {track.name}", len(runs)) as advance:
        for run in runs:
            results.append(judge.result(run))
            advance()
    results = sorted(_selected(results, rules.select), key=_place)
    ranked, others = [run for run in results if not run.reason], [run for run in results if run.reason]
    by_file = {run.file: run for run in runs}
    entered = [by_file[run.file] for run in ranked]
    contest = judge.contest(entered, ranked) if ranked else None
    if contest:
        ranked = _with_ranks(ranked, contest, judge, dense=rules.ties == "dense")
    shown = [Metric(name) for name in dict.fromkeys(rules.show) if name != "credit"]
    return TrackResult(
        name=track.name,
        split=track.split,
        metric=track.metric,
        shown=tuple(metric for metric in shown if metric.name != track.metric.name or track.metric.labels),
        labels=stick.labels.names,
        titles=stick.labels.titles,
        items=len(judge.rows),
        excluded=len(judge.items) - len(judge.rows),
        groups=stick.group_count,
        select=rules.select,
        runs=(*ranked, *others),
        pairs=contest.pairs if contest else (),
        headline=headline(ranked, contest.p[0].tolist() if contest else [], track.metric.heading),
        field=analyse(stick, [judge.predictions(run) for run in entered]) if len(ranked) > 1 else None,
        interval_method=stick.interval_method,
        test_method=judge.test_method,
        signature=stick.signature,
        private=partial(judge.details, runs, entered),
    )


def _selected(runs: Sequence[RunResult], select: str) -> list[RunResult]:
    """Give each run that is not to be ranked its reason. The runs come in each team's order."""
    running = [run for run in runs if run.status == "ranked" and run.score is not None]
    tries = Counter(run.team for run in running)
    # The last entry for a team stays: its last run, or the earliest of its best.
    preferred = running if select == "last" else sorted(running, key=_shortfall)[::-1]
    chosen = {run.team: run.file for run in preferred}

    def judged(run: RunResult) -> RunResult:
        if not run.valid:
            return replace(run, reason="invalid")
        if run.status != "ranked":
            return replace(run, reason=_REASONS[run.status])
        if run.score is None:
            return replace(run, reason="the metric is undefined on this gold")
        reason = "" if select == "all" or chosen[run.team] == run.file else f"not the team's {select} run"
        return replace(run, reason=reason, chosen_from=tries[run.team])

    return [judged(run) for run in runs]


def _shortfall(run: RunResult) -> float:
    """Smaller for a better run, and equal for scores that differ only by rounding error."""
    return float("inf") if run.score is None else -round(run.score, 12)


def _place(run: RunResult) -> tuple[bool, float, str, str]:
    return not run.valid, _shortfall(run), run.team.casefold(), run.file


def _with_ranks(runs: list[RunResult], contest: Contest, judge: Judge, *, dense: bool) -> list[RunResult]:
    stick = judge.yardstick
    places = ranks(np.array([run.score for run in runs]), dense=dense).tolist()
    units = stick.group_count or len(stick.gold)
    ranges = rank_ranges(contest.entrants, contest.covariances, units, stick.seed, dense=dense).tolist()
    return [
        replace(run, rank=place, rank_group=group, rank_range=(best, worst) if run.interval else None)
        for run, place, group, (best, worst) in zip(runs, places, rank_groups(contest.adjusted), ranges, strict=True)
    ]


def _overall(rules: Ranking, tracks: dict[str, TrackResult]) -> Overall | None:
    """Teams by mean score. There is no such table while one of its tracks has no gold."""
    if not set(rules.overall) <= set(tracks):
        return None
    best = [{run.team: run.score for run in reversed(tracks[name].ranked)} for name in rules.overall]
    teams = sorted({team for scores in best for team in scores}, key=lambda team: (team.casefold(), team))
    scores = {team: tuple(track.get(team) for track in best) for team in teams}
    means = {team: float(np.mean(np.array(own, dtype=float))) for team, own in scores.items() if None not in own}
    places = dict(zip(means, ranks(np.array(list(means.values())), dense=rules.ties == "dense").tolist(), strict=True))
    rows = [OverallRow(team, places.get(team), means.get(team), scores[team]) for team in teams]
    return Overall(rules.overall, tuple(sorted(rows, key=lambda row: row.rank or len(rows) + 1)))
