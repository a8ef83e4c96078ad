"""The reports of `score` and `compare`."""

from dataclasses import replace

from harness.evaluation.results import Comparison, RunResult, RunResults, Scores
from harness.report import cells
from harness.report.as_pdf import figure_files
from harness.report.axis import interval_plot
from harness.report.cells import FINE
from harness.report.files import json_file, page_files
from harness.report.model import Block, Cell, Column, Facts, Page, Report, Section, Table, Text
from harness.report.naming import full_name, short_names
from harness.report.provenance import FeatureScreen
from harness.report.run_page import run_sections
from harness.report.run_tables import classes_of, confusion_of, key_figures, metrics_of, refused_table
from harness.report.text import slugs


def runs_report(results: RunResults) -> Report:
    """score.html: one file, in each track that it serves."""
    runs = results.runs
    short = short_names(runs)
    headings = [" · ".join([run.track, *[run.file] * (len(short) > 1)]) for run in runs]
    sections = []
    for run, heading, stem in zip(runs, headings, slugs(headings), strict=True):
        parts = run_sections(run, f"score.{stem}.", FeatureScreen(results.private.get(run.track)))
        if len(runs) == 1:
            sections += [Section("", [opening(run)]), *parts]
        else:
            sections.append(Section(heading, [opening(run), *(block for part in parts for block in part.blocks)]))
    sections.append(Section("Not scored", refused_table("skipped", "Other files", results.skipped)))
    title = full_name(runs[0], short[runs[0].file]) if len(short) == 1 else "Runs"
    trail = [Cell(results.title), *([Cell(headings[0])] if len(runs) == 1 else [])]
    return _report(Page("score.html", title, sections, note=results.note, trail=trail), results.to_json())


def opening(run: RunResult) -> Block:
    """A run's key figures, or why it has none."""
    if run.scores:
        return key_figures(run.scores, run)
    return Text("The run is valid, and was not scored." if run.valid else "The run is invalid.", "answer")


def scores_report(scores: Scores) -> Report:
    """score.html, for plain sequences of labels."""
    method = Facts([("Interval", Cell(scores.method or cells.NONE.text)), ("Signature", Cell(scores.signature))])
    sections = [
        Section("", [key_figures(scores)]),
        Section("Classes", [classes_of(scores, "score."), confusion_of(scores, "score.")]),
        Section("Metrics", [metrics_of(scores, "score."), method]),
    ]
    return _report(Page("score.html", "Scores", sections), scores.to_json())


def comparison_report(comparison: Comparison) -> Report:
    """comparison.html: the verdict, both scores, and where the runs differ."""
    pair, runs = comparison.pair, {"A": comparison.a, "B": comparison.b}
    ends = f"95% interval {cells.interval(pair.interval, FINE, signed=True).text}" if pair.interval else ""
    figures = [("A − B", cells.difference(pair.difference, FINE)._replace(remark=ends)), ("p", cells.p_value(pair.p))]
    confusions = [
        replace(confusion_of(run.scores, f"comparison.{letter.lower()}-"), title=f"Confusion matrix of {letter}")
        for letter, run in runs.items()
        if run.scores
    ]
    sections = [
        Section("", [Text(comparison.verdict, "answer"), Facts(figures, large=True), _both(comparison, runs)]),
        Section("Where they differ", [_differences(comparison), *confusions]),
    ]
    trail = [Cell(comparison.title), Cell(comparison.track)]
    page = Page("comparison.html", "Two runs compared", sections, note=comparison.note, trail=trail)
    return _report(page, comparison.to_json())


def _both(comparison: Comparison, runs: dict[str, RunResult]) -> Table:
    plot, marks = interval_plot(list(runs.values()))
    heading = comparison.a.scores.metric.heading if comparison.a.scores else "Score"
    rows = [
        [Cell(f"{letter}: {run.file}"), cells.score(run.score, FINE), mark, cells.interval(run.interval, FINE)]
        for (letter, run), mark in zip(runs.items(), marks, strict=True)
    ]
    columns = [Column("Run"), Column(heading, "number"), plot, Column("95% interval", "number")]
    note = f"Runs whose intervals overlap can still differ, since the test pairs them. {comparison.test}"
    return Table("comparison.scores", "Scores", columns, rows, note)


def _differences(comparison: Comparison) -> Table:
    titles = ["F1 of A", "F1 of B", "A − B", "Only A right", "Only B right", "Support"]
    rows = [
        [
            *(Cell(row.title), cells.score(row.f1_a), cells.score(row.f1_b), cells.difference(row.difference)),
            *(cells.count(row.only_a), cells.count(row.only_b), cells.count(row.support)),
        ]
        for row in comparison.classes
    ]
    note = "Only A right counts the items of that gold class that A gets right and B gets wrong."
    columns = [Column("Class"), *(Column(title, "number") for title in titles)]
    return Table("comparison.classes", "Differences by class", columns, rows, note)


def _report(page: Page, data: object) -> Report:
    figures = figure_files([block for block in page.blocks() if isinstance(block, Table)], page)
    return Report(page_files(page) | figures | {page.path.replace(".html", ".json"): json_file(data)})
