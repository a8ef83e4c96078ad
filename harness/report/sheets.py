"""A results sheet for each team, made from that team's runs alone."""

from harness.evaluation.results import RunResult, Skipped
from harness.evaluation.standings import Leaderboard
from harness.report import cells
from harness.report.model import Cell, Column, Page, Section, Table
from harness.report.naming import short_names
from harness.report.run_page import run_sections
from harness.report.run_tables import refused_table
from harness.report.single import opening
from harness.report.text import slugs


def team_sheets(board: Leaderboard) -> dict[str, Page]:
    """By team, a page with no link to any other."""
    runs = [*(run for track in board.tracks.values() for run in track.runs), *board.unscored]
    teams = sorted({run.team for run in runs} | {file.team for file in board.skipped if file.team})
    return {
        team: _sheet(
            board,
            team,
            f"teams/{stem}.html",
            [run for run in runs if run.team == team],
            [file for file in board.skipped if file.team == team],
        )
        for team, stem in zip(teams, slugs(teams), strict=True)
    }


def _sheet(board: Leaderboard, team: str, path: str, runs: list[RunResult], skipped: list[Skipped]) -> Page:
    short = short_names(runs)
    columns = [Column("Track"), Column("Run"), Column("Metric"), Column("Score", "number")]
    columns += [Column("95% interval", "number"), Column("Status")]
    rows = [
        [
            *(Cell(run.track), Cell(short[run.file])),
            Cell(run.scores.metric.heading) if run.scores else cells.NONE,
            *(cells.score(run.score, cells.FINE), cells.interval(run.interval, cells.FINE)),
            Cell(_status(run), remark=f"pardoned: {', '.join(run.allow)}" if run.allow else ""),
        ]
        for run in runs
    ]
    note = "Please check that these are the runs you sent, and tell the organisers of anything amiss."
    summary = [Table("runs", "Your runs", columns, rows, note, key=1)] if rows else []
    sections = [Section("", [*summary, *refused_table("skipped", "Files not scored", skipped, messages=True)])]
    for number, run in enumerate(runs, 1):
        blocks = [block for part in run_sections(run, f"run-{number}-", None) for block in part.blocks]
        sections.append(Section(f"{run.track}: {short[run.file]}", [opening(run), *blocks]))
    warning = "For this team only, until the results are published."
    return Page(path, f"Results of {team}", sections, note=board.note, trail=[Cell(board.title)], warning=warning)


def _status(run: RunResult) -> str:
    if not run.valid:
        return "invalid"
    return "will be ranked" if run.rank else run.reason or "valid"
