"""The tables that hooks are given, cleared of everything that could tell them the gold."""

import glob
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b

import pandas as pd

from harness.experiment.plugin import Context
from harness.experiment.training import items_digest
from harness.formats.headers import name_key
from harness.output import digest
from harness.problems import HarnessError, listed, quoted
from harness.task.gold import group_names
from harness.task.spec import Track
from harness.task.task import Task

_ROLES = ("id", "text", "label", "group")


@dataclass(frozen=True, eq=False)
class Table:
    """Items as a hook gets them. `rows` says where each stands in the split or the training data."""

    items: pd.DataFrame
    rows: list[int]

    @cached_property
    def digest(self) -> str:
        return items_digest(self.items)

    def restored(self, labels: Sequence[str]) -> list[str]:
        """A hook's answers, in the order of the rows."""
        return [label for _, label in sorted(zip(self.rows, labels, strict=True))]


@dataclass(frozen=True, eq=False)
class Training:
    """Labelled items, and what the harness alone knows of them."""

    splits: tuple[str, ...]
    table: Table
    context: Context
    groups: list[str] | None  # None where the task declares none
    group_column: str | None
    columns: dict[str, list[str]]  # the slices, private ones too
    hashes: dict[str, str]
    numbered: bool  # whether ids are mere positions

    @property
    def labels(self) -> list[str]:
        return self.table.items["label"].tolist()

    @cached_property
    def identity(self) -> str:
        """A digest of what is learnt and how it is judged, whatever the seed and the order that it gives."""
        pairs = sorted(zip(self.table.items["text"].tolist(), self.labels, strict=True))
        return digest(repr((self.context.metric, self.context.language)).encode() + _joined(pairs))

    def seen(self, rows: Sequence[int]) -> Table:
        """Some of the items, to train on."""
        return Table(self.table.items.iloc[list(rows)].reset_index(drop=True), list(rows))

    def held_out(self, rows: Sequence[int]) -> Table:
        """Some of the items, to predict. Training files are often sorted by label, so their order is hidden."""
        items = self.seen(rows).items.drop(columns="label")
        table = _shuffled(Table(items, list(rows)), self.context.seed)
        return _renumbered(table, "held-out", groups=self.groups is None) if self.numbered else table


def to_predict(task: Task, split: str, seed: int) -> Table:
    """A split's items without gold."""
    return _shown(task, split, task.items(split, gold=False).drop(columns="label", errors="ignore"), seed)


def to_train(task: Task, track: Track, splits: Sequence[str], seed: int, *, judged: bool = False) -> Training:
    """The labelled items of some splits, for a track and all that train as it does.

    A task may have its tracks train on private gold, but no system is `judged` on that.
    """
    for name in splits:
        if not task.data(name).split.public and (judged or name not in track.train):
            raise HarnessError(
                f"The gold of the split {quoted(name)} is private, so it cannot be used here. If it has been "
                "released, set `public = true` for that split."
            )
    lead = leading_track(task, track, splits)
    tables = {name: _labelled(task, lead, name, seed) for name in splits}
    frames = [table.items for table in tables.values()]
    if len(frames) > 1 and pd.concat([frame["id"] for frame in frames]).duplicated().any():
        frames = [_prefixed(frame, name) for name, frame in zip(tables, frames, strict=True)]
    items = pd.concat(frames, ignore_index=True).fillna("")
    if items["label"].nunique() < 2:
        raise HarnessError(f"The items of {listed(splits)} have fewer than two labels, so there is nothing to learn.")

    data = [(task.data(name), table.rows) for name, table in tables.items()]
    columns = {
        column: [own.slices[column][row] for own, rows in data for row in rows]
        for column in data[0][0].slices
        if all(column in own.slices for own, _ in data)
    }
    groups = None
    if any(own.groups for own, _ in data):
        names = [group_names(own) if own.groups else [f"{own.split.name} {k}" for k in own.keys] for own, _ in data]
        groups = [own[row] for own, (_, rows) in zip(names, data, strict=True) for row in rows]
    # Undeclared labels are partly learnt from the test gold, so a hook is told only those that it trains on.
    labels = task.labels(lead).names if lead.labels is not None else tuple(sorted(set(items["label"])))
    return Training(
        splits=tuple(splits),
        table=Table(items, list(range(len(items)))),
        context=Context(seed, labels, lead.metric, lead.language),
        groups=groups,
        group_column=next((own.split.group for own, _ in data if own.groups), None),
        columns=columns,
        hashes={name: table.digest for name, table in tables.items()},
        numbered=any(own.ids is None and not _is_by_file(task, own.split.name) for own, _ in data),
    )


