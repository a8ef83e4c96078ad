"""A task rewritten for other hands: plain tables of its declared columns, and a task file that names nothing else.

Everything is copied by an explicit list, so a key that `Split` gains later stays private until it is added here.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

import tomlkit

from harness.formats.sources import Source
from harness.formats.tables import read_table
from harness.formats.writing import EXTENSIONS, Columns, render_table
from harness.problems import HarnessError, quoted
from harness.report.text import slugs
from harness.scoring.metrics import Metric
from harness.submission.layout import label_columns
from harness.submission.target import make_target
from harness.submission.writing import PLACEHOLDER
from harness.task.items import Items
from harness.task.loading import FORMAT
from harness.task.spec import Ranking, Split, Submission, Track
from harness.task.task import Task

Toml = dict[str, Any]


def release(task: Task, *, folder: str = "data/", gold: Collection[str] = ()) -> dict[str, bytes]:
    """`task.toml` and the splits. Those that are private have no gold, unless `gold` names them: it then lies apart."""
    files: dict[str, bytes] = {}
    splits = {}
    for name, stem in zip(task.splits, slugs(task.splits), strict=True):
        items = task.data(name)
        if items.ids is not None and label_columns(task, name):
            _ = items.index  # refuses missing and repeated ids, to which no run could be matched
        splits[name] = _split(task, items, folder + stem, files, with_gold=name in gold)
    return files | {"task.toml": _task_file(task, splits).encode()}


def released_columns(items: Items) -> dict[str, Sequence[str]]:
    """The id, the text, and the group and slices that are not private."""
    split = items.split
    described = [pair for pair in ((split.group, items.groups), *items.slices.items()) if pair[0] not in split.private]
    columns = [(items.id_column, items.ids), (items.text_column, items.texts), *described]
    return {name: cells for name, cells in columns if name and cells}


def _split(task: Task, items: Items, stem: str, files: dict[str, bytes], *, with_gold: bool) -> Split:
    """Add a split's files, and return its description."""
    old, columns = items.split, released_columns(items)
    new = Split(
        old.name,
        path="",
        public=old.public,
        id=items.id_column or (old.id if old.id == "" else None),
        text=items.text_column or (old.text if old.text == "" else None),
        label=old.label,
        group=old.group if old.group in columns and old.group not in old.private else None,
        slices=tuple(name for name in items.slices if name not in old.private),
        comment=old.comment,
    )
    order = _label_order(task, items)
    for name in order:
        columns[name] = [PLACEHOLDER] * len(items)
    columns |= items.labels if old.public else {}
    path, names = _add_table(files, stem, columns, items)
    new = replace(new, path=path, columns=names if order or not columns else None)

    if with_gold and not old.public:
        ids = {items.id_column: items.ids} if items.id_column and items.ids else {}
        # Without ids, the filler keeps the row of an excluded item that has no label.
        new = replace(new, gold=_add_table(files, f"{stem}.gold", (ids or _filler(items)) | items.labels, items)[0])
    if items.excluded and (old.public or with_gold):
        new = replace(new, exclude=f"{stem}.excluded.txt")
        files[f"{stem}.excluded.txt"] = "".join(f"{items.keys[row]}\n" for row in sorted(items.excluded)).encode()
    return new


def _label_order(task: Task, items: Items) -> tuple[str, ...]:
    """The label columns of a run without a header, where only the split's `columns` give their order."""
    targets = [make_target(task, track) for track in task.tracks.values() if track.split == items.split.name]
    unasked = (t.label_order for t in targets if len(t.label_order) > 1 and set(t.label_order) - {*t.asked.values()})
    return next(unasked, ())


def _filler(items: Items) -> dict[str, Sequence[str]]:
    """A first column that says nothing, and keeps each row from looking blank or like a comment."""
    return {"row type": ["item"] * len(items)}


def _add_table(files: dict[str, bytes], stem: str, columns: Columns, items: Items) -> tuple[str, tuple[str, ...]]:
    """Add the plainest file that reads back exactly, and return its name and its columns'."""
    text, comment = items.text_column, items.split.comment
    for table in filter(None, (columns, {**_filler(items), **columns})):
        if comment and any(cell.startswith(comment) for cell in next(iter(table.values()))):
            continue
        # As CSV, a lone column of running text looks like several, to people's tools and to ours.
        for format in ("jsonl",) if list(table) == [text] else ("csv", "jsonl"):
            source = Source(stem + EXTENSIONS[format], render_table(table, format))
            with suppress(HarnessError):
                if read_table(source, wanted=list(table), text=text, comment=comment).columns == table:
                    files[source.name] = source.data
                    return source.name, tuple(table)
    raise HarnessError(
        f"{items.split.path}: the split {quoted(items.split.name)} cannot be written as a table without changing it. "
        "Check its column names for spaces at either end, and its texts for broken characters."
    )


def _task_file(task: Task, splits: dict[str, Split]) -> str:
    tables = {name: _changed(split, Split(name, "", name in ("train", "dev"))) for name, split in splits.items()}
    data = _take_shared(tables, ("id", "text", "label", "group", "slices", "comment"))
    tracks = {name: _track(task, track) for name, track in task.tracks.items()}
    heading = {"format": FORMAT, "title": task.title, "language": task.language, "note": task.note}
    heading |= {"metric": _metric(task.metric)} | _take_shared(tracks, ("labels", "metric"))
    parts = {
        "data": data,
        "splits": tables,
        "tracks": tracks,
        "submission": _changed(task.submission, Submission()),
        "ranking": _changed(task.ranking, Ranking()),
    }
    return tomlkit.dumps({key: value for key, value in (heading | parts).items() if value})


def _track(task: Task, track: Track) -> Toml:
    labels = task.labels(track)
    usual = Track(track.name, "", task.splits[track.split].label, track.metric, track.labels, task.language)
    titled = dict(zip(labels.names, labels.titles, strict=True))
    return _changed(track, usual) | {
        "labels": list(labels.names) if labels.names == labels.titles else titled,
        "metric": _metric(track.metric),
    }


def _metric(metric: Metric) -> Toml | str:
    table = {key: value for key, value in asdict(metric).items() if value is not None}
    return table if len(table) > 1 else metric.name


def _changed(value: Any, usual: Any) -> Toml:
    """The fields in which a dataclass differs from the usual one."""
    return {key: field for key, field in vars(value).items() if field != getattr(usual, key)}


def _take_shared(tables: dict[str, Toml], keys: Sequence[str]) -> Toml:
    """Take out the keys that have one value, in one order, in every table."""
    first = next(iter(tables.values()))
    shared = {key: first[key] for key in keys if key in first}
    shared = {
        key: value for key, value in shared.items() if all(repr(t.get(key)) == repr(value) for t in tables.values())
    }
    for table in tables.values():
        for key in shared:
            del table[key]
    return shared
