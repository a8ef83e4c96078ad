"""Scores, comparisons and leaderboards as the terminal shows them."""

from collections.abc import Iterable

from harness.cli.console import say, say_table, warn, warn_problems
from harness.evaluation.display import FINE, bracketed, rank_range, rounded
from harness.evaluation.results import Comparison, RunResult, RunResults, Scores, Skipped
from harness.evaluation.standings import Leaderboard, Overall, TrackResult
from harness.problems import counted
from harness.scoring.metrics import METRICS

_BESIDE = ("accuracy", "macro_f1", "weighted_f1")


def warn_of(runs: Iterable[RunResult], skipped: Iterable[Skipped] = ()) -> None:
    """Print every problem in full, once, though its file may serve several tracks."""
    for file, problem in dict.fromkeys((run.file, problem) for run in runs for problem in run.problems):
        warn_problems(file, [problem])
    for other in skipped:
        warn_problems(other.file, [other.problem])


def warn_of_field(board: Leaderboard) -> None:
    """Print every problem of a leaderboard's files, and the files that it does not show."""
    warn_of([*(run for track in board.tracks.values() for run in track.runs), *board.unscored], board.skipped)
    for run in board.unscored:
        warn(f"{run.file}: note: not scored, since the gold of the track {run.track} is not here.")
    for file in board.withdrawn:
        warn(f"{file}: note: withdrawn, so left out of the report.")


def show_validity(result: RunResults) -> None:
    """A line per file and track."""
    rows = [(run.file, run.team, run.track, "valid" if run.valid else "invalid") for run in result.runs]
    rows += [(file.file, file.team or "", "", f"skipped: {file.problem.kind}") for file in result.skipped]
    say_table(["File", "Team", "Track", "Result"], rows)


def show_scores(result: RunResults) -> None:
    """Each run's score, its classes and its slices."""
    for number, run in enumerate(result.runs):
        say(("\n" if number else "") + f"{run.file}, track {run.track}")
        if run.scores:
            _show_figures(run.scores)
        else:
            say("Valid, but the gold of this track is not here." if run.valid else "Invalid, so not scored.")


def show_comparison(result: Comparison) -> None:
    """Both scores, the difference, the verdict and the classes."""
    rows = [(name, run.file, *_estimate(run)) for name, run in (("A", result.a), ("B", result.b))]
    pair, heading = result.pair, result.a.scores.metric.heading if result.a.scores else ""
    difference = rounded(pair.difference, FINE, signed=True), bracketed(pair.interval, FINE, signed=True)
    say_table(["", "Run", heading, "95% interval"], [*rows, ("", "A minus B", *difference)], right=(2, 3))
    say(f"\n{result.verdict} {result.test}\n")
    classes = [
        (c.label, rounded(c.f1_a), rounded(c.f1_b), rounded(c.difference, signed=True), c.only_a, c.only_b, c.support)
        for c in result.classes
    ]
    header = ["Class", "F1 of A", "F1 of B", "Difference", "Only A right", "Only B right", "Support"]
    say_table(header, classes, right=range(1, 7))


def show_leaderboard(board: Leaderboard) -> None:
    """Each track's headline and table, and the overall table."""
    say(board.title + (f"\n{board.note}" if board.note else "") + "\n")
    for track in board.tracks.values():
        say(f"{track.name}: {track.headline.text}\n")
        if track.runs:
            _show_track(track)
            say()
    if board.overall:
        _show_overall(board.overall)
        say()
    if any(len(track.ranked) > 1 for track in board.tracks.values()):
        say("A group means only that its runs are not separated from its first.")
    if board.skipped:
        say(f"{counted(len(board.skipped), 'other file')} could not be ranked; the report gives the reasons.")


def _show_figures(scores: Scores) -> None:
    interval = f", 95% interval {bracketed(scores.interval, FINE)}" if scores.interval else ""
    groups = f" in {counted(scores.groups, 'group')}" if scores.groups else ""
    say(f"{scores.metric.heading} {rounded(scores.score, FINE)}{interval}, on {counted(scores.items, 'item')}{groups}")
    others = [name for name in _BESIDE if name != scores.metric.name or scores.metric.labels]
    say(", ".join(f"{METRICS[name].title} {rounded(scores.metrics[name], FINE)}" for name in others) + "\n")
    rows = [(row.label, *map(rounded, (row.precision, row.recall, row.f1)), row.support) for row in scores.classes]
    say_table(["Class", "Precision", "Recall", "F1", "Support"], rows, right=range(1, 5))
    for slices in scores.slices:
        if slices.rows:
            say()
            cells = [(row.value, rounded(row.score), row.items) for row in slices.rows]
            say_table([slices.column, scores.metric.heading, "Items"], cells, right=(1, 2))


def _show_track(track: TrackResult) -> None:
    rows = [
        (
            *(run.rank or "", run.rank_group or "", run.team, *_estimate(run)),
            *(rounded(run.scores.metrics[metric.name] if run.scores else None, FINE) for metric in track.shown),
            *(rank_range(run.rank_range) if run.rank else "", run.file, _remarks(run)),
        )
        for run in [*track.table, *(run for run in track.unranked if run.status == "surplus"), *track.invalid]
    ]
    header = ["Rank", "Group", "Team", track.metric.heading, "95% interval", *(m.heading for m in track.shown)]
    columns = len(header) + 2 + any(row[-1] for row in rows)
    header, right = [*header, "Ranks", "Run", "Remark"], (0, 1, *range(3, len(header) + 1))
    say_table(header[:columns], [row[:columns] for row in rows], right=right)


def _show_overall(overall: Overall) -> None:
    say("Overall, by mean score:\n")
    rows = [(row.rank or "", row.team, *(rounded(s, FINE) for s in (row.score, *row.scores))) for row in overall.rows]
    say_table(["Rank", "Team", "Mean", *overall.tracks], rows, right=(0, *range(2, 3 + len(overall.tracks))))


def _estimate(run: RunResult) -> tuple[str, str]:
    return rounded(run.score, FINE), bracketed(run.interval, FINE)


def _remarks(run: RunResult) -> str:
    pardon = run.allow and f"pardoned: {', '.join(run.allow)}"
    return "; ".join(remark for remark in (run.reason, pardon) if remark)
