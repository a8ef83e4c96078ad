"""The true labels of a track, as codes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from harness.formats.cells import Rows
from harness.output import digest
from harness.problems import HarnessError, counted, listed, quoted, suggestion
from harness.scoring.metrics import Codes
from harness.task.items import Items
from harness.task.labels import BLANK, UNKNOWN, LabelSet, folded


@dataclass(frozen=True)
class Gold:
    """The scored items' labels and groups. `run.codes[gold.rows]` lines a run up with them."""

    labels: LabelSet
    codes: Codes
    rows: Rows
    groups: Codes | None

    @cached_property
    def digest(self) -> str:
        """A hash that changes with any scored item's label."""
        return digest(repr(self.labels.names).encode() + self.codes.astype("<i4").tobytes())


def found_labels(columns: Sequence[tuple[Items, str]]) -> LabelSet:
    """The sorted labels that occur in some splits' label columns."""
    found: set[str] = set()
    for items, column in columns:
        gold = items.gold[column]
        if (stray := items.stray_label(column)) is not None:
            raise HarnessError(
                f"{items.place(stray)}: the row has too many cells, and no other row has its label "
                f"{quoted(items.labels[column][stray])}. Mend the row, or declare `labels` in the task file."
            )
        counts = np.bincount(np.delete(gold.rows, list(items.excluded)))
        if np.count_nonzero(counts) == len(items) >= 10:
            raise HarnessError(
                f"{items.label_place(0)}: each item has its own label, such as {quoted(items.labels[column][0])}. "
                "Name the label column, or declare `labels` in the task file."
            )
        found.update(gold.values[n] for n in np.flatnonzero(counts))
    names = tuple(sorted(found - {""}))
    spellings: dict[str, str] = {}
    for name in names:
        key = folded(name)
        if isinstance(key, str) and spellings.setdefault(key, name) != name:
            raise HarnessError(
                f"{columns[0][0].split.path}: the labels {listed([spellings[key], name])} differ only in spelling. "
                "Declare `labels` in the task file: one of them if they are one class, else both."
            )
    return LabelSet(names, names)


def coded(items: Items, column: str, labels: LabelSet) -> Codes:
    """Every item's gold code. Only an excluded item may lack one."""
    gold = items.gold[column]
    codes = labels.encode(gold.values)[0][gold.rows]
    faulty = codes < 0
    faulty[list(items.excluded)] = False
    if faulty.any():
        row = int(faulty.argmax())
        value = gold.values[gold.rows[row]]
        rest = f" That goes for {counted(int((faulty & (codes == codes[row])).sum()), 'item')}."
        if codes[row] == UNKNOWN:
            hint = suggestion(value, labels.names) or f" The labels are {listed(labels.names)}."
            raise HarnessError(f"{items.label_place(row)}: unknown gold label {quoted(value)}.{hint}{rest}")
        raise HarnessError(f"{items.label_place(row)}: there is no gold label.{rest} Label them, or use `exclude`.")
    return np.maximum(codes, BLANK)


def make_gold(items: Items, column: str, labels: LabelSet) -> Gold:
    """The gold of the items that are scored."""
    rows = np.delete(np.arange(len(items)), list(items.excluded))
    if not len(rows):
        raise HarnessError(f"{items.split.exclude}: every item is excluded, so nothing is left to score.")
    groups = None
    if items.groups is not None:
        names = group_names(items)
        scored = list(map(names.__getitem__, rows.tolist()))
        numbers = {name: number for number, name in enumerate(sorted(set(scored)))}
        groups = np.fromiter(map(numbers.__getitem__, scored), np.int32, len(scored))
    return Gold(labels, coded(items, column, labels)[rows], rows, groups)


def group_names(items: Items) -> list[str]:
    """Each item's group. An item without one is a group of its own."""
    if items.groups is None or all(items.groups):
        return items.groups or items.keys
    return [group or f"{items.split.name} item {key}" for group, key in zip(items.groups, items.keys, strict=True)]