def split_names(task: Task, names: str | Sequence[str] | None, track: Track) -> tuple[str, ...]:
    """The splits to train on, as `--train` names them, in the task's order; by default the track's own."""
    if names is None:
        return track.train
    asked = [name.strip() for name in (names.split(",") if isinstance(names, str) else names)]
    for name in asked or [""]:
        task.data(name)
    return track.train if set(asked) == set(track.train) else tuple(name for name in task.splits if name in asked)


def leading_track(task: Task, track: Track, splits: Sequence[str]) -> Track:
    """Of the task's tracks that share a model with this one, the one whose metric and language the model is told.

    It does not depend on the tracks asked for, so neither does the model.
    """

    def learnt(other: Track) -> object:
        return [task.label_column(other, name) for name in splits], other.labels and sorted(other.labels)

    peers = [other for other in task.tracks.values() if learnt(other) == learnt(track)]
    peers = [other for other in peers if other.train == tuple(splits)] or peers
    return min(peers, key=lambda other: other.metric != task.metric, default=track)


def _labelled(task: Task, track: Track, split: str, seed: int) -> Table:
    table = _shown(task, split, task.items(split, label=task.label_column(track, split), gold=True), seed)
    # An excluded item may have no label, and a track may have fewer classes than the data that it trains on.
    kept = table.items["label"].notna() if track.labels is None else table.items["label"].isin(list(track.labels))
    rows = [row for row, keep in zip(table.rows, kept, strict=True) if keep]
    return Table(table.items[kept].reset_index(drop=True), rows)


def _shown(task: Task, split: str, items: pd.DataFrame, seed: int) -> Table:
    data = task.data(split)
    if "text" not in items:
        raise HarnessError(
            f"{data.split.path}: the split {quoted(split)} has no text column, which systems need. Name it with "
            f"`text` in [data]; the columns are {listed(data.columns)}."
        )
    telling = _telling_columns(task, split)
    hidden = [column for column in items.columns if column not in _ROLES and name_key(column) in telling]
    table = Table(items.drop(columns=hidden), list(range(len(items))))
    if data.split.group and name_key(data.split.group) in telling:
        table.items["group"] = table.items["id"]
    if _is_by_file(task, split) or (data.id_column and name_key(data.id_column) in telling):
        table = _renumbered(_shuffled(table, seed), split, groups=True)
    elif glob.has_magic(data.split.path):  # perhaps a file for each label
        table = _shuffled(table, seed)
        table = table if data.ids else _renumbered(table, split, groups=False)
    return table


def _joined(pairs: list[tuple[str, str]]) -> bytes:
    return "\0".join(map("\0".join, pairs)).encode(errors="surrogatepass")


def _is_by_file(task: Task, split: str) -> bool:
    return bool(task.splits[split].pattern or task.splits[split].xml)


def _telling_columns(task: Task, split: str) -> set[str]:
    """Any track's label column, what it is made from, and what is made from those or from a private column."""
    spec = task.splits[split]
    parts = {
        name_key(name): set(map(name_key, re.findall(r"\{([^{}]+)\}", text))) for name, text in spec.derive.items()
    }
    labels = {name_key(name) for name in [spec.label, *(task.label_column(t, split) for t in task.tracks.values())]}
    for name in reversed(parts):
        labels |= parts[name] if name in labels else set()
    telling = labels | set(map(name_key, spec.private)) | ({"file"} if _is_by_file(task, split) else set())
    for name, used in parts.items():
        telling |= {name} if used & telling else set()
    return telling


def _shuffled(table: Table, seed: int) -> Table:
    """In an order made from the texts. A hook knows the seed, so it could undo an ordinary shuffle."""
    salt = str(seed).encode()
    keys = [blake2b(text.encode(errors="surrogatepass"), key=salt).digest() for text in table.items["text"].tolist()]
    order = sorted(range(len(keys)), key=keys.__getitem__)
    return Table(table.items.iloc[order].reset_index(drop=True), [table.rows[place] for place in order])


def _renumbered(table: Table, prefix: str, *, groups: bool) -> Table:
    """With ids, and groups that are ids or if asked all groups, that tell nothing but the present order."""
    items = table.items
    ids = [f"{prefix}-{number}" for number in range(1, len(items) + 1)]
    if items["group"].equals(items["id"]):
        return replace(table, items=items.assign(id=ids, group=ids))
    names = [f"{prefix}-group-{code + 1}" for code in items["group"].factorize()[0]] if groups else items["group"]
    return replace(table, items=items.assign(id=ids, group=names))


def _prefixed(items: pd.DataFrame, split: str) -> pd.DataFrame:
    ids = split + "-" + items["id"]
    return items.assign(id=ids, group=ids if items["group"].equals(items["id"]) else items["group"])
