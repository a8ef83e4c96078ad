"""A task: what its file says, and its data on demand."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from harness.problems import HarnessError, listed, quoted, suggestion
from harness.scoring.metrics import Metric
from harness.task.gold import Gold, coded, found_labels, group_names, make_gold
from harness.task.items import Items, read_items
from harness.task.labels import LabelSet
from harness.task.layouts import missing_column
from harness.task.spec import Phase, Ranking, Split, Submission, Track

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Task:
    """Labels, splits, tracks, metric and submission rules. Each file is read once, when it is first needed."""

    file: Path
    title: str
    splits: dict[str, Split]
    tracks: dict[str, Track]
    metric: Metric
    declared_labels: dict[str, str] | None = None
    language: str | None = None
    note: str | None = None  # a sentence that every report page shows
    submission: Submission = field(default_factory=Submission)
    ranking: Ranking = field(default_factory=Ranking)
    phases: tuple[Phase, ...] = ()

    _items: dict[str, Items] = field(default_factory=dict, init=False, repr=False, compare=False)
    _labels: dict[tuple[str, str, str], LabelSet] = field(default_factory=dict, init=False, repr=False, compare=False)
    _gold: dict[tuple[str, str, LabelSet], Gold] = field(default_factory=dict, init=False, repr=False, compare=False)

    @property
    def root(self) -> Path:
        """The workspace."""
        return self.file.parent

    def relative(self, path: Path | str) -> str:
        """A path as seen from the workspace."""
        path = Path(path).absolute()
        try:
            return Path(
                os.path.relpath(
                    path if path.is_relative_to(self.root) else path.parent.resolve() / path.name, self.root
                )
            ).as_posix()
        except ValueError:  # on another drive
            return path.name

    def track(self, name: str | None = None) -> Track:
        """The track of that name, or the only one."""
        if name is None and len(self.tracks) == 1:
            return next(iter(self.tracks.values()))
        if name in self.tracks:
            return self.tracks[name]
        if not self.tracks:
            raise HarnessError(f"{self.file}: the task has no track. Add a split other than train.")
        if name is None:
            raise HarnessError(f"name the track with --track: the task has {listed(self.tracks)}.")
        hint = suggestion(name, self.tracks) or f" The tracks are {listed(self.tracks)}."
        raise HarnessError(f"unknown track {quoted(name)}.{hint}")

    def training_track(self) -> Track:
        """The label column, metric and training data for work on the training data alone, when no track is named."""
        tracks = list(self.tracks.values())
        if not tracks:
            train = self.splits["train"]
            return Track("train", "train", train.label, self.metric, self.declared_labels, self.language)
        if len({(self.label_column(track, "train"), track.train) for track in tracks}) > 1:
            raise HarnessError(f"name the track with --track: {listed(self.tracks)} do not all train alike.")
        return tracks[0]

    def label_column(self, track: Track, split: str) -> str:
        """What a split calls a track's label column: splits may each have their own name for the default one."""
        *others, usual = self._label_names(track, split)
        return next((name for name in others if name in self._read(split).gold), usual)

    def data(self, split: str) -> Items:
        """All that a split's files say, private columns and gold included."""
        items = self._read(split)
        for name in items.absent:  # a blind test set may lack a column; one that no split has is a typo
            if all(name in self._read(other).absent for other in self.splits):
                raise missing_column(name, list(items.columns), items.split)
        return items

    def labels(self, track: Track) -> LabelSet:
        """The labels that a track declares, or else those of its split and of the training data."""
        key = (track.name, track.split, track.label)
        if key not in self._labels:
            if track.labels is not None:
                labels = LabelSet(tuple(track.labels), tuple(track.labels.values()))
            else:
                names = [name for name in (track.split, *track.train) if name in self.splits]
                columns = [(self.data(name), self.label_column(track, name)) for name in names]
                if not (labelled := [(items, column) for items, column in columns if column in items.gold]):
                    raise HarnessError(
                        f"{self.splits[track.split].path}: there is no gold in a column {quoted(track.label)} (one "
                        "label throughout is a placeholder), so the labels are unknown. Declare `labels` in the task "
                        "file, or name the label column."
                    )
                labels = found_labels(labelled)
            track.metric.check(labels.names)
            self._labels[key] = labels
        return self._labels[key]

    def gold(self, track: Track) -> Gold | None:
        """A track's gold, or None for a blind split."""
        items = self.data(track.split)
        if track.label not in items.gold:
            return None
        if items.split.exclude and not (self.root / items.split.exclude).exists():
            raise HarnessError(f"{items.split.exclude}: no such file, though `exclude` names it.")
        key = (track.split, track.label, self.labels(track))
        if key not in self._gold:
            self._gold[key] = make_gold(items, track.label, key[2])
        return self._gold[key]

    def items(self, split: str, *, label: str | None = None, gold: bool | None = None) -> "pd.DataFrame":
        """A split as a DataFrame of id, text, label, group and the slices; never a private or undeclared column.

        `label` picks the label column. It is there when the split's gold is public, or as `gold` demands. An excluded
        item may have no label.
        """
        import pandas as pd

        items = self.data(split)
        spec = items.split
        columns: dict[str, list[str] | list[str | None]] = {"id": items.keys}
        if items.texts is not None:
            columns["text"] = items.texts
        track = self._track_of(split, label)
        column = self.label_column(track, split)
        if gold or (gold is None and spec.public and (split == "train" or column in items.gold)):
            if column not in items.gold:
                raise HarnessError(
                    f"{spec.gold or spec.path}: the split {quoted(split)} has no gold in a column {quoted(column)} "
                    f"(one label throughout is a placeholder). Its columns are {listed(items.columns)}."
                )
            labels = self.labels(track) if track.labels is not None else found_labels([(items, column)])
            columns["label"] = list(map([*labels.names, None].__getitem__, coded(items, column, labels).tolist()))
        columns["group"] = items.keys if spec.group in spec.private else group_names(items)
        return pd.DataFrame(columns | {name: cells for name, cells in items.slices.items() if name not in spec.private})

    def _label_names(self, track: Track, split: str) -> list[str]:
        """The columns to look for. Training data whose default label is another track's may have this track's too."""
        if track.label != self.splits[track.split].label or split not in self.splits:
            return [track.label]
        own = self.splits[split]
        is_anothers = any(other.label == own.label != track.label for other in self.tracks.values())
        has_both = is_anothers and track.label != "label" and (own.public or split in track.train)
        return [track.label, own.label] if has_both else [own.label]

    def _track_of(self, split: str, label: str | None) -> Track:
        """A track that scores this label column, preferably on this split; or one made up for the purpose."""
        label = label or self.splits[split].label
        tracks = [t for t in self.tracks.values() if label in (t.label, self.label_column(t, split))]
        made_up = Track(split, split, label, Metric("accuracy"), self.declared_labels)
        return min(tracks, key=lambda track: (track.split != split, split not in track.train), default=made_up)

    def _read(self, split: str) -> Items:
        if split not in self.splits:
            hint = suggestion(split, self.splits) or f" The splits are {listed(self.splits)}."
            raise HarnessError(f"the task has no split {quoted(split)}.{hint}")
        if split not in self._items:
            labels = [name for track in self.tracks.values() for name in self._label_names(track, split)]
            scored = [track.label for track in self.tracks.values() if track.split == split]
            self._items[split] = read_items(self.root, self.splits[split], labels, scored)
        return self._items[split]
