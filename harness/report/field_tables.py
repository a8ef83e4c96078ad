"""Tables over a track's whole field of runs: classes, slices, votes and agreement."""

from collections.abc import Iterator, Sequence

from harness.evaluation.standings import Field
from harness.problems import counted
from harness.report import cells
from harness.report.classes import MATRIX_LIMIT
from harness.report.model import Cell, Column, Table
from harness.report.naming import NamedTrack
from harness.report.run_tables import withheld_note

_HARDEST = 10
_SHADES = "The deeper the shade, the higher the figure."


def class_heat_table(track: NamedTrack) -> Table:
    """Each leaderboard run's F1 in each class."""
    result = track.result
    runs = [(run, {row.label: row for row in run.scores.classes}) for run in result.table if run.scores]
    classes = [row for row in runs[0][1].values() if row.support]
    note = "A row shows where a run is weak, and a column how hard a class is."
    if len(classes) > MATRIX_LIMIT:
        order = result.field.hardest if result.field else sorted(classes, key=lambda row: row.f1)
        hardest = {row.label for row in order[:MATRIX_LIMIT]}
        note += f" These are the {MATRIX_LIMIT} hardest of {len(classes):,} classes; classes.csv has them all."
        classes = [row for row in classes if row.label in hardest]
    heat = _heat_cells([[found[row.label].f1 for row in classes] for _, found in runs], places=2)
    columns = [Column("Run"), *(Column(row.title, "number") for row in classes)]
    rows = [[track.run_cell(run), *line] for (run, _), line in zip(runs, heat, strict=True)]
    return Table(f"{track.stem}.class-f1", "F1 by class", columns, rows, note, _SHADES, matrix=True)


def slice_tables(track: NamedTrack) -> Iterator[Table]:
    """For each slice column, each leaderboard run's score on each value."""
    runs = [(run, run.scores.slices) for run in track.result.table if run.scores]
    for number, slices in enumerate(runs[0][1]):
        largest = sorted(sorted(range(len(slices.rows)), key=lambda at: -slices.rows[at].items)[:MATRIX_LIMIT])
        heat = _heat_cells([[found[number].rows[at].score for at in largest] for _, found in runs], places=3)
        columns = [Column("Run")]
        columns += [Column(f"{slices.rows[at].value} ({slices.rows[at].items:,})", "number") for at in largest]
        rows = [[track.run_cell(run), *line] for (run, _), line in zip(runs, heat, strict=True)] if largest else []
        note = "Each heading gives its number of items. " if largest else ""
        if len(largest) < len(slices.rows):
            note += f"These are the {len(largest)} largest of {len(slices.rows):,} values; slices.csv has them all. "
        title = f"{track.result.metric.heading} by {slices.column}"
        name = f"{track.stem}.slices-{number + 1}"
        yield Table(
            name, title, columns, rows, (note + withheld_note(slices)).strip(), _SHADES * bool(rows), matrix=True
        )


def combination_table(track: NamedTrack, field: Field) -> Table:
    """What the ranked runs could do together."""
    metric = track.result.metric
    figures = [
        (f"Plurality vote: {metric.heading}", field.vote_score, "The label that most runs gave each item."),
        *[("Plurality vote: Accuracy", field.vote_accuracy, "The same vote.")] * (metric.name != "accuracy"),
        ("Two most-voted labels", field.top_two_accuracy, "The share of items whose gold is one of the two."),
        ("Oracle", field.oracle_accuracy, "The share of items that at least one run gets right."),
        ("Mean agreement", field.mean_agreement, "The share of items on which two runs agree, over all pairs."),
    ]
    columns = [Column("Measure"), Column("Value", "number"), Column("Meaning", "prose")]
    rows = [[Cell(name), cells.score(value, cells.FINE), Cell(meaning)] for name, value, meaning in figures]
    note = "An oracle far above the best run means that the runs make different errors."
    return Table(f"{track.stem}.combined", f"The {counted(field.runs, 'ranked run')} together", columns, rows, note)


def hardest_table(track: NamedTrack, field: Field) -> Table:
    """The classes with the lowest mean F1."""
    columns = [Column("Class"), *(Column(title, "number") for title in ["Mean F1", "Best F1", "Support"])]
    rows = [
        [Cell(row.title), cells.score(row.mean_f1, bar=True), cells.score(row.best_f1), cells.count(row.support)]
        for row in field.hardest[:_HARDEST]
    ]
    return Table(f"{track.stem}.hardest", "Hardest classes", columns, rows, "Over the ranked runs, hardest first.")


def confused_table(track: NamedTrack, field: Field) -> Table:
    """The most frequent errors."""
    titles = dict(zip(track.result.labels, track.result.titles, strict=True))
    columns = [Column("Gold"), Column("Taken for"), Column("Errors", "number"), Column("Share", "number")]
    rows = [
        [Cell(titles[pair.gold]), Cell(titles[pair.predicted]), cells.count(pair.count), cells.share(pair.share)]
        for pair in field.confused
    ]
    note = "Errors are summed over the ranked runs; the share is of their predictions for that gold class."
    return Table(f"{track.stem}.confused", "Most confused pairs", columns, rows, note)


def agreement_table(track: NamedTrack, field: Field) -> Table:
    """How often two ranked runs give the same label."""
    runs = track.result.ranked[:MATRIX_LIMIT]
    shares = [[None if a == b else field.agreement[a][b] for b in range(len(runs))] for a in range(len(runs))]
    columns = [Column("Run"), *(Column(track.names[run.file], "number") for run in runs)]
    rows = [[track.run_cell(run), *line] for run, line in zip(runs, _heat_cells(shares, places=2), strict=True)]
    note = "The share of items to which two runs give the same label, right or wrong."
    if len(runs) < field.runs:
        note += f" These are the first {len(runs)} of {field.runs:,} runs; results.json has them all."
    return Table(
        f"{track.stem}.agreement", "Agreement between runs", columns, rows, note, _SHADES, matrix=True, square=True
    )


def _heat_cells(values: Sequence[Sequence[float | None]], *, places: int) -> list[list[Cell]]:
    """Scores, shaded half by size and half by order, so that one far-off run does not flatten the rest."""
    shown = [[cells.score(value, places) for value in row] for row in values]
    size = {cell.text: cell.value for row in shown for cell in row if cell.value is not None}
    order = sorted(size, key=size.__getitem__)
    low, high = min(size.values(), default=0), max(size.values(), default=0)
    heat = {
        text: 0.02 + 0.27 * ((size[text] - low) / (high - low) + place / (len(order) - 1)) if high > low else 0.3
        for place, text in enumerate(order)
    }
    return [[cell if cell is cells.NONE else cell._replace(heat=heat[cell.text]) for cell in row] for row in shown]
