"""A table as CSV, with unrounded numbers and no text that a spreadsheet would run."""

import csv
import io
from collections.abc import Iterable, Sequence

from harness.report.cells import NONE
from harness.report.model import Table

_FORMULA_SIGNS = tuple("=+-@＝＋－＠")


def table_csv(table: Table) -> str:
    """A table's values. A remark follows its cell's text, in brackets."""
    kept = [place for place, column in enumerate(table.columns) if column.kind != "plot"]

    def values(row: int) -> Iterable[str | float | None]:
        for cell in (table.rows[row][place] for place in kept):
            if cell is NONE or cell.value is not None:
                yield cell.value
            else:
                yield f"{cell.text} ({cell.remark})" if cell.remark else cell.text

    return rows_csv([table.columns[place].title for place in kept], map(values, range(len(table.rows))))


def rows_csv(header: Sequence[str], rows: Iterable[Iterable[str | float | None]]) -> str:
    """Rows of text and numbers. The byte order mark makes Excel read non-Latin names as UTF-8."""
    out = io.StringIO()
    csv.writer(out).writerows([_inert(v) if isinstance(v, str) else v for v in row] for row in (header, *rows))
    return "\ufeff" + out.getvalue()


def _inert(text: str) -> str:
    return "'" + text if text.lstrip().startswith(_FORMULA_SIGNS) or text.startswith(("\t", "\r")) else text
