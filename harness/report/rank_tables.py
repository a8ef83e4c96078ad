"""Tables of who is ahead of whom, and whether by more than chance."""

from itertools import pairwise

from harness.evaluation.display import p_value, rank_range
from harness.evaluation.results import Pair, RunResult
from harness.evaluation.standings import Overall
from harness.report import cells
from harness.report.axis import interval_plot
from harness.report.cells import FINE
from harness.report.classes import MATRIX_LIMIT
from harness.report.model import Cell, Column, Table
from harness.report.naming import NamedTrack

_NEIGHBOURS = 10  # on each side of a run, in its page's table of tests


def leaderboard_table(track: NamedTrack) -> Table:
    """The ranked runs, with baselines and late runs among them."""
    result, runs = track.result, track.result.table
    plot, marks = interval_plot(runs)
    columns = [
        Column("Rank", "number"),
        Column("Group", "number"),
        Column("Run" if result.select == "all" else "Team"),
        Column(result.metric.heading, "number"),
        plot,
        Column("95% interval", "number"),
        *(Column(metric.heading, "number") for metric in result.shown),
        Column("Rank range", "number"),
        Column("Runs", "number"),
    ]
    rows = [
        [
            cells.count(run.rank),
            cells.count(run.rank_group),
            track.run_cell(run)._replace(remark=remarks(run), tip=run.file),
            cells.score(run.score, FINE, strong=run.rank == 1),
            mark,
            cells.interval(run.interval, FINE),
            *(cells.score(run.scores.metrics[metric.name] if run.scores else None, FINE) for metric in result.shown),
            Cell(rank_range(run.rank_range)) if run.rank_range else cells.NONE,
            cells.count(run.chosen_from),
        ]
        for run, mark in zip(runs, marks, strict=True)
    ]
    groups = [(number, run.rank_group) for number, run in enumerate(runs) if run.rank_group]
    breaks = frozenset(number for (_, above), (number, group) in pairwise(groups) if group != above)
    note = (
        "Sharing a group means only that a run is not separated from its leader, the group's first run. Rank range "
        "covers 95% of the resamples. Runs is how many the team chose from."
    )
    alone = len({run.team for run in runs if run.rank_group == 1}) == 1
    if len({run.team for run in result.ranked}) > 1 and alone != bool(result.headline.winner):
        note += (
            " The headline allows for the leader's choice of runs, and groups for the number of pairs, so they differ."
        )
    return Table(f"{track.stem}.leaderboard", "Leaderboard", columns, rows, note, key=2, breaks=breaks)


def remarks(run: RunResult) -> str:
    """What must be said beside a run's score."""
    said = [
        run.status if run.status in ("baseline", "late") else "",
        f"pardoned: {', '.join(run.allow)}" if run.allow else "",
        "outside data" if run.record and run.record.outside_data else "",
        "identical to another run" if any(problem.kind == "identical-run" for problem in run.problems) else "",
        run.note,
    ]
    return "; ".join(filter(None, said))


def other_runs_table(track: NamedTrack) -> Table:
    """The scored runs that the leaderboard leaves out."""
    listed = {run.file for run in track.result.table}
    columns = [Column("Team"), Column("Run"), Column(track.result.metric.heading, "number")]
    columns += [Column("95% interval", "number"), Column("Why it has no rank")]
    rows = [
        [
            Cell(run.team),
            Cell(track.short[run.file], link=track.run_path(run), remark=remarks(run)),
            cells.score(run.score, FINE),
            cells.interval(run.interval, FINE),
            Cell(run.reason),
        ]
        for run in track.result.unranked
        if run.file not in listed
    ]
    note = "These runs were scored, but neither ranked nor tested."
    return Table(f"{track.stem}.other-runs", "Scored runs without a rank", columns, rows, note, key=1)


def significance_table(track: NamedTrack) -> Table:
    """Each ranked run against those below it."""
    result = track.result
    runs = result.ranked[:MATRIX_LIMIT]

    def cell(pair: Pair) -> Cell:
        return cells.p_value(pair.p_adjusted, strong=pair.separated)._replace(
            heat=0.3 if pair.separated else None,
            other=cells.difference(pair.difference, FINE).text,
            tip=f"before adjustment, {p_value(pair.p, named=True)}",
        )

    columns = [Column("Ahead ↓ Behind →"), *(Column(track.names[run.file], "number") for run in runs[1:])]
    rows = [
        [track.run_cell(run), *[Cell("")] * place, *(cell(result.pair(run.file, b.file)) for b in runs[place + 1 :])]
        for place, run in enumerate(runs[:-1])
    ]
    note = "Bold where the row's run beats the column's, at a Holm-adjusted p below 0.05."
    if len(runs) < len(result.ranked):
        note += f" These are the first {len(runs)} of {len(result.ranked):,} runs; pairs.csv has every pair."
    title, views = "Paired tests between ranked runs", ("Adjusted p", "Difference")
    return Table(f"{track.stem}.significance", title, columns, rows, note, matrix=True, square=True, views=views)


def rivals_table(track: NamedTrack, run: RunResult) -> Table:
    """One ranked run against the leader and its neighbours."""
    ranked = track.result.ranked
    place = next(place for place, other in enumerate(ranked) if other is run)
    near = [other for at, other in enumerate(ranked) if at != place and (at == 0 or abs(at - place) <= _NEIGHBOURS)]

    def row(other: RunResult) -> list[Cell]:
        pair = track.result.pair(run.file, other.file)
        difference, ends = pair.difference, pair.interval
        if pair.b == run.file:
            difference, ends = -difference, ends and (-ends[1], -ends[0])
        return [
            cells.count(other.rank),
            track.run_cell(other),
            cells.difference(difference, FINE),
            cells.interval(ends, FINE, signed=True),
            cells.p_value(pair.p),
            cells.p_value(pair.p_adjusted, strong=pair.separated),
        ]

    columns = [Column("Rank", "number"), Column("Against")]
    columns += [Column(title, "number") for title in ["Difference", "95% interval", "p", "Adjusted p"]]
    note = "The difference is this run's score minus the other's; an adjusted p in bold separates the two."
    if len(near) < len(ranked) - 1:
        note += " These are the leader and the nearest runs; pairs.csv has every pair."
    return Table("rivals", "Paired tests", columns, [row(other) for other in near], note, key=1, export=False)


def overall_table(overall: Overall) -> Table:
    """Teams by their mean over several tracks."""
    columns = [
        Column("Rank", "number"),
        Column("Team"),
        *(Column(name, "number") for name in ["Mean", *overall.tracks]),
    ]
    rows = [
        [
            cells.count(row.rank),
            Cell(row.team),
            cells.score(row.score, FINE, strong=row.rank == 1),
            *(cells.score(score, FINE) for score in row.scores),
        ]
        for row in overall.rows
    ]
    note = "The mean of each team's best ranked scores, untested. A team that lacks one of the tracks has no rank."
    return Table("overall", "Mean over tracks", columns, rows, note, key=1)
