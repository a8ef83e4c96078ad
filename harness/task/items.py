"""A split's items, with each column in its role."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from harness.problems import HarnessError, quoted
from harness.task.apart import read_excluded, read_gold
from harness.task.keys import KeyIndex
from harness.task.layouts import missing_column, read_columns
from harness.task.spec import Split
from harness.task.texts import TextIndex


@dataclass(frozen=True)
class Items:
    """All that a split's files say, private columns and gold included."""

    split: Split
    columns: dict[str, list[str]]
    lines: Sequence[int]
    id_column: str | None
    text_column: str | None
    ids: list[str] | None  # None: items are matched by position
    texts: list[str] | None
    groups: list[str] | None
    slices: dict[str, list[str]]
    labels: dict[str, list[str]]  # only the label columns that hold real gold
    excluded: frozenset[int] = frozenset()
    absent: tuple[str, ...] = ()  # text, group and slice columns that the task file names and the files lack
    mended: frozenset[int] = frozenset()

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def keys(self) -> list[str]:
        """The ids or, where there are none, the row numbers from 1."""
        return self.ids or list(map(str, range(1, len(self) + 1)))

    @cached_property
    def index(self) -> KeyIndex:
        """The row of each key. Runs can be matched only to ids that are all there and all different."""
        index = KeyIndex(self.keys)
        if "" in index.exact:
            raise HarnessError(f"{self.place(index.exact[''])}: the item has no id.")
        if len(index.exact) < len(self):
            first = next(n for n, key in enumerate(self.keys) if index.exact[key] != n)
            again = self.lines[index.exact[self.keys[first]]]
            raise HarnessError(
                f"{self.place(first)}: the id {quoted(self.keys[first])} occurs again on line {again}. Give each item "
                'its own id, or set id = "" in [data] to match runs by position.'
            )
        return index

    @cached_property
    def text_index(self) -> TextIndex:
        return TextIndex(self.texts or [])

    def place(self, row: int) -> str:
        """Where an item is, for a message."""
        if self.split.pattern or self.split.xml:
            return f"{self.split.path}/{self.columns['file'][row]}"
        return f"{self.split.path}:{self.lines[row]}"

    def label_place(self, row: int) -> str:
        """Where an item's label is, for a message."""
        return f"{self.split.gold}: item {quoted(self.keys[row])}" if self.split.gold else self.place(row)

    def stray_label(self, column: str) -> int | None:
        """A row with too many cells whose label no other row has: its last cell is hardly a label."""
        if not 0 < len(self.mended) < len(self) / 2:
            return None
        values = self.labels[column]
        counts = Counter(values)
        return next((n for n, line in enumerate(self.lines) if line in self.mended and counts[values[n]] == 1), None)


def read_items(root: Path, split: Split, labels: Sequence[str] = ()) -> Items:
    """Read a split, taking `labels` for its label columns (default: its own). A gold file may be absent."""
    labels = list(dict.fromkeys(labels or [split.label]))
    table = read_columns(root, split, labels)
    id_column = None if split.id == "" else table.find(split.id or "id")
    if split.id and id_column is None:
        raise missing_column(split.id, table.columns, split)
    text_column = None if split.text == "" else table.find(split.text or "text")
    ids = list(map(str.strip, table.columns[id_column])) if id_column else None

    if split.gold:
        for name in filter(None, map(table.find, labels)):  # placeholders, which the gold file overrules
            del table.columns[name]
        if (root / split.gold).exists():
            apart = read_gold(root, split, table, labels)
            table.columns.update({name: cells for name, cells in apart.items() if table.find(name) is None})

    def cells(name: str | None) -> list[str] | None:
        found = table.find(name) if name else None
        return list(map(str.strip, table.columns[found])) if found else None

    gold = {}
    for name in labels:
        values = cells(name) or []
        if split.rename:
            values = [split.rename.get(value, value) for value in values]
        # One label throughout, or none, is a blind file's placeholder.
        if any(values) and (split.gold or values.count(values[0]) < len(values)):
            gold[name] = values
    has_exclusions = split.exclude is not None and (root / split.exclude).exists()
    return Items(
        split=split,
        columns=table.columns,
        lines=table.lines,
        id_column=id_column,
        text_column=text_column,
        ids=ids,
        texts=table.columns[text_column] if text_column else None,
        groups=cells(split.group),
        slices={name: found for name in split.slices if (found := cells(name))},
        labels=gold,
        excluded=read_excluded(root, split, ids, len(table)) if has_exclusions else frozenset(),
        absent=tuple(name for name in (split.text, split.group, *split.slices) if name and table.find(name) is None),
        mended=table.mended,
    )
