"""A run's page in a leaderboard, and the sections that it shares with other reports of one run."""

from harness.evaluation.display import rank_range
from harness.evaluation.results import RunResult
from harness.evaluation.standings import Leaderboard
from harness.problems import counted
from harness.report import cells
from harness.report.model import Cell, Page, Section, Text
from harness.report.naming import NamedTrack, full_name
from harness.report.provenance import FeatureScreen, features_of, provenance_of
from harness.report.rank_tables import remarks, rivals_table
from harness.report.run_tables import classes_of, confusion_of, key_figures, metrics_of, problems_of, slices_of


def run_page(board: Leaderboard, track: NamedTrack, run: RunResult, screen: FeatureScreen) -> Page:
    """A scored run, with its place in the field."""
    assert run.scores is not None
    field = len(track.result.ranked)
    if run.rank is None:
        standing = [("Rank", cells.NONE._replace(remark=run.reason))]
    else:
        ranks = f"of {field:,}" + (f"; 95% range {rank_range(run.rank_range)}" if run.rank_range and field > 1 else "")
        standing = [("Rank", cells.count(run.rank)._replace(remark=ranks))]
        if run.chosen_from and run.chosen_from > 1:
            standing.append(("Chosen from", Cell(counted(run.chosen_from, "run"))))
    opening = Section(
        "", [key_figures(run.scores, run, standing), *[Text(f"Note: {remarks(run)}")] * bool(remarks(run))]
    )
    rivals = Section("Against the field", [rivals_table(track, run)] if run.rank and field > 1 else [])
    *figures, origin = run_sections(run, "", screen)
    return Page(
        track.run_path(run),
        full_name(run, track.short[run.file]),
        [opening, *figures, rivals, origin],
        note=board.note,
        trail=[Cell(board.title, link="index.html"), Cell(track.result.name, link=track.path)],
    )


def run_sections(run: RunResult, prefix: str, screen: FeatureScreen | None) -> list[Section]:
    """All that is known of one run by itself, its origin last. Without a screen it is for its own team's eyes only."""
    problems = [problem for problem in run.problems if screen or problem.kind != "identical-run"]
    origin = Section("Provenance", [*problems_of(problems, prefix, messages=not screen), provenance_of(run)])
    if not (scores := run.scores):
        return [origin]
    return [
        Section(
            "Classes", [classes_of(scores, prefix), confusion_of(scores, prefix), *features_of(run, prefix, screen)]
        ),
        Section(
            "Metrics and slices" if scores.slices else "Metrics",
            [metrics_of(scores, prefix), *slices_of(scores.slices, scores.metric.heading, prefix)],
        ),
        origin,
    ]
