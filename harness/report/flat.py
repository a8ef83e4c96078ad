"""A whole leaderboard as tidy CSV files, with nothing rounded or left out."""

from collections.abc import Iterator

from harness.evaluation.results import RunResult, Scores
from harness.evaluation.standings import Leaderboard
from harness.report.as_csv import rows_csv
from harness.report.files import Files
from harness.scoring.metrics import METRICS

_Row = list[str | float | None]
_NO_INTERVAL = (None, None)


def flat_files(board: Leaderboard) -> Files:
    """leaderboard.csv has a row per run; the others one per run and class, run and slice value, and pair."""
    tracks = board.tracks.values()
    runs = (
        [
            *(track.name, run.team, run.file, run.rank, run.rank_group, track.metric.name, run.score),
            *(run.interval or _NO_INTERVAL),
            *(run.rank_range or _NO_INTERVAL),
            *(run.chosen_from, run.reason),
            *(run.scores.metrics.get(name) if run.scores else None for name in METRICS),
        ]
        for track in tracks
        for run in track.runs
    )
    classes: Iterator[_Row] = (
        [run.track, run.team, run.file, row.label, row.precision, row.recall, row.f1, row.support]
        for run, scores in _scored(board)
        for row in scores.classes
    )
    slices = [
        (run.track, run.team, run.file, slices.column, row.value, row.items, row.score)
        for run, scores in _scored(board)
        for slices in scores.slices
        for row in slices.rows
    ]
    pairs: Iterator[_Row] = (
        [track.name, pair.a, pair.b, pair.difference, *(pair.interval or _NO_INTERVAL), pair.p, pair.p_adjusted]
        for track in tracks
        for pair in track.pairs
    )
    whose = ["track", "team", "file"]
    standing = [
        "rank",
        "rank_group",
        "metric",
        "score",
        "low",
        "high",
        "rank_low",
        "rank_high",
        "chosen_from",
        "reason",
    ]
    files: Files = {
        "leaderboard.csv": rows_csv([*whose, *standing, *METRICS], runs),
        "classes.csv": rows_csv([*whose, "label", "precision", "recall", "f1", "support"], classes),
        "pairs.csv": rows_csv(["track", "a", "b", "difference", "low", "high", "p", "p_adjusted"], pairs),
    }
    if slices:
        files["slices.csv"] = rows_csv([*whose, "column", "value", "items", "score"], slices)
    return files


def _scored(board: Leaderboard) -> Iterator[tuple[RunResult, Scores]]:
    return ((run, run.scores) for track in board.tracks.values() for run in track.runs if run.scores)
