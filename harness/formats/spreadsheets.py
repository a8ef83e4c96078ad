"""The sheets of an .xlsx workbook as grids."""

import io
import warnings
from dataclasses import replace

from harness.formats.grid import Grid, from_rows
from harness.formats.sources import Source, Unreadable


def is_workbook(source: Source) -> bool:
    """Whether the bytes are those of an .xlsx file, whatever its name."""
    return source.data.startswith(b"PK\x03\x04") and b"xl/workbook.xml" in source.data


def sheet_grids(source: Source) -> list[Grid]:
    """A grid for each sheet, with the values that its formulas last had."""
    import openpyxl

    grids = []
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and other things that hold no data
            for sheet in openpyxl.load_workbook(io.BytesIO(source.data), read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()
                rows = [list(map(_cell, row)) for row in sheet.iter_rows(values_only=True)]
                width = max(map(len, rows), default=1) or 1
                grids.append(replace(from_rows(rows, range(1, len(rows) + 1), "\t", width), sheet=sheet.title))
    except Exception as error:  # openpyxl lets the errors of zipfile and of its XML parser through
        raise Unreadable(source.name, f"this is a damaged spreadsheet ({error}). Save it again, or as CSV.") from None
    return grids


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
