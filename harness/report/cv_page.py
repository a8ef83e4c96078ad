"""The report of a cross-validation."""

from harness.experiment.failures import Failure
from harness.experiment.results import CrossValidation, Trial
from harness.report import cells
from harness.report.classes import class_table, confusion_table
from harness.report.files import json_file, page_files
from harness.report.model import Block, Cell, Column, Page, Report, Section, Table, Text
from harness.report.text import slugs


def cv_report(result: CrossValidation) -> Report:
    """The table of folds by systems, then each system's classes and confusions."""
    opening: list[Block] = [Text(_answer(result), "answer"), Text(result.method)]
    opening += [Text(result.caution)] if result.caution else []
    sections = [Section("", [*opening, _fold_table(result), *failure_blocks(result.failures)])]
    names = slugs(trial.system for trial in result.systems)
    for trial, name in zip(result.systems, names, strict=True):
        sections.append(Section(trial.system, class_blocks(trial, f"cv-{name}")))
    page = Page("index.html", "Cross-validation", sections, note=result.note, trail=[Cell(result.title)])
    figures = {key: value for key, value in result.to_json().items() if key != "failures"}
    return Report(page_files(page, markdown="cv.md") | {"cv.json": json_file(figures)})


def class_blocks(trial: Trial, name: str) -> list[Block]:
    """The class-wise table and the confusion matrix of a trial's held-out predictions."""
    rows, confusion = trial.pooled.classes, trial.pooled.confusion
    figures = ([row.precision for row in rows], [row.recall for row in rows], [row.f1 for row in rows])
    return [
        class_table([row.title for row in rows], *figures, [row.support for row in rows], name=f"{name}-classes"),
        confusion_table(confusion.labels, confusion.rows, name=f"{name}-confusion"),
    ]


def failure_blocks(failures: tuple[Failure, ...]) -> list[Block]:
    """Names only: a failure's message may hold paths and texts."""
    return [Text(f"Failed, and left out: {'; '.join(f.system for f in failures)}.", "quiet")] if failures else []


def _answer(result: CrossValidation) -> str:
    best, *others = sorted(result.systems, key=lambda trial: (trial.mean is None, -(trial.mean or 0)))
    figure = f"{result.metric.heading} of {cells.score(best.mean).text}"
    figure += f" (standard deviation {cells.score(best.spread).text} over {len(result.folds)} folds)"
    if not others:
        return f"{best.system} has a mean {figure}."
    pairs = zip(best.folds, others[0].folds, strict=True)
    ahead = sum(ours is not None and theirs is not None and ours > theirs for ours, theirs in pairs)
    return f"{best.system} has the highest mean {figure}. It is ahead of {others[0].system} in {ahead} of them."


def _fold_table(result: CrossValidation) -> Table:
    trials = result.systems

    def scores(values: list[float | None]) -> list[Cell]:
        top = max((value for value in values if value is not None), default=None)
        return [cells.score(value, strong=len(values) > 1 and value == top) for value in values]

    blank = [Cell(""), Cell("")]
    rows = [
        [Cell(fold.name), cells.count(fold.trained_on), cells.count(fold.items), *scores([t.folds[n] for t in trials])]
        for n, fold in enumerate(result.folds)
    ]
    rows += [
        [Cell("Mean"), *blank, *scores([trial.mean for trial in trials])],
        [Cell("Standard deviation"), *blank, *(cells.score(trial.spread) for trial in trials)],
        [Cell("Pooled"), Cell(""), cells.count(trials[0].pooled.items), *scores([t.pooled.score for t in trials])],
    ]
    headings = ["Trained on", "Held out", *(trial.system for trial in trials)]
    note = (
        "Each row scores the items held out from that fold's training, with the best in bold; “Pooled” scores all "
        "held-out predictions together, as the tables by class do."
    )
    columns = [Column("Fold"), *(Column(heading, "number") for heading in headings)]
    title = f"{result.metric.heading} by fold"
    return Table("cv-folds", title, columns, rows, note, breaks=frozenset({len(result.folds)}))
