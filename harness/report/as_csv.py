"""A table as CSV, with unrounded numbers and no text that a spreadsheet would run."""

import csv
import io
from collections.abc import Iterable, Sequence

from harness.report.cells import NONE
from harness.report.model import Table

_FORMULA_SIGNS = tuple("=+-@＝＋－＠")


def table_csv(table: Table) -> str:
    """A table's values. An interval takes two columns, and so does a text with a remark."""
    columns: list[tuple[str, list[str | float | None]]] = []
    for place, column in enumerate(table.columns):
        cells = [row[place] for row in table.rows]
        if any(cell.ends for cell in cells):
            for end, name in enumerate(["low", "high"]):
                columns.append((f"{column.title}: {name}", [cell.ends[end] if cell.ends else None for cell in cells]))
        elif column.kind != "plot":
            columns.append((column.title, [c.value if c is NONE or c.value is not None else c.text for c in cells]))
        if any(cell.remark for cell in cells):
            columns.append((f"{column.title}: remark", [cell.remark for cell in cells]))
    return rows_csv([title for title, _ in columns], zip(*(values for _, values in columns), strict=True))


def rows_csv(header: Sequence[str], rows: Iterable[Iterable[str | float | None]]) -> str:
    """Rows of text and numbers. A byte order mark, where one is needed, makes Excel read them as UTF-8."""
    out = io.StringIO()
    csv.writer(out).writerows([_inert(v) if isinstance(v, str) else v for v in row] for row in (header, *rows))
    text = out.getvalue()
    return text if text.isascii() else "\ufeff" + text


def _inert(text: str) -> str:
    return "'" + text if text.lstrip().startswith(_FORMULA_SIGNS) or text.startswith(("\t", "\r")) else text
