"""The report of a tuning: the ranked settings, and curves of the score against each numeric parameter."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import cycle
from typing import TYPE_CHECKING

from harness.experiment.parameters import write_value
from harness.experiment.results import Tuning
from harness.report import cells
from harness.report.cv_page import class_blocks, failure_blocks
from harness.report.files import json_file, page_files
from harness.report.model import Block, Cell, Column, Facts, Figure, Page, Report, Section, Table, Text
from harness.report.text import one_line, shortened, slugs

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's colours, which colour-blind readers can tell apart, after the reports' own accent.
_COLOURS = ("#17558f", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8c8c8c")
_MARKERS = "osD^vPX*"

Line = dict[float | None, float]  # a parameter's value -> the score


def tune_report(result: Tuning) -> Report:
    """The winner and how to run it, then all settings, the curves, and the winner's classes."""
    best, heading = result.best, result.metric.heading
    shown = [(heading, best.mean), ("Null accuracy", result.null_accuracy)]
    if result.metric.name != "accuracy":
        shown[1:1] = [(f"Null {heading}", result.null_score), ("Accuracy", best.pooled.metrics["accuracy"])]
    opening: list[Block] = [
        Text(f"The best of {len(result.trials):,} settings is {best.system}.", "answer"),
        Facts([(title, cells.score(value)) for title, value in shown], large=True),
        Text(result.command, "code"),
        Text(" ".join(filter(None, [result.method, result.caution]))),
        Text(
            "The null figures are for always answering the most frequent training label. The winner was chosen on "
            "these items, so expect it to score lower on new ones.",
            "quiet",
        ),
    ]
    sections = [
        Section("", [*opening, *failure_blocks(result.failures)]),
        Section("Curves", list(_curves(result))),
        Section("All settings", [_ranking(result)]),
        Section("The winner by class", class_blocks(best, "tune")),
    ]
    page = Page("index.html", "Tuning", sections, note=result.note, trail=[Cell(result.title)])
    figures = {key: value for key, value in result.to_json().items() if key != "failures"}
    return Report(page_files(page, markdown="tune.md") | {"tune.json": json_file(figures)})


def _ranking(result: Tuning) -> Table:
    figures = {result.metric.heading: [cells.score(trial.mean, bar=True) for trial in result.trials]}
    if result.on == "cv":
        figures["Standard deviation"] = [cells.score(trial.spread) for trial in result.trials]
    if result.metric.name != "accuracy":
        figures["Accuracy"] = [cells.score(trial.pooled.metrics["accuracy"]) for trial in result.trials]
    rows = [
        [cells.count(rank), *(_setting(trial.parameters[key]) for key in result.keys), *own]
        for rank, trial, *own in zip(result.ranks, result.trials, *figures.values(), strict=True)
    ]
    columns = [Column("Rank", "number"), *map(Column, result.keys), *(Column(title, "number") for title in figures)]
    return Table("tune-settings", "Settings, best first", columns, rows, "Settings with equal scores share a rank.")


def _setting(value: object) -> Cell:
    return Cell(write_value(value), value if isinstance(value, int | float) and not isinstance(value, bool) else None)


def _curves(result: Tuning) -> Iterator[Figure]:
    for key, name in zip(result.keys, slugs(result.keys), strict=True):
        values = [trial.parameters[key] for trial in result.trials]
        numbers = {value for value in values if type(value) in (int, float)}
        if len(numbers) < 2 or not all(value is None or type(value) in (int, float) for value in values):
            continue
        lines: dict[str, Line] = {}  # in the order of their best points
        for trial in result.trials:
            others = ", ".join(f"{k}={write_value(trial.parameters[k])}" for k in result.keys if k != key)
            if trial.mean is not None:
                lines.setdefault(others, {})[trial.parameters[key]] = trial.mean
        note = "A line for each setting of the other parameters" if len(result.keys) > 1 else "Higher is better"
        if len(lines) > len(_COLOURS):
            note += f"; the {len(_COLOURS)} that reach highest are named, and the others are grey"
        if lines:
            svg, pdf = _plot(lines, key, sorted(numbers), result.metric.heading)
            yield Figure(f"tune-{name}", f"{result.metric.heading} against {key}", svg, "svg", f"{note}.", pdf)


def _plot(lines: dict[str, Line], key: str, numbers: list[float], heading: str) -> tuple[bytes, bytes]:
    from harness.report.plotting import RULE, plotted

    logarithmic = numbers[0] > 0 and numbers[-1] / numbers[0] >= 20
    places: dict[float | None, float] = {number: number for number in numbers}
    if any(None in line for line in lines.values()):  # no limit, which lies past the largest
        places[None] = numbers[-1] * 3 if logarithmic else numbers[-1] + (numbers[-1] - numbers[0]) / 4

    def draw(axes: Axes) -> None:
        for rank, ((label, line), colour, marker) in enumerate(zip(lines.items(), cycle(_COLOURS), cycle(_MARKERS))):
            x, y = zip(*sorted((places[value], score) for value, score in line.items()), strict=True)
            if rank < len(_COLOURS):
                name = " " + shortened(one_line(label), 130)  # a leading underscore would hide it
                axes.plot(x, y, color=colour, marker=marker, markersize=3.5, linewidth=1.2, label=name, zorder=3)
            else:
                axes.plot(x, y, color="#c9ced4", linewidth=0.6)
        axes.set(xscale="log" if logarithmic else "linear", xlabel=key, ylabel=shortened(one_line(heading), 40))
        axes.minorticks_off()
        ticks = list(places)[:: len(places) // 12 + 1]
        axes.set_xticks([places[value] for value in ticks], [write_value(value) for value in ticks])
        axes.grid(axis="y", color=RULE, linewidth=0.6)
        if named:
            axes.figure.legend(loc="outside lower left", frameon=False, fontsize=7)

    named = min(len(lines), len(_COLOURS)) if any(lines) else 0
    return plotted(draw, 6.6, 2.8 + 0.15 * named)
