"""The column of drawn intervals."""

import math
from collections.abc import Sequence
from statistics import median

from harness.evaluation.results import RunResult
from harness.report import cells
from harness.report.model import Cell, Column, Mark

_WIDTHS = 14  # the longest axis, in typical intervals, on which an interval can still be seen


def interval_plot(runs: Sequence[RunResult]) -> tuple[Column, list[Cell]]:
    """A column with round ticks, and each run's cell. A few runs far below the rest do not stretch the axis."""
    spans = {
        run.file: Mark(min(ends[0], run.score), run.score, max(ends[1], run.score))
        for run in runs
        if run.score is not None
        for ends in [run.interval or (run.score, run.score)]
    }
    if not spans:
        return Column("Interval, drawn", "plot"), [cells.NONE] * len(runs)
    top = max(span.high for span in spans.values())
    width = median(span.high - span.low for span in spans.values())
    floor = min(top - _WIDTHS * width, median(span.point for span in spans.values()))
    bottom = min(span.low for span in spans.values() if span.point >= floor)

    length = max(top - bottom, 0.004)
    power = 10.0 ** math.floor(math.log10(length / 6))
    step = next(power * factor for factor in (1, 2, 5, 10) if length <= 6.001 * power * factor)
    start, end = top - length - length / 50, top + length / 50
    places = max(0, -math.floor(math.log10(step) + 1e-9))
    ticks = [
        ((number * step - start) / (end - start), cells.score(number * step, places).text)
        for number in range(math.ceil(start / step), math.floor(end / step) + 1)
    ]

    def cell(run: RunResult) -> Cell:
        if run.file not in spans:
            return cells.NONE
        mark = Mark(*((value - start) / (end - start) for value in spans[run.file]))
        return Cell(cells.interval(run.interval, cells.FINE).text, mark=mark)

    return Column("Interval, drawn", "plot", ticks=ticks), [cell(run) for run in runs]
