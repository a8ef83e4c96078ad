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
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from harness.formats.cells import PADDING, Cells, Spans
from harness.formats.grid import MAX_COLUMNS, Grid, commonest_width, from_rows

if TYPE_CHECKING:
    from _csv import Reader

_SEPARATORS = ("\t", ",", ";", "|", " ")
_SAMPLE = 20_000

csv.field_size_limit(2**31 - 1)


class _Text:
    """Whole lines of UTF-8. The quick reading needs only the bytes."""

    def __init__(self, data: bytes) -> None:
        self.data = data if data.endswith(b"\n") else data + b"\n"
        self.has_quotes = b'"' in data

    @cached_property
    def string(self) -> str:
        return self.data.decode(errors="replace")

    @cached_property
    def lines(self) -> list[str]:
        return self.string.split("\n")[:-1]


def delimited_grids(data: bytes, suffix: str) -> Iterator[Grid]:
    """Each plausible reading of a text in UTF-8."""
    if re.match(rb"([^\s:]+:::[^\t\n]+(\n|$)){2}", data):  # the truth files of PAN
        data = data.replace(b":::", b"\t")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n")
    if b"\r" not in data:
        yield from _grids(_Text(data), suffix)
        return
    data = data.replace(b"\r\n", b"\n")  # Python's csv module ends lines with CR CR LF on Windows
    yield from _grids(_Text(data.replace(b"\r", b"\n")), suffix)
    if b"\r" in data and b"\n" in data:
        yield from _grids(_Text(data.replace(b"\r", b" ")), suffix)


def _grids(text: _Text, suffix: str) -> Iterator[Grid]:
    head = text.data[: text.data.find(b"\n", _SAMPLE) + 1 or None]
    sample = head.decode(errors="replace")
    present = [separator for separator in _SEPARATORS if separator in sample]
    quoted = {separator: _quoted_widths(sample, separator, len(head) == len(text.data)) for separator in present}
    evenness = {s: max(_evenness(quoted[s]), _evenness(_plain_widths(sample, s))) for s in present}
    for separator in sorted(present, key=lambda s: -round(evenness[s], 1)):
        if evenness[separator] > 0.1:
            yield from _separated(text, separator, may_quote=bool(quoted[separator]))
    unquoted = _quoted(text.string, "\x1f") if text.has_quotes else None
    if unquoted is not None and suffix == ".csv":
        yield unquoted
    yield from filter(None, [_even(text.data, "")])
    if unquoted is not None and suffix != ".csv":
        yield replace(unquoted, unlikely=True)


def _separated(text: _Text, separator: str, *, may_quote: bool) -> Iterator[Grid]:
    quoted = _quoted(text.string, separator) if may_quote and text.has_quotes else None
    if quoted is None:
        yield _plain(text, separator)
    elif separator == "\t" and _joins_whole_rows(text.lines, quoted):
        yield _plain(text, separator)
        yield replace(quoted, unlikely=True)
    else:
        yield quoted
        yield replace(_plain(text, separator), unlikely=True)


def _joins_whole_rows(lines: list[str], quoted: Grid) -> bool:
    """Tab-separated text is rarely quoted: if quotes join lines that are each a whole row, they are the text's own."""
    if len(quoted) == len(lines):
        return False
    joined = {n - 1 for a, b in pairwise([*quoted.lines, len(lines) + 1]) if b - a > 1 for n in range(a, b)}
    return all(lines[n].count("\t") >= quoted.width - 1 for n in joined if lines[n].strip())


def _cells(line: str, separator: str) -> list[str]:
    return line.split() if separator == " " else line.split(separator)


def _plain(text: _Text, separator: str) -> Grid:
    grid = _even(text.data, separator)
    if grid and (separator != " " or (b"\t" not in text.data and all(cells.sizes.all() for cells in grid.columns))):
        return grid
    return from_rows([_cells(line, separator) for line in text.lines], range(1, len(text.lines) + 1), separator)


def _even(data: bytes, separator: str) -> Grid | None:
    """The grid of a text whose lines all have the same number of cells, found without making a string."""
    width = data.count(separator.encode(), 0, data.index(b"\n")) + 1 if separator else 1
    if separator and not 1 < width <= MAX_COLUMNS:
        return None
    octets = np.frombuffer(data, np.uint8)
    is_end = octets == ord("\n")
    rows = np.count_nonzero(is_end)
    if separator:
        is_end |= octets == ord(separator)
    ends = np.flatnonzero(is_end)
    if len(ends) != rows * width or (octets[ends[width - 1 :: width]] != ord("\n")).any():
        return None
    starts = [np.append(0, ends[width - 1 : -1 : width] + 1), *(ends[n::width] + 1 for n in range(width - 1))]
    data += PADDING
    columns = [Cells(Spans(data, starts[n], ends[n::width] - starts[n])) for n in range(width)]
    return Grid(columns, range(1, rows + 1), separator)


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
