"""The ways to read a text as separated values, likeliest first.

A file does not say its separator, nor whether a `"` quotes a cell or belongs to the text. A wrong guess can swallow
rows without any error, so every plausible reading is offered, and the caller takes the one that fits what it expects.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from harness.formats.grid import MAX_COLUMNS, Grid, commonest_width, from_rows

if TYPE_CHECKING:
    from _csv import Reader

_SEPARATORS = ("\t", ",", ";", "|", " ")
_SAMPLE = 20_000

csv.field_size_limit(2**31 - 1)


def delimited_grids(text: str, suffix: str) -> Iterator[Grid]:
    """Each plausible reading of a text."""
    if "\r" in text:
        text = text.replace("\r\n", "\n")
    if "\r" not in text:
        yield from _grids(text, suffix)
        return
    text = re.sub("\r+\n", "\n", text)  # as Python's csv module writes on Windows
    yield from _grids(text.replace("\r", "\n"), suffix)
    if "\r" in text and "\n" in text:
        yield from _grids(text.replace("\r", " "), suffix)


def _grids(text: str, suffix: str) -> Iterator[Grid]:
    text = text if text.endswith("\n") else text + "\n"
    sample = text[: text.find("\n", _SAMPLE) + 1 or None]
    quoted = {separator: _quoted_widths(sample, separator, len(sample) == len(text)) for separator in _SEPARATORS}
    evenness = {
        separator: max(_evenness(quoted[separator]), _evenness(_plain_widths(sample, separator)))
        for separator in _SEPARATORS
    }
    for separator in sorted(_SEPARATORS, key=lambda s: -round(evenness[s], 1)):
        if evenness[separator] > 0.1:
            yield from _separated(text, separator, may_quote=bool(quoted[separator]))
    lines = text.split("\n")[:-1]
    plain = Grid([lines], range(1, len(lines) + 1))
    unquoted = _quoted(text, "\x1f") if '"' in text else None
    if unquoted is not None and suffix == ".csv":
        yield unquoted
    yield plain
    if unquoted is not None and suffix != ".csv":
        yield replace(unquoted, unlikely=True)


def _separated(text: str, separator: str, *, may_quote: bool) -> Iterator[Grid]:
    quoted = _quoted(text, separator) if may_quote and '"' in text else None
    if quoted is None:
        yield _plain(text, separator)
    elif separator == "\t" and _joins_whole_rows(text, quoted):
        yield _plain(text, separator)
        yield replace(quoted, unlikely=True)
    else:
        yield quoted
        yield replace(_plain(text, separator), unlikely=True)


def _joins_whole_rows(text: str, quoted: Grid) -> bool:
    """Tab-separated text is rarely quoted: if quotes join lines that are each a whole row, they are the text's own."""
    if len(quoted) == text.count("\n"):
        return False
    joined = {n - 1 for a, b in pairwise([*quoted.lines, text.count("\n") + 1]) if b - a > 1 for n in range(a, b)}
    lines = text.split("\n")
    return all(lines[n].count("\t") >= quoted.width - 1 for n in joined if lines[n].strip())


def _cells(line: str, separator: str) -> list[str]:
    return line.split() if separator == " " else line.split(separator)


def _plain(text: str, separator: str) -> Grid:
    if (grid := _even(text, separator)) and (separator != " " or ("\t" not in text and all(map(all, grid.columns)))):
        return grid
    rows = [_cells(line, separator) for line in text.split("\n")[:-1]]
    return from_rows(rows, range(1, len(rows) + 1), separator)


def _even(text: str, separator: str) -> Grid | None:
    """The grid of a text whose lines all have the same number of cells, by one split and no list per row."""
    width = text.count(separator, 0, text.index("\n")) + 1
    if not 1 < width <= MAX_COLUMNS:
        return None
    marked = text.replace("\n", f"{separator}\n{separator}")
    rows = (len(marked) - len(text)) // 2
    cells = marked.split(separator)
    if len(cells) != rows * (width + 1) + 1 or cells[width :: width + 1].count("\n") != rows:
        return None
    return Grid([cells[n : -1 : width + 1] for n in range(width)], range(1, rows + 1), separator)


def _reader(text: str, separator: str) -> "Reader":
    opens_after_space = re.search(f'{re.escape(separator)} "[^"\\n{separator}]', text[:_SAMPLE])  # 1, "a, b"
    padded = separator == " " or (separator != "\t" and opens_after_space is not None)
    return csv.reader(io.StringIO(text), delimiter=separator, strict=True, skipinitialspace=padded)


def _quoted(text: str, separator: str) -> Grid | None:
    """The reading in which quotes enclose cells, if the whole text obeys those rules."""
    reader = _reader(text, separator)
    rows, lines = [], [1]
    with suppress(csv.Error):
        for cells in reader:
            rows.append(cells)
            lines.append(reader.line_num + 1)
        return from_rows(rows, lines[:-1], separator)
    return None


def _quoted_widths(sample: str, separator: str, whole: bool) -> Counter[int]:
    """How many rows of the sample have each length when quotes enclose cells. Empty if they cannot."""
    widths: Counter[int] = Counter()
    if '"' not in sample:
        return _plain_widths(sample, separator)
    try:
        widths.update(map(len, filter(None, _reader(sample, separator))))
    except csv.Error as error:
        if whole or "end of data" not in str(error):
            return Counter()
    return widths


def _plain_widths(sample: str, separator: str) -> Counter[int]:
    return Counter(len(_cells(line, separator)) for line in sample.split("\n") if line)


def _evenness(widths: Counter[int]) -> float:
    """The share of rows that have the commonest width, other rows with a separator counting half."""
    width = commonest_width(widths)
    separated = sum(count for length, count in widths.items() if length > 1)
    return (widths[width] + separated) / 2 / widths.total() if width > 1 else 0.0
