"""Finding faults and leaks in a task's data before it is released."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from harness.corpus.evidence import encode
from harness.corpus.faults import class_faults, item_faults, overlaps, repeated_texts
from harness.corpus.findings import Audit, Finding
from harness.corpus.leaks import Released, leak_by_selection, leaks_of
from harness.problems import HarnessError, quoted
from harness.task.gold import group_names
from harness.task.items import Items
from harness.task.labels import LabelSet
from harness.task.loading import as_task
from harness.task.spec import Track
from harness.task.task import Task


def audit(task: Task | str | Path | None = None) -> Audit:
    """Look for repeated ids, empty or repeated texts, missing classes, and leaks of private gold."""
    task = as_task(task)
    splits = [task.data(name) for name in task.splits]
    findings = [*find_leaks(task).findings, *repeated_texts(splits), *overlaps(splits)]
    for items in splits:
        findings += item_faults(items)
        for track in _tracks_of(task, items.split.name):
            findings += _gold_faults(task, track, items)
    explained = {(leak.split, leak.subject) for leak in findings if leak.severity == "leak"}
    groups = {items.split.name: items.split.group for items in splits}
    return _collected(f for f in findings if f.kind != "shared-group" or (f.split, groups[f.split]) not in explained)


def find_leaks(task: Task | str | Path | None = None, withheld: Collection[str] = ()) -> Audit:
    """The leaks alone, which takes less time than a whole audit. A `withheld` split tells nothing by its selection."""
    task = as_task(task)
    findings: list[Finding] = []
    public = [task.data(name) for name, split in task.splits.items() if split.public]
    for name in (name for name, split in task.splits.items() if not split.public):
        for track in _tracks_of(task, name):
            if (column := task.label_column(track, name)) not in task.data(name).labels:
                continue
            labels = task.labels(track)
            known = [(items, task.label_column(track, items.split.name)) for items in public]
            released = [_released(items, own, labels, task.data(name)) for items, own in known if own in items.labels]
            private = _released(task.data(name), column, labels, task.data(name))
            leaks = list(leaks_of(private, released, labels))
            for other in (other for other in task.splits if other != name and other not in withheld):
                shown = ((private.id, task.data(other).ids), (private.text, task.data(other).texts))
                leaks += leak_by_selection(private, other, {key: cells for key, cells in shown if key and cells})
            about = f"Label column {quoted(column)}: " if len(task.data(name).labels) > 1 else ""
            findings += [replace(leak, message=about + leak.message) for leak in leaks]
    return _collected(findings)


def _collected(findings: Iterable[Finding]) -> Audit:
    """One finding of each name, the gravest first."""
    by_name: dict[str, Finding] = {}
    for finding in findings:
        by_name.setdefault(finding.name, finding)
    return Audit(tuple(sorted(by_name.values(), key=lambda finding: ("leak", "error", "note").index(finding.severity))))


def _tracks_of(task: Task, split: str) -> list[Track]:
    """One track for each label column and label set that concerns a split."""
    tracks = [track for track in task.tracks.values() if split in (track.split, *track.train)]
    if not tracks:
        tracks = [Track(split, split, task.splits[split].label, task.metric, task.declared_labels)]
    return list({(track.split, track.label, str(track.labels)): track for track in tracks}.values())


def _gold_faults(task: Task, track: Track, items: Items) -> Iterator[Finding]:
    name, column = items.split.name, task.label_column(track, items.split.name)
    if column not in items.labels:
        where = items.split.gold or items.split.path
        what = f"{where} has no gold in a column {quoted(column)} (one label throughout is a placeholder)"
        if name in track.train:
            yield Finding("no-gold", "error", name, "", len(items), f"{what}, so nothing can be trained.")
        else:
            yield Finding("no-gold", "note", name, "", len(items), f"{what}, so it was not checked for leaks.")
        return
    try:
        yield from class_faults(items, column, task.labels(track))
    except HarnessError as error:
        yield Finding("bad-gold", "error", name, column, 1, str(error))


def _released(items: Items, column: str, labels: LabelSet, naming: Items) -> Released:
    """A split's labelled items as the kit shows them, with the id, text and group called as `naming` calls them."""
    split, gold = items.split, labels.encode(items.labels[column])[0]
    if not split.public:
        gold[list(items.excluded)] = -1
    rows = np.flatnonzero(gold >= 0).tolist()
    key, text, group = naming.id_column, naming.text_column, naming.split.group
    shown: dict[str | None, Sequence[str] | None] = {key: items.ids, text: items.texts}
    shown |= {name: cells for name, cells in items.slices.items() if name not in split.private}
    if items.groups and split.group not in split.private:
        shown[group] = group_names(items)
    columns = {name: [cells[row] for row in rows] for name, cells in shown.items() if name and cells}
    families = encode(group_names(items))[rows] if items.groups else np.arange(len(rows))
    return Released(split.name, gold[rows], columns, key, text, group, families)
