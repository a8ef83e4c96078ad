"""Which column of a run says which item each row is for."""

from collections.abc import Iterator
from dataclasses import dataclass

from harness.formats.cells import Cells, Rows
from harness.formats.grid import Grid
from harness.formats.headers import HEAD_ROWS, name_key
from harness.submission.target import Target
from harness.task.keys import KeyIndex


@dataclass(frozen=True)
class Key:
    """A column, and the index of the items by what it holds."""

    position: int
    index: KeyIndex
    rival: int | None = None  # another column that fits as well, and differs


@dataclass(frozen=True)
class Sampled:
    """A column that is not blank, by some of its cells."""

    position: int
    hint: str  # what the likely header calls it, as `name_key` spells it
    cells: list[str]
    fit: float  # the share of them that are labels

    @property
    def is_distinct(self) -> bool:
        return len(set(self.cells)) > max(1, len(self.cells) * 0.6)


def key_column(grid: Grid, columns: list[Sampled], target: Target) -> Key | None:
    """The column that the header calls the id; else the one most of whose values are different ids."""
    own_label = target.names(target.track.label)
    columns = [c for c in columns if c.cells and not (c.hint in own_label and c.fit >= 0.5)] if grid.width > 1 else []
    counter = next((c for c in columns if c.position == 0 and counts_rows(grid.columns[0], target.size)), None)
    for names, index in _indexes(target):
        shares = {c.position: _share(index.exactly(c.cells)) for c in columns}
        if max((shares[c.position] for c in columns if c is not counter), default=0) < 0.9:
            shares |= {c.position: _share(index.locate(c.cells)[0]) for c in columns if c.is_distinct}
        if counter and not target.has_ids and _matched(grid.columns[0], index) < target.size:
            shares[0] = 0
        # R writes no name for its row names, so that each name stands one column to the left of its own.
        is_shifted = len(columns) > 2 and not columns[-1].hint
        named = [c for c in columns if c.hint in names and (c.fit < 0.5 or shares[c.position] >= 0.5)]
        if named and not is_shifted:
            return Key(named[0].position, index)
        found = [c for c in columns if shares[c.position] >= 0.5]
        found = [c for c in found if c.fit < 0.5] or found
        found = [c for c in found if c is not counter or c.fit >= 0.5] or found  # a row counter yields to any other
        if len(found) > 1:
            found.sort(key=lambda c: -_matched(grid.columns[c.position], index))
            first, second = (grid.columns[c.position] for c in found[:2])
            is_tie = _matched(first, index) == _matched(second, index) and found[0].cells != found[1].cells
            return Key(found[0].position, index, found[1].position if is_tie and found[1].fit < 0.5 else None)
        if found:
            return Key(found[0].position, index)
    return None


def counts_rows(cells: Cells, size: int) -> bool:
    """Whether a column counts from 0 below any header, as pandas' index does, or from 1 as R's row names do."""
    head = cells[: HEAD_ROWS + 1].strings
    start = head.index("0") if "0" in head else len(head)
    first = int(head[:3] == ["", "1", "2"])
    start = first or start
    if head[start : start + 2] != [str(first), str(first + 1)]:
        return False
    counted = list(cells[start : start + size])
    while not counted[-1]:
        counted.pop()
    return all(cell == str(n) for n, cell in enumerate(counted, first))


def row_numbers(cells: Cells, size: int) -> KeyIndex | None:
    """An index by row number, if a column holds each row's number once, from 0 or from 1."""
    present = set(filter(None, map(str.strip, cells)))
    first = int("0" not in present)
    numbers = list(map(str, range(first, first + size)))
    return KeyIndex(numbers) if present == set(numbers) else None


def _indexes(target: Target) -> Iterator[tuple[set[str], KeyIndex]]:
    """The split's ids with their names; or, if it declares none, each column that could serve."""
    if target.has_ids:
        yield target.names("id"), target.items.index
    else:
        yield from (({name_key(name)}, index) for name, index in target.other_keys.items())


def _share(rows: Rows) -> float:
    return len(set(rows.tolist()) - {-1}) / len(rows)


def _matched(cells: Cells, index: KeyIndex) -> int:
    return len(set(index.exactly(cells).tolist()) - {-1})
