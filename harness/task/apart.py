"""The files that a split keeps apart from its items: the gold, and the list of items left out of scoring."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from harness.formats.archives import read_only_file
from harness.formats.cells import Cells
from harness.formats.headers import NoHeader, likeliest_grid, name_key
from harness.formats.sources import Source, read_source
from harness.formats.tables import Table, read_table
from harness.problems import HarnessError, counted, listed, quoted
from harness.task.keys import KeyIndex, unique_columns
from harness.task.spec import Split
from harness.task.texts import differing


def read_gold(root: Path, split: Split, items: Table, labels: Sequence[str]) -> dict[str, Cells]:
    """The gold file's columns in the order of the items; empty where it has no row for one."""
    name = str(split.gold)
    id_column = None if split.id == "" else items.find(split.id or "id")
    text_column = items.find(split.text or "text")
    if id_column:
        indexes = {id_column: KeyIndex(items.cells[id_column].stripped())}
    else:  # ids that the task file does not name still say which row is which
        indexes = {} if split.id == "" else unique_columns(items, apart_from=[text_column])
    table = _gold_table(read_only_file(root / name, name), split, len(items), indexes, labels)
    joins = ((table.find(own) or _id_column(table, index, labels), index) for own, index in indexes.items())
    key, index = next((join for join in joins if join[0]), (None, None))
    if index is None or not key:
        if len(table) != len(items):
            raise HarnessError(f"{name}: it has {counted(len(table), 'row')} for {counted(len(items), 'item')}.")
        echo = table.find(split.text or "text")
        if id_column and len(table.cells) > len(labels) and not echo:
            example = quoted(items.cells[id_column][0])
            raise HarnessError(f"{name}: no column holds the ids of {split.path}, such as {example}.")
        if echo and text_column:
            for row in differing(table.cells[echo], items.cells[text_column], np.arange(len(items))):
                raise HarnessError(f"{name}:{table.lines[row]}: the text is not that of the same row in {split.path}.")
        return table.cells

    ids = table.cells[key]
    rows, _ = index.locate(ids)
    if (rows < 0).any() and not split.where:
        first = int(rows.argmin())
        raise HarnessError(f"{name}:{table.lines[first]}: {quoted(ids[first])} is no id of {split.path}.")
    source_rows = np.full(len(items), len(table))
    source_rows[rows[rows >= 0]] = np.flatnonzero(rows >= 0)
    if (repeats := (rows >= 0) & (source_rows[rows] != np.arange(len(table)))).any():
        first = int(repeats.argmax())
        raise HarnessError(f"{name}:{table.lines[first]}: the id {quoted(ids[first])} occurs again below.")
    is_whole = source_rows.max() < len(table)
    columns = {own: cells if is_whole else Cells([*cells, ""]) for own, cells in table.cells.items() if own != key}
    return {own: cells[source_rows] for own, cells in columns.items()}


def read_excluded(root: Path, split: Split, ids: list[str] | None, size: int) -> frozenset[int]:
    """The rows that `exclude` lists, by id or by row number from 1."""
    name = str(split.exclude)
    entries = [line.strip() for line in read_source(root / name, name).text().splitlines() if line.strip()]
    index = KeyIndex(ids or [])
    remarks = [e for n, e in enumerate(entries) if e.startswith("#") or (n == 0 and e in (split.id or "id", "row"))]
    entries = [entry for entry in entries if entry not in remarks or index.find(entry) >= 0]
    rows = index.locate(entries)[0].tolist()
    numbered_ids = ids is not None and all(map(str.isdecimal, ids))  # a number that is no id is then a mistake
    if max(rows, default=0) < 0 and not numbered_ids:
        rows = [int(entry) - 1 if entry.isdecimal() and len(entry) < 12 else -1 for entry in entries]
    if unknown := [entry for entry, row in zip(entries, rows, strict=True) if not 0 <= row < size]:
        raise HarnessError(f"{name}: {listed(unknown)} is no id of {split.path}, nor a row number from 1 to {size:,}.")
    return frozenset(rows)


def _gold_table(source: Source, split: Split, size: int, indexes: dict[str, KeyIndex], labels: Sequence[str]) -> Table:
    """The gold under a header that names a label column; else with the columns that its width and content show."""
    text = split.text or "text"
    try:
        table = read_table(source, wanted=labels, text=text, comment=split.comment, labels=labels)
        if len(table) + 1 != size or len(table.cells) > 1:  # else the "header" is the first label, called `label`
            return table
    except NoHeader:
        pass
    grid = likeliest_grid(source, split.comment)
    keyed = [(n, own) for n in range(grid.width) for own, index in indexes.items() if _covers(grid.columns[n], index)]
    if split.columns and grid.width == len(split.columns) and set(labels) & set(split.columns):
        return read_table(source, columns=split.columns, text=text, comment=split.comment, labels=labels)
    if grid.width == 2 and keyed and len(labels) == 1 and not grid.surplus:
        at, own = keyed[0]
        grid = grid.between(int(indexes[own].find(grid.columns[at][0]) < 0))
        return Table({own: grid.columns[at], labels[0]: grid.columns[1 - at]}, grid.lines)
    if grid.width == 1 and len(labels) == 1:
        cells = grid.columns[0]
        if len(grid) == size and name_key(cells[0]) == name_key(labels[0]) and cells.strings.count(cells[0]) == 1:
            return Table({labels[0]: cells[1:]}, grid.lines[1:])
        table = read_table(source, columns=["one label a line"], comment=split.comment)
        return Table(dict(zip(labels, table.cells.values(), strict=True)), table.lines)
    raise HarnessError(
        f"{source.name}: cannot tell which column is which. Give it a header that names {listed(labels)}."
    )


def _covers(cells: Cells, index: KeyIndex) -> bool:
    sample = cells[:200]
    return len(set(index.locate(sample)[0].tolist()) - {-1}) > len(sample) / 2


def _id_column(table: Table, index: KeyIndex, labels: Sequence[str]) -> str | None:
    others = table.cells.keys() - set(map(table.find, labels))
    found = [name for name in others if _covers(table.cells[name], index)]
    return found[0] if len(found) == 1 else None
