"""A task's splits as participants see them, and their sizes."""

from collections import Counter
from dataclasses import dataclass, replace

from harness.corpus.exploration import SliceSize
from harness.task.gold import group_names
from harness.task.items import read_items
from harness.task.spec import Track
from harness.task.task import Task


@dataclass(frozen=True)
class PublicSplit:
    """A split without private gold or private columns. Only an excluded item of a labelled split has no label."""

    name: str
    texts: list[str] | None
    labels: list[str | None] | None
    groups: list[str]
    group_column: str | None  # None: each item is its own group
    slices: dict[str, list[str]]


def public_split(task: Task, track: Track, name: str) -> PublicSplit:
    """Read a split. If its gold is private, a separate gold file is not even opened."""
    spec, column = task.splits[name], task.label_column(track, name)
    labels = None
    if spec.public:
        items = task.data(name)
        if column in items.labels:
            labels = [label if isinstance(label, str) else None for label in task.items(name, label=column)["label"]]
    else:
        items = read_items(task.root, replace(spec, gold=None, exclude=None), [column])
    grouped = items.groups is not None and spec.group not in spec.private
    return PublicSplit(
        name=name,
        texts=items.texts,
        labels=labels,
        groups=group_names(items) if grouped else [f"{name} row {row}" for row in range(len(items))],
        group_column=spec.group if grouped else None,
        slices={slice_: values for slice_, values in items.slices.items() if slice_ not in spec.private},
    )


def slice_sizes(splits: list[PublicSplit], explored: list[PublicSplit]) -> dict[str, list[SliceSize]]:
    """For each slice column, the size of each of its values, largest first."""
    sizes = {}
    for column in dict.fromkeys(column for split in splits for column in split.slices):
        by_split = {split.name: Counter(split.slices[column]) for split in splits if column in split.slices}
        by_class: dict[str, Counter[str]] = {}
        for split in explored:
            for value, label in zip(split.slices.get(column, []), split.labels or [], strict=False):
                by_class.setdefault(value, Counter()).update([label] if label is not None else [])
        sizes[column] = [
            SliceSize(value, {name: own[value] for name, own in by_split.items()}, dict(by_class.get(value, {})))
            for value, _ in sum(by_split.values(), Counter[str]()).most_common()
        ]
    return sizes
