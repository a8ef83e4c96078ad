"""What `init` and `split` return."""

from collections import Counter
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from harness.task.items import Items
from harness.task.labels import LabelSet

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class SplitSize:
    """How many items, groups and items of each class a split has. A blind split has no classes."""

    name: str
    items: int
    groups: int | None
    classes: dict[str, int]

    @classmethod
    def of(cls, items: Items, labels: LabelSet) -> "SplitSize":
        """The sizes of a split that was read, whichever way it spells the labels."""
        codes = labels.encode(items.labels.get(items.split.label, []))[0].tolist()
        classes = Counter(labels.names[code] for code in codes if code >= 0)
        groups = len(set(items.groups)) if items.groups else None
        return cls(items.split.name, len(items), groups, dict(sorted(classes.items())))


@dataclass(frozen=True)
class Workspace:
    """A new task file, its splits, and remarks on what was guessed or left out."""

    file: Path
    splits: tuple[SplitSize, ...]
    remarks: tuple[str, ...] = ()

    def to_json(self) -> dict[str, object]:
        """What `--json` prints."""
        splits = [vars(size) for size in self.splits]
        return {"format": 1, "file": self.file.as_posix(), "splits": splits, "remarks": list(self.remarks)}

    def to_dataframe(self) -> "pd.DataFrame":
        """One row per split: its items, its groups, and its items of each class."""
        import pandas as pd

        names = [size.name for size in self.splits]
        sizes = pd.DataFrame([(size.items, size.groups) for size in self.splits], names, ["items", "groups"])
        classes = pd.DataFrame([size.classes for size in self.splits], names).fillna(0).astype(int)
        return pd.concat([sizes, classes], axis=1)

    def _repr_html_(self) -> str:
        return self.to_dataframe().to_html() + "".join(f"<p>{escape(remark)}</p>" for remark in self.remarks)
