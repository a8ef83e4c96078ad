"""The figures and problems of one run, for whichever page shows it."""

from collections.abc import Callable, Iterable, Sequence

from harness.evaluation.results import RunResult, Scores, Skipped, Slices
from harness.problems import Problem, counted
from harness.report import cells
from harness.report.classes import class_table, confusion_table
from harness.report.model import Block, Cell, Column, Facts, Table
from harness.report.provenance import cross_validation
from harness.scoring.metrics import METRICS


def key_figures(scores: Scores, run: RunResult | None = None, standing: Sequence[tuple[str, Cell]] = ()) -> Facts:
    """The score with its interval, the cross-validated score beside it, any standing, and the size of the test."""
    interval = f"95% interval {cells.interval(scores.interval, cells.FINE).text}" if scores.interval else ""
    facts = [(scores.metric.heading, cells.score(scores.score, cells.FINE)._replace(remark=interval))]
    if run and run.cross_validated is not None and (cv := cross_validation(run)):
        facts.append(("Cross-validated", cv))
    groups = f"in {counted(scores.groups, 'group')}" if scores.groups else ""
    return Facts([*facts, *standing, ("Items", cells.count(scores.items)._replace(remark=groups))], large=True)


def classes_of(scores: Scores, prefix: str) -> Table:
    """The class-wise table. `prefix` starts its name."""
    rows = scores.classes
    return class_table(
        [row.title for row in rows],
        [row.precision for row in rows],
        [row.recall for row in rows],
        [row.f1 for row in rows],
        [row.support for row in rows],
        name=f"{prefix}classes",
    )


def confusion_of(scores: Scores, prefix: str, link: Callable[[int, int], str | None] | None = None) -> Table:
    """The confusion heat map."""
    titles, confusion = {row.label: row.title for row in scores.classes}, scores.confusion
    labels = [titles.get(label, label) for label in confusion.labels]
    return confusion_table(labels, confusion.rows, confusion.other, name=f"{prefix}confusion", link=link)


def slices_of(every: Sequence[Slices], heading: str, prefix: str) -> list[Block]:
    """A table for each slice column."""
    return [
        Table(
            f"{prefix}slices-{number}",
            f"{heading} by {slices.column}",
            [Column(slices.column), Column(heading, "number"), Column("Items", "number")],
            [[Cell(row.value), cells.score(row.score, bar=True), cells.count(row.items)] for row in slices.rows],
            f"{'Each score is over the items with that value alone. ' * bool(slices.rows)}{withheld_note(slices)}",
        )
        for number, slices in enumerate(every, 1)
    ]


def withheld_note(slices: Slices) -> str:
    """Why some of a slice column's values are not shown, if any are not."""
    if not slices.withheld:
        return ""
    return f"Not shown: {counted(slices.withheld, 'value')} whose few or alike items could give gold labels away."


def metrics_of(scores: Scores, prefix: str) -> Table:
    """The run on every metric."""
    own = scores.metric
    rows = [[Cell(own.heading), cells.score(scores.score, cells.FINE, strong=True)]] + [
        [Cell(METRICS[name].title), cells.score(value, cells.FINE)]
        for name, value in scores.metrics.items()
        if name != own.name or own.labels
    ]
    note = "The first is the track's own; the others are over all classes."
    return Table(f"{prefix}metrics", "Every metric", [Column("Metric"), Column("Score", "number")], rows, note)


def problems_of(problems: Iterable[Problem], prefix: str, *, messages: bool = False) -> list[Block]:
    """A run's problems, if it has any. With `messages` they may quote ids and texts."""
    columns = [Column("Severity"), Column("Kind"), Column("Cases", "number"), Column("First line", "number")]
    rows = [
        [
            *(Cell(problem.severity), Cell(problem.kind), cells.count(problem.count), cells.count(problem.line)),
            Cell(problem.message if messages else problem.summary),
        ]
        for problem in problems
    ]
    note = "An error makes a run invalid; a note says what was adjusted or noticed."
    title, columns = "Problems in the file", [*columns, Column("Meaning", "prose")]
    return [Table(f"{prefix}problems", title, columns, rows, note, key=1, export=False)] if rows else []


def refused_table(
    name: str, title: str, files: Sequence[RunResult | Skipped], *, messages: bool = False
) -> list[Block]:
    """Files that got no score, and why, if there are any."""

    def reason(problem: Problem) -> str:
        if messages:
            return problem.message
        cases = [counted(problem.count, "case")] * (problem.count > 1) + [f"line {problem.line}"] * bool(problem.line)
        return f"{problem.summary} ({', '.join([problem.kind, *cases])})"

    def row(file: RunResult | Skipped) -> list[Cell]:
        if isinstance(file, Skipped):
            return [Cell(file.team or ""), Cell(file.file), Cell(reason(file.problem))]
        errors = " ".join(reason(problem) for problem in file.problems if problem.severity == "error")
        why = errors or "Valid, but the track's gold is not at hand."
        return [Cell(file.team), Cell(file.file, remark=file.track), Cell(why)]

    first = 0 if any(file.team for file in files) else 1  # no column of teams where none is known
    columns = [Column("Team"), Column("File"), Column("Reason", "prose")][first:]
    rows = [row(file)[first:] for file in files]
    invalid = any(isinstance(file, RunResult) and not file.valid for file in files)
    note = "The command “harness validate” gives a run's problems in full." * (invalid and not messages)
    return [Table(name, title, columns, rows, note, key=1 - first, export=False)] if files else []
