"""A split's items, with each column in its role."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from harness.formats.cells import Cells, Rows
from harness.formats.tables import Table
from harness.problems import HarnessError, quoted
from harness.task.apart import read_excluded, read_gold
from harness.task.keys import KeyIndex
from harness.task.layouts import missing_column, read_columns
from harness.task.spec import Split
from harness.task.texts import TextIndex


@dataclass(frozen=True)
class LabelColumn:
    """A column of gold as it was written: its different values, and which of them each item has."""

    values: list[str]
    rows: Rows


@dataclass(frozen=True)
class Items:
    """All that a split's files say, private columns and gold included. Lists of strings are made on first use."""

    split: Split
    table: Table
    id_column: str | None  # None: items are matched by position
    text_column: str | None
    gold: dict[str, LabelColumn]  # only the label columns that hold real gold
    excluded: frozenset[int] = frozenset()

    def __len__(self) -> int:
        return len(self.table)

    @property
    def lines(self) -> Sequence[int]:
        return self.table.lines

    @property
    def columns(self) -> dict[str, list[str]]:
        return self.table.columns

    @property
    def ids(self) -> list[str] | None:
        return self.keys if self.id_column else None

    @property
    def keys(self) -> list[str]:
        """The ids or, where there are none, the row numbers from 1."""
        return self._keys.strings

    @property
    def texts(self) -> list[str] | None:
        return self.table.cells[self.text_column].strings if self.text_column else None

    @cached_property
    def groups(self) -> list[str] | None:
        return self._described(self.split.group)

    @cached_property
    def slices(self) -> dict[str, list[str]]:
        return {name: cells for name in self.split.slices if (cells := self._described(name))}

    @cached_property
    def labels(self) -> dict[str, list[str]]:
        """Each item's gold as it was written, by label column."""
        return {name: list(map(own.values.__getitem__, own.rows.tolist())) for name, own in self.gold.items()}

    @property
    def absent(self) -> tuple[str, ...]:
        """The text, group and slice columns that the task file names and the split lacks."""
        named = (self.split.text, self.split.group, *self.split.slices)
        return tuple(name for name in named if name and self.table.find(name) is None)

    @cached_property
    def index(self) -> KeyIndex:
        """The row of each key. Runs can be matched only to ids that are all there and all different."""
        index = KeyIndex(self._keys)
        if not self._keys.sizes.all():
            raise HarnessError(f"{self.place(int(self._keys.sizes.argmin()))}: the item has no id.")
        if rows := index.repeat():
            raise HarnessError(
                f"{self.place(rows[0])}: the id {quoted(self.keys[rows[0]])} occurs again on line "
                f'{self.lines[rows[1]]}. Give each item its own id, or set id = "" in [data] to match runs by position.'
            )
        return index

    @cached_property
    def text_index(self) -> TextIndex:
        return TextIndex(self.table.cells[self.text_column] if self.text_column else Cells([]))

    def place(self, row: int) -> str:
        """Where an item is, for a message."""
        if self.split.pattern or self.split.xml:
            return f"{self.split.path}/{self.table.cells['file'][row]}"
        return f"{self.split.path}:{self.lines[row]}"

    def label_place(self, row: int) -> str:
        """Where an item's label is, for a message."""
        return f"{self.split.gold}: item {quoted(self.keys[row])}" if self.split.gold else self.place(row)

    def stray_label(self, column: str) -> int | None:
        """A row with too many cells whose label no other row has: its last cell is hardly a label."""
        mended = self.table.mended
        if not 0 < len(mended) < len(self) / 2:
            return None
        values = self.labels[column]
        counts = Counter(values)
        return next((n for n, line in enumerate(self.lines) if line in mended and counts[values[n]] == 1), None)

    @cached_property
    def _keys(self) -> Cells:
        if self.id_column:
            return self.table.cells[self.id_column].stripped()
        return Cells(list(map(str, range(1, len(self) + 1))))

    def _described(self, name: str | None) -> list[str] | None:
        found = self.table.find(name) if name else None
        return self.table.cells[found].stripped().strings if found else None


def read_items(root: Path, split: Split, labels: Sequence[str] = (), scored: Sequence[str] = ()) -> Items:
    """Read a split, taking `labels` for its label columns (default: its own).

    A gold file may be absent. Without a header it holds the columns that are `scored` on this split.
    """
    labels = list(dict.fromkeys(labels or [split.label]))
    table = read_columns(root, split, labels)
    id_column = None if split.id == "" else table.find(split.id or "id")
    if split.id and id_column is None:
        raise missing_column(split.id, list(table.cells), split)
    text_column = None if split.text == "" else table.find(split.text or "text")

    if split.gold:
        # The gold file overrules placeholders in the label columns, and fills columns that are missing or blank.
        placeholders = set(map(table.find, labels))
        kept = replace(table, given={name: cells for name, cells in table.cells.items() if name not in placeholders})
        expected = list(dict.fromkeys(scored or labels))
        apart = read_gold(root, split, kept, expected) if (root / split.gold).exists() else {}
        found = {name: kept.find(name) for name in apart}
        more = {own or name: apart[name] for name, own in found.items() if not own or not kept.cells[own].sizes.any()}
        table = replace(table, given=kept.cells | more)

    gold = {}
    for name in labels:
        if own := table.find(name):
            written, rows = table.cells[own].distinct()
            values = [split.rename.get(value, value) for value in map(str.strip, written)]
            # One label throughout, or none, is a blind file's placeholder.
            if any(values) and (split.gold or len(set(values)) > 1):
                gold[name] = LabelColumn(values, rows)
    items = Items(split, table, id_column, text_column, gold)
    if split.exclude is None or not (root / split.exclude).exists():
        return items
    return replace(items, excluded=read_excluded(root, split, items.ids, len(items)))
