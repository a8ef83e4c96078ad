"""A file as named columns, given its column names or some names to find in its header."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from harness.formats.grid import Grid
from harness.formats.readings import Readings
from harness.formats.sources import Source, Unreadable
from harness.problems import listed, quoted

HEAD_ROWS = 20  # how far down a header may be


@dataclass(frozen=True)
class Table:
    """Equally long columns by name, and the line on which each row starts."""

    columns: dict[str, list[str]]
    lines: Sequence[int]
    mended: frozenset[int] = frozenset()  # lines whose surplus separators were taken for text

    def __len__(self) -> int:
        return len(self.lines)

    def find(self, name: str) -> str | None:
        """The column of this name, or else the only one spelt like it."""
        if name in self.columns:
            return name
        alike = [column for column in self.columns if name_key(column) == name_key(name)]
        return alike[0] if len(alike) == 1 else None


class NoHeader(Unreadable):
    """A table in which none of the wanted column names was found."""


def name_key(name: str) -> str:
    """A column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name[:200].casefold())


def read_table(
    source: Source,
    *,
    columns: Sequence[str] | None = None,
    wanted: Collection[str] = (),
    text: str | None = None,
    comment: str | None = None,
    labels: Collection[str] = (),
) -> Table:
    """Read a table whose columns are given, or else named by a header with some of the `wanted` names.

    Surplus separators belong to the column `text`. A line that starts with `comment` is skipped, unless it is a full
    row whose `labels` columns hold values that other rows have too.
    """
    readings = Readings(source)
    if columns is None or next(iter(readings)).named:
        grid, names = _below_header(readings, columns or wanted, comment, source.name)
    else:
        grid, names = _as_declared(readings, columns, text, comment), list(columns)
    text_at = _position(names, text)
    label_at = [n for name in labels if (n := _position(names, name)) is not None]
    grid = grid.reshaped(len(names), None)
    mended = frozenset(grid.lines[n] for n in grid.surplus)
    grid = grid.without(_comments(grid, comment, text_at, label_at)).reshaped(len(names), text_at)
    grid = _without_blanks(grid)
    if grid.surplus:
        first = min(grid.surplus)
        reason = f"the row has {len(grid.row(first))} cells, but the columns are {listed(names)}."
        raise Unreadable(source.name, f"{reason} Quote a cell that holds the separator.", grid.lines[first])
    if len(names) > 1 and names[0] in grid.columns[0]:  # the header again, where files were joined end to end
        grid = grid.without([n for n in grid.rows_starting(names[0]) if grid.row(n) == names])
    return Table(dict(zip(_distinct(names, grid, wanted, source.name), grid.columns, strict=True)), grid.lines, mended)


def likeliest_grid(source: Source, comment: str | None = None) -> Grid:
    """The rows of a file about which nothing is known, without comments, title rows and empty columns."""
    grid = next(grid for grid in Readings(source) if _has_columns(grid))
    grid = _without_blanks(grid.without(grid.rows_starting(comment)))
    filled = [column for column in grid.columns if any(column)] or grid.columns
    grid = Grid(filled, grid.lines, grid.separator, grid.surplus, grid.named)
    return grid.between(_first_full_row(grid, grid.width))


def _has_columns(grid: Grid) -> bool:
    """Whether a reading's columns are real, and not the commas or spaces of running text."""
    if grid.width == 1 or not grid.separator or grid.sheet:
        return True
    rows = len(grid) - len(grid.blank_rows())
    separated = sum(map(any, zip(*grid.columns[1:], strict=True)))
    if grid.separator == "\t":
        return separated >= rows * 0.5
    return separated - len(grid.surplus) >= rows * 0.9 - 2 and separated > rows / 2


def _below_header(
    readings: Readings, wanted: Collection[str], comment: str | None, name: str
) -> tuple[Grid, list[str]]:
    keys = {name_key(column) for column in wanted}
    best: tuple[tuple[int, float], Grid, list[str]] | None = None
    for grid in readings:
        if keys:
            hits = [len(keys & set(map(name_key, grid.row(n)))) for n in range(min(len(grid), HEAD_ROWS))]
            at, found = hits.index(max(hits)), max(hits)
        else:
            at, found = _first_full_row(grid, grid.width), int(_has_columns(grid))
        names = [cell.strip() for cell in grid.row(at)]
        while len(names) > 1 and not names[-1] and not any(map(str.strip, grid.columns[len(names) - 1])):
            names.pop()
        names[0] = names[0].removeprefix(comment or "").strip()
        body = grid.between(at + 1)
        rank = (found, _fit(body, len(names), comment))
        if found and (best is None or rank > best[0]):
            best = (rank, body, names)
            if rank[1] == 1 and len(names) > 1 and grid.sheet is None and found >= min(2, len(keys)):
                break
    if best is None:
        first = next(iter(readings)).row(0)
        raise NoHeader(name, f"no header names any of the columns {listed(wanted)}: the first row is {listed(first)}.")
    return best[1], best[2]


