"""What a run is read against: all of a track but its gold, so that validity cannot depend on the gold."""

from dataclasses import dataclass
from functools import cached_property

from harness.formats.headers import name_key
from harness.submission.layout import asked_columns, label_columns
from harness.task.items import Items
from harness.task.keys import KeyIndex, unique_columns
from harness.task.labels import LabelSet
from harness.task.spec import Track
from harness.task.task import Task


@dataclass(frozen=True)
class Target:
    """A track's items and labels, and the column names that its runs may use (as `name_key` spells them)."""

    track: Track
    labels: LabelSet
    comment: str | None
    asked: dict[str, str]  # header -> role, from `[submission]`
    label_columns: tuple[str, ...]  # of all the tracks on this split
    label_order: tuple[str, ...]  # the label columns of a file without a header, if it has several
    foreign: frozenset[str]  # names of other tracks' labels, and of columns that describe an item
    items: Items

    @property
    def size(self) -> int:
        return len(self.items)

    @property
    def has_ids(self) -> bool:
        return self.items.id_column is not None or "id" in self.asked.values()

    @cached_property
    def other_keys(self) -> dict[str, KeyIndex]:
        """Columns that could serve for ids, in a split that declares none."""
        return unique_columns(self.items.table, apart_from={self.items.text_column, *self.label_columns})

    def names(self, role: str) -> set[str]:
        """The headers that stand for `id`, `text` or a label column."""
        own = {"id": self.items.id_column, "text": self.items.text_column}.get(role)
        return {name_key(role), name_key(own or role), *(name for name, asked in self.asked.items() if asked == role)}


def make_target(task: Task, track: Track) -> Target:
    """The target of a track."""
    items = task.data(track.split)
    asked = {name_key(header): role for header, role in asked_columns(task, track).items()}
    labels = label_columns(task, track.split)
    order = [role for role in asked.values() if role in labels]
    if len(order) < 2:
        order = [name for name in items.split.columns or () if name in labels]
    own = {name_key(track.label), *(header for header, role in asked.items() if role == track.label)}
    foreign = {*map(name_key, (*labels, *items.split.slices, items.split.group or "")), *asked}
    foreign -= {"", *own, *(header for header, role in asked.items() if role == "id")}
    return Target(
        track, task.labels(track), items.split.comment, asked, tuple(labels), tuple(order), frozenset(foreign), items
    )
