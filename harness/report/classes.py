"""The class-wise table and the confusion heat map, for any page that has predictions to show."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from harness.report import cells
from harness.report.model import Cell, Column, Table

MATRIX_LIMIT = 30  # classes or runs along one side of a heat map; more cannot be read


def class_table(
    labels: Sequence[str],
    precision: Sequence[float],
    recall: Sequence[float],
    f1: Sequence[float],
    support: Sequence[int],
    *,
    name: str = "classes",
    title: str = "Scores by class",
) -> Table:
    """Precision, recall, F1 with its bar, and support."""
    columns = [Column("Class"), *(Column(heading, "number") for heading in ["Precision", "Recall", "F1", "Support"])]
    rows = [
        [Cell(label), cells.score(p), cells.score(r), cells.score(f, bar=True), cells.count(n)]
        for label, p, r, f, n in zip(labels, precision, recall, f1, support, strict=True)
    ]
    note = (
        "Precision is the share of a class's predictions that are right, recall the share of its items that were "
        "found, and support its number of gold items."
    )
    return Table(name, title, columns, rows, note)


def confusion_table(
    labels: Sequence[str],
    rows: ArrayLike,
    other: ArrayLike | None = None,
    *,
    name: str = "confusion",
    title: str = "Confusion matrix",
    link: Callable[[int, int], str | None] | None = None,
) -> Table:
    """Gold in rows, as counts or row shares. `other` counts predictions of no class; `link` gets -1 for that column."""
    counts = np.asarray(rows, dtype=np.int64).reshape(len(labels), len(labels))
    no_class = np.zeros(len(labels), np.int64) if other is None else np.asarray(other, dtype=np.int64)
    totals = counts.sum(axis=1) + no_class
    note = "Rows are gold classes and columns are predictions."

    shown = list(range(len(labels)))
    if len(labels) > MATRIX_LIMIT:
        errors = totals + counts.sum(axis=0) - 2 * counts.diagonal()
        shown = sorted(np.argsort(-errors, kind="stable")[:MATRIX_LIMIT].tolist())
        note += f" Of {len(labels):,} classes, these {MATRIX_LIMIT} take part in the most errors."
    body = counts[np.ix_(shown, shown)]
    headings: list[tuple[str, int | None]] = [(labels[code], code) for code in shown]
    if len(shown) < len(labels):
        body = np.column_stack([body, counts[shown].sum(axis=1) - body.sum(axis=1)])
        headings.append(("Other classes", None))
    if no_class.any():
        body = np.column_stack([body, no_class[shown]])
        headings.append(("No class", -1))
        note += " “No class” holds missing and unknown predictions."

    def cell(gold: int, predicted: int | None, count: int, total: int) -> Cell:
        if not count:
            return _ZERO
        return Cell(
            f"{count:,}",
            count,
            link(gold, predicted) if link and predicted is not None else None,
            strong=gold == predicted,
            heat=(count / total) ** 0.5,  # the root keeps small confusions visible beside the diagonal
            other=cells.share(count / total).text,
        )

    lines = [
        [Cell(labels[gold]), *(cell(gold, code, n, total) for (_, code), n in zip(headings, line, strict=True))]
        for gold, line, total in zip(shown, body.tolist(), totals[shown].tolist(), strict=True)
    ]
    columns = [Column("Gold ↓ Predicted →"), *(Column(heading, "number") for heading, _ in headings)]
    legend = "The shade deepens with a cell's share of its row." + " Click an error to read its items." * bool(link)
    return Table(name, title, columns, lines, note, legend, matrix=True, square=True, views=("Counts", "Row shares"))


_ZERO = Cell("0", 0, heat=0.0)