def _as_declared(readings: Readings, columns: Sequence[str], text: str | None, comment: str | None) -> Grid:
    """The reading that best fits the declared columns, without a header or title that the file has all the same."""
    width = len(columns)
    best: tuple[float, Grid] | None = None
    for grid in readings:
        fit = _fit(grid, width, comment) if width > 1 else float(grid.width == 1)
        if best is None or fit > best[0]:
            best = (fit, grid)
        if fit == 1:
            break
    assert best is not None
    grid, keys = best[1], [name_key(column) for column in columns]
    for n in range(min(len(grid), HEAD_ROWS if width > 1 else 1)):
        header = [name_key(cell) for cell in grid.row(n)[:width]]
        repeats = width == 1 and grid.columns[0].count(grid.columns[0][0]) > 1  # a label called `label`
        if sorted(header) == sorted(keys) and not repeats:
            body = grid.between(n + 1).reshaped(width, header.index(name_key(text)) if text in columns else None)
            return Grid([body.columns[header.index(key)] for key in keys], body.lines, body.separator, body.surplus)
    return grid


def _fit(grid: Grid, width: int, comment: str | None) -> float:
    """The share of rows with this many cells, a longer row counting half."""
    grid = grid.without({*grid.blank_rows(), *grid.rows_starting(comment)})
    if not grid or (grid.width == width and not grid.surplus and all(grid.columns[-1])):
        return 1.0
    rows = (grid.row(n) for n in range(len(grid)))
    lengths = Counter(max(n for n, cell in enumerate(cells, 1) if cell.strip()) for cells in rows)
    short = 0.9 if grid.width >= width else 0.1  # an empty last cell, or another separator
    worth = {length: 1 if length == width else 0.5 if length > width else short * length / width for length in lengths}
    return sum(worth[length] * count for length, count in lengths.items()) / len(grid)


def _first_full_row(grid: Grid, width: int) -> int:
    head = range(min(len(grid), HEAD_ROWS))
    return next((n for n in head if sum(map(bool, grid.row(n))) >= min(2, width)), 0) if not grid.named else 0


def _position(names: Sequence[str], name: str | None) -> int | None:
    return next((n for n, known in enumerate(names) if name is not None and name_key(known) == name_key(name)), None)


def _comments(grid: Grid, comment: str | None, text_at: int | None, label_at: list[int]) -> list[int]:
    marked = grid.rows_starting(comment)
    if not marked or grid.width == 1:
        return marked
    if not label_at:
        return [n for n in marked if text_at != 0 or not all(grid.row(n))]
    others = grid.without(marked)
    seen = [set(others.columns[at]) for at in label_at]

    def is_item(cells: list[str]) -> bool:
        shift = len(cells) - grid.width
        values = [cells[at + shift if text_at is not None and at > text_at else at] for at in label_at]
        fits = shift == 0 or (text_at is not None and grid.separator != " ")
        return fits and all(value and value in known for value, known in zip(values, seen, strict=True))

    return [n for n in marked if not is_item(grid.row(n))]


def _without_blanks(grid: Grid) -> Grid:
    """In a single column a blank line is an item's empty value, unless nothing follows it."""
    blank = grid.blank_rows()
    if grid.width > 1:
        return grid.without(blank)
    end = len(grid)
    while blank and blank.pop() == end - 1:
        end -= 1
    return grid.between(0, end)


def _distinct(names: Iterable[str], grid: Grid, wanted: Collection[str], file: str) -> list[str]:
    seen: dict[str, list[str]] = {}
    for number, (name, cells) in enumerate(zip(names, grid.columns, strict=True), 1):
        if name in seen and name in wanted and cells != seen[name]:
            raise Unreadable(file, f"two columns are called {quoted(name)}. Rename one.")
        seen[name if name and name not in seen else f"column {number}"] = cells
    return list(seen)
