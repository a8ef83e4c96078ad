"""The report for those who hold the gold: teams' sheets, error browsers, and items whose gold is in doubt."""

from collections.abc import Iterator

from harness.evaluation.private import PrivateDetails
from harness.evaluation.results import RunResult, Skipped
from harness.evaluation.standings import Leaderboard
from harness.problems import counted
from harness.report import cells
from harness.report.as_csv import rows_csv, table_csv
from harness.report.as_html import page_html
from harness.report.files import Files
from harness.report.model import PRIVATE_MARKER, Block, Cell, Column, Links, Page, Report, Section, Table, Text
from harness.report.naming import NamedTrack, full_name, named_tracks
from harness.report.run_tables import confusion_of, problems_of, refused_table, slices_of
from harness.report.sheets import team_sheets
from harness.report.text import shortened

_WARNING = "Private: this page shows items or gold labels. Do not publish it."
_HOME = "index.html"
_ITEMS, _CELLS, _CHARACTERS = 5000, 500, 5000  # on one page, and of one text; items.csv has everything


def private_report(board: Leaderboard) -> Report:
    """Everything that the default report must not hold."""
    sheets = team_sheets(board)
    files: Files = {page.path: page_html(page) for page in sheets.values()}
    links = Links("Teams", [Cell(team, link=page.path) for team, page in sheets.items()])
    advice = Text("Send each team its own sheet before you publish. It is one file, with no rank and no other team.")
    sections = [Section("Results sheets", [advice, links] if sheets else [])]
    for track in named_tracks(board):
        if runs := [run for run in track.result.runs if run.scores]:
            details = track.result.private()
            doubts = _doubts_page(board, track, details)
            for page in (doubts, *(_errors_page(board, track, run, details) for run in runs)):
                files[page.path] = page_html(page)
            tables = {
                f"tracks/{track.stem}.doubtful.csv": table_csv(_doubts(track, details, whole=True)),
                f"tracks/{track.stem}.items.csv": _items_csv(details),
            }
            files |= tables
            found = Cell(f"{counted(len(details.suspects), 'item')} that nearly every run gets wrong", link=doubts.path)
            more = Links("Items", [found, *(Cell(name.partition(".")[2], link=name) for name in tables)])
            sections.append(Section(track.result.name, [more, _browsers(track, runs)]))
    invalid = [run for track in board.tracks.values() for run in track.invalid]
    refused: list[RunResult | Skipped] = [*invalid, *board.unscored, *board.skipped]
    sections.append(Section("Not scored", refused_table("refused", "Files and their problems", refused, messages=True)))
    home = Page(_HOME, board.title, sections, "For those who hold the gold", board.note, warning=_WARNING)
    return Report(
        {_HOME: page_html(home), PRIVATE_MARKER: "This folder shows items and gold labels. Do not publish it.\n"}
        | files
    )


def _errors_path(track: NamedTrack, run: RunResult) -> str:
    return f"tracks/{track.stem}/{track.stems[run.file]}.errors.html"


def _browsers(track: NamedTrack, runs: list[RunResult]) -> Table:
    columns = [Column("Team"), Column("Run"), Column(track.result.metric.heading, "number"), Column("Rank", "number")]
    rows = [
        [
            *(Cell(run.team), Cell(track.short[run.file], link=_errors_path(track, run))),
            *(cells.score(run.score, cells.FINE), cells.count(run.rank)),
        ]
        for run in runs
    ]
    return Table(f"{track.stem}.runs", "Error browsers", columns, rows, "Open a run to read its errors.", key=1)


def _errors_page(board: Leaderboard, track: NamedTrack, run: RunResult, details: PrivateDetails) -> Page:
    assert run.scores is not None
    every = details.mistakes(run.file)
    mistakes = dict(sorted(every.items(), key=lambda cell: (-len(cell[1]), cell[0]))[:_CELLS])
    path, titles = _errors_path(track, run), [*track.result.titles, "no class"]
    limit = _ITEMS if sum(map(len, mistakes.values())) <= _ITEMS else max(20, _ITEMS // len(mistakes))

    def lists() -> Iterator[Block]:
        for (gold, predicted), positions in mistakes.items():
            items = [details.items[position] for position in positions[:limit]]
            yield Table(
                f"cell-{gold}-{predicted}",
                f"{titles[gold]} taken for {titles[predicted]}: {counted(len(positions), 'item')}",
                [Column("Item"), Column("Text", "prose")],
                [[Cell(item.key), Cell(shortened(item.text or "", _CHARACTERS))] for item in items],
                f"These are the first {limit:,}; items.csv has them all." * (len(items) < len(positions)),
                folded=True,
            )
        if len(mistakes) < len(every):
            yield Text(f"These are the {_CELLS} largest of {len(every):,} cells; items.csv has them all.", "quiet")

    def link(gold: int, predicted: int) -> str | None:
        return f"{path}#cell-{gold}-{predicted}" if (gold, predicted) in mistakes else None

    sections = [
        Section("", [confusion_of(run.scores, "", link)]),
        Section("Errors", list(lists())),
        Section("Slices", slices_of(details.slices.get(run.file, ()), run.scores.metric.heading, "")),
        Section("Problems", problems_of(run.problems, "", messages=True)),
    ]
    return _page(board, track, path, f"Errors of {full_name(run, track.short[run.file])}", sections)


def _doubts_page(board: Leaderboard, track: NamedTrack, details: PrivateDetails) -> Page:
    none = "No item is wrong in nearly every run." if details.voters >= 3 else "This needs three ranked runs or more."
    sections = [Section("", [_doubts(track, details) if details.suspects else Text(none, "answer")])]
    return _page(board, track, f"tracks/{track.stem}.doubtful.html", "Items that nearly every run gets wrong", sections)


def _doubts(track: NamedTrack, details: PrivateDetails, *, whole: bool = False) -> Table:
    titles = dict(zip(details.labels, track.result.titles, strict=True))
    suspects = details.suspects if whole else details.suspects[:_ITEMS]
    columns = [Column("Item"), Column("Gold"), Column("Runs wrong", "number"), Column("Taken for")]
    columns += [Column("Votes", "number"), Column("Text", "prose")]
    rows = [
        [
            *(Cell(row.item.key), Cell(track.result.titles[row.item.gold]), cells.count(row.wrong)),
            *(cells.NONE if row.favourite is None else Cell(titles[row.favourite]), cells.count(row.votes)),
            Cell((row.item.text or "") if whole else shortened(row.item.text or "", _CHARACTERS)),
        ]
        for row in suspects
    ]
    note = f"Of {counted(details.voters, 'ranked run')}. Where they agree on another label, the gold is often in error."
    if len(suspects) < len(details.suspects):
        note += f" These are the first {len(suspects):,}; doubtful.csv has them all."
    return Table("doubtful", "Most often wrong first", columns, rows, note)


def _items_csv(details: PrivateDetails) -> str:
    labels = [*details.labels, None]
    predictions = ([labels[code] for code in codes.tolist()] for codes in details.predictions.values())
    rows = (
        [item.key, item.text, labels[item.gold], *given]
        for item, *given in zip(details.items, *predictions, strict=True)
    )
    return rows_csv(["item", "text", "gold", *details.predictions], rows)


def _page(board: Leaderboard, track: NamedTrack, path: str, title: str, sections: list[Section]) -> Page:
    trail = [Cell(board.title, link=_HOME), Cell(track.result.name)]
    return Page(path, title, sections, note=board.note, trail=trail, warning=_WARNING)
