"""A track's page."""

from harness.evaluation.standings import Leaderboard, TrackResult
from harness.problems import counted
from harness.report.field_tables import (
    agreement_table,
    class_heat_table,
    combination_table,
    confused_table,
    hardest_table,
    slice_tables,
)
from harness.report.model import Block, Cell, Facts, Page, Section, Text
from harness.report.naming import NamedTrack
from harness.report.rank_tables import leaderboard_table, other_runs_table, significance_table
from harness.report.run_tables import refused_table


def track_page(board: Leaderboard, track: NamedTrack) -> Page:
    """The answer first, then the evidence, then what was left out and how it was all computed."""
    result, field = track.result, track.result.field
    sections = [Section("", standing(track))]
    if result.pairs:
        sections.append(Section("Which differences are real", [significance_table(track)]))
    if result.table:
        classes = [class_heat_table(track)]
        classes += [hardest_table(track, field), confused_table(track, field)] if field else []
        sections.append(Section("Classes", [table for table in classes if table.rows]))
        sections.append(Section("Slices", list(slice_tables(track))))
    if field:
        sections.append(Section("The field", [combination_table(track, field), agreement_table(track, field)]))
    others = other_runs_table(track)
    invalid = refused_table("invalid", "Invalid runs", result.invalid)
    method = {"Intervals": result.interval_method, "Tests": result.test_method, "Signature": result.signature}
    sections += [
        Section("Other runs", [*[others] * bool(others.rows), *invalid]),
        Section("Method", [Facts([(name, Cell(text)) for name, text in method.items() if text])]),
    ]
    trail = [Cell(board.title, link="index.html")]
    return Page(track.path, result.name, sections, about(result), board.note, trail)


def standing(track: NamedTrack) -> list[Block]:
    """The headline, and the leaderboard if any run is on it."""
    return [Text(track.result.headline.text, "answer"), *([leaderboard_table(track)] if track.result.table else [])]


def about(track: TrackResult) -> str:
    """What was scored, in a line."""
    items = counted(track.items, "item") + (f" in {counted(track.groups, 'group')}" if track.groups else "")
    parts = [
        f"{track.metric.heading} on split {track.split}",
        items + (f" ({track.excluded:,} more excluded)" if track.excluded else ""),
        f"{len(track.labels):,} {'class' if len(track.labels) == 1 else 'classes'}",
        counted(len(track.runs), "run") + (f", {len(track.invalid):,} invalid" if track.invalid else ""),
    ]
    return " · ".join(parts)
