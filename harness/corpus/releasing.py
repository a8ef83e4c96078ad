"""The files of official splits: shuffled, with opaque ids and group names, and with the map back kept private."""

from collections.abc import Mapping, Sequence
from random import Random

from harness.corpus.selecting import Corpus
from harness.formats.headers import name_key
from harness.formats.writing import render_table
from harness.output import safe_name
from harness.problems import HarnessError, quoted
from harness.task.gold import group_names
from harness.task.spec import Split

MAP = "private/map.csv"
_RESERVED = ("id", "text", "label")


def release(
    corpus: Corpus,
    labels: Sequence[str | None],
    members: Mapping[str, list[int]],
    left: Mapping[int, str],
    chance: Random,
) -> tuple[list[Split], dict[str, bytes]]:
    """The splits that hold these rows, and their files by name. `left` says why each other row is in none."""
    items, source = corpus.items, corpus.items.split
    kept = [row for rows in members.values() for row in rows]
    ids = dict(zip(kept, _opaque("i", len(kept), chance), strict=True))
    own_groups = group_names(items)
    distinct = list(dict.fromkeys(own_groups[row] for row in kept)) if items.groups else []
    groups = dict(zip(distinct, _opaque("g", len(distinct), chance), strict=True))

    group = source.group and ("group" if name_key(source.group) in _RESERVED else source.group)
    described = ({group: [groups.get(name, "") for name in own_groups]} if group else {}) | items.slices
    for name in items.slices:
        if name_key(name) in (*_RESERVED, "group") or (name == source.label and name not in source.private):
            raise HarnessError(f"{quoted(name)} cannot be a slice: it has, or is named like, another role.")
    private = tuple(group if name == source.group and group else name for name in dict.fromkeys(source.private))

    splits, files = [], {}
    for name, rows in members.items():
        rows = sorted(rows, key=ids.__getitem__)
        table = {"id": [ids[row] for row in rows]} | {key: [cells[r] for r in rows] for key, cells in described.items()}
        table |= {"label": [labels[row] or "" for row in rows], "text": [corpus.texts[row] for row in rows]}
        path, gold = f"data/{safe_name(name)}.csv", None
        if name not in ("train", "dev"):
            gold = f"private/{safe_name(name)}-gold.csv"
            files[gold] = render_table({"id": table["id"]} | {k: table.pop(k) for k in ("label", *private)}, "csv")
        files[path] = render_table(table, "csv")
        slices = tuple(items.slices)
        splits.append(Split(name, path, gold=gold, id="id", text="text", group=group, slices=slices, private=private))

    homes = {row: name for name, rows in members.items() for row in rows}
    every = range(len(items))
    back = {"id": [ids.get(row, "") for row in every], "split": [homes.get(row, "") for row in every]}
    back |= {"original_id": items.keys, "original_label": corpus.labels}
    if group:
        back |= {"group": described[group], "original_group": items.groups or []}
    files[MAP] = render_table(back | {"left_out": [left.get(row, "") for row in every]}, "csv")
    return splits, files


def _opaque(letter: str, count: int, chance: Random) -> list[str]:
    """Names in random order. The letter keeps spreadsheets from taking them for numbers."""
    return [f"{letter}{number:0{len(str(count))}}" for number in chance.sample(range(1, count + 1), count)]
