"""A file as named columns, given its column names or some names to find in its header."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from harness.formats.cells import Cells, as_cells
from harness.formats.grid import Grid
from harness.formats.headers import Expected, find_columns, name_key, position
from harness.formats.sources import Source, Unreadable
from harness.problems import listed, quoted


@dataclass(frozen=True)
class Table:
    """Equally long columns by name, and the line on which each row starts."""

    given: Mapping[str, Sequence[str]]
    lines: Sequence[int]
    mended: frozenset[int] = frozenset()  # lines whose surplus separators were taken for text

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def cells(self) -> dict[str, Cells]:
        return {name: as_cells(column) for name, column in self.given.items()}

    @cached_property
    def columns(self) -> dict[str, list[str]]:
        """The columns as lists of strings."""
        return {name: column.strings for name, column in self.cells.items()}

    def find(self, name: str) -> str | None:
        """The column of this name, or else the only one spelt like it."""
        if name in self.given:
            return name
        alike = [column for column in self.given if name_key(column) == name_key(name)]
        return alike[0] if len(alike) == 1 else None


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
    grid, names = find_columns(source, Expected(columns, wanted, text, labels, comment))
    text_at = position(names, text)
    label_at = [n for name in labels if (n := position(names, name)) is not None]
    grid = grid.reshaped(len(names), None)
    mended = frozenset(grid.lines[n] for n in grid.surplus)
    grid = grid.reshaped(len(names), text_at)
    grid = grid.without(_comments(grid, comment, text_at, label_at)).without_blanks()
    if grid.surplus:
        first = min(grid.surplus)
        reason = f"the row has {len(grid.row(first))} cells, but the columns are {listed(names)}."
        raise Unreadable(source.name, f"{reason} Quote a cell that holds the separator.", grid.lines[first])
    if len(names) > 1:  # the header again, where files were joined end to end
        grid = grid.without([n for n in grid.columns[-1].holding(names[-1]) if grid.row(n) == names])
    return Table(dict(zip(_distinct(names, grid, wanted, source.name), grid.columns, strict=True)), grid.lines, mended)


def _comments(grid: Grid, comment: str | None, text_at: int | None, label_at: list[int]) -> list[int]:
    """The rows that start like a comment and are no items. An item is a full row, with labels that others have too."""
    marked = grid.rows_starting(comment)
    if not marked or grid.width == 1:
        return marked
    others = grid.without(marked)
    seen = {at: set(others.columns[at]) for at in label_at}

    def is_item(n: int) -> bool:
        cells = grid.row(n)
        if n in grid.surplus or not all(cells[at] for at in label_at):
            return False
        if label_at and all(cells[at] in seen[at] for at in label_at):
            return True
        among_items = grid.separator == "\t" and len(others) > 0 and grid.lines[n] > others.lines[0]
        return text_at == 0 and all(cells) and (among_items or not label_at)

    return [n for n in marked if not is_item(n)]


def _distinct(names: Iterable[str], grid: Grid, wanted: Collection[str], file: str) -> list[str]:
    seen: dict[str, Cells] = {}
    for number, (name, cells) in enumerate(zip(names, grid.columns, strict=True), 1):
        if name in seen and name in wanted and cells.strings != seen[name].strings:
            raise Unreadable(file, f"two columns are called {quoted(name)}. Rename one.")
        seen[name if name and name not in seen else f"column {number}"] = cells
    return list(seen)
