"""A leaderboard's report: the overview, and every file under it."""

from collections.abc import Iterable
from dataclasses import replace

from harness.evaluation.standings import Leaderboard
from harness.problems import counted
from harness.report import cells
from harness.report.as_pdf import figure_files
from harness.report.files import Files, json_file, page_files, table_files
from harness.report.flat import flat_files
from harness.report.model import Block, Cell, Column, Links, Page, Report, Section, Table, Text
from harness.report.naming import NamedTrack, named_tracks
from harness.report.provenance import FeatureScreen
from harness.report.rank_tables import overall_table
from harness.report.run_page import run_page
from harness.report.run_tables import classes_of, confusion_of, refused_table
from harness.report.track_page import about, standing, track_page


def leaderboard_report(board: Leaderboard) -> Report:
    """All that may be published."""
    tracks = named_tracks(board)
    data: Files = {"results.json": json_file(board.to_json())} | flat_files(board)
    files = page_files(_overview(board, tracks, data)) | data
    for track in tracks:
        files |= _track_files(board, track)
    return Report(files)


def _track_files(board: Leaderboard, track: NamedTrack) -> Files:
    page = track_page(board, track)
    tables = [block for block in page.blocks() if isinstance(block, Table) and block.export and block.rows]
    for leader in track.result.ranked[:1]:
        assert leader.scores is not None
        for table in (make(leader.scores, f"{track.stem}.leader-") for make in (classes_of, confusion_of)):
            tables.append(replace(table, title=f"{table.title} of {track.names[leader.file]}"))
    paper = figure_files(tables, page)
    for table in tables:
        paper |= table_files(table, page)

    downloads = [_downloads(kind, (name for name in paper if name.endswith(end))) for kind, end in _PAPER]
    page = replace(page, sections=[*page.sections, Section("For a paper", downloads if paper else [])])
    files = page_files(page, tables=False) | paper
    screen = FeatureScreen(track.result.private)
    for run in track.result.runs:
        if run.scores:
            files |= page_files(run_page(board, track, run, screen), tables=False)
    return files


_PAPER = [("PDF figures", ".pdf"), ("LaTeX tables", ".tex"), ("CSV tables", ".csv")]


def _downloads(title: str, names: Iterable[str]) -> Links:
    return Links(title, [Cell(name.split(".")[-2], link=name) for name in names])


def _overview(board: Leaderboard, tracks: list[NamedTrack], data: Iterable[str]) -> Page:
    entered = [track for track in tracks if track.result.runs]
    runs = [run for track in entered for run in track.result.runs]
    opening: list[Block] = [_leaders(tracks)] if len(entered) > 1 else []
    opening += [] if entered else [Text("No run was scored.", "answer")]
    sections = [Section("", opening), Section("Overall", [overall_table(board.overall)] if board.overall else [])]
    for track in entered:
        more = Links("", [Cell(f"Tests, classes and every run of {track.result.name} →", link=track.path)])
        blocks = [replace(block, export=False) if isinstance(block, Table) else block for block in standing(track)]
        sections.append(Section(track.result.name, [Text(about(track.result), "quiet"), *blocks, more]))

    refused = [
        *refused_table("invalid", "Invalid runs", [run for run in runs if not run.valid]),
        *refused_table("unscored", "Runs of tracks without gold", board.unscored),
        *refused_table("skipped", "Other files", board.skipped),
    ]
    sections.append(Section("Not scored", refused))
    sections.append(Section("", [Links("Every figure, unrounded", [Cell(name, link=name) for name in data])]))
    counts = [(len(tracks), "track"), (len({run.team for run in runs}), "team"), (len(runs), "run")]
    subtitle = " · ".join(counted(*count) for count in counts)
    footer = f"{counted(board.resamples, 'resample')} · seed {board.seed}"
    return Page("index.html", board.title, sections, subtitle, board.note, footer=footer)


def _leaders(tracks: list[NamedTrack]) -> Table:
    def row(track: NamedTrack) -> list[Cell]:
        result, name = track.result, Cell(track.result.name, link=track.path)
        first = [run for run in result.ranked if run.rank == 1]
        if not first:
            return [name, cells.NONE, cells.NONE, Cell(result.metric.heading), Cell("no ranked run")]
        leader = track.run_cell(first[0])._replace(remark=f"tied with {len(first) - 1} more" * (len(first) > 1))
        rivals = len({run.team for run in result.ranked}) > 1
        verdict = "clear winner" if result.headline.winner else "no clear winner" if rivals else "the only team"
        score = cells.score(first[0].score, cells.FINE)
        return [name, leader, score, Cell(result.metric.heading), Cell(verdict, strong=bool(result.headline.winner))]

    columns = [Column("Track"), Column("First"), Column("Score", "number"), Column("Metric"), Column("Verdict")]
    note = "A clear winner beats every other team by more than chance, allowing for the runs that it chose from."
    return Table("leaders", "Who leads each track", columns, [row(track) for track in tracks], note)
