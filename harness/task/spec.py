"""The values that a task file holds, one class per table."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal

from harness.scoring.metrics import Metric

Format = Literal["csv", "tsv", "jsonl", "json", "lines"]
Policy = Literal["reject", "wrong"]


@dataclass(frozen=True)
class Split:
    """Where a split's items are and how to read them: `[data]`, overridden by the split's own keys."""

    name: str
    path: str  # a table, a glob of tables, or with `pattern` a folder
    public: bool = False  # whether participants may have the gold
    gold: str | None = None
    exclude: str | None = None

    columns: tuple[str, ...] | None = None  # of a file without a header
    id: str | None = None  # None: the column `id`, if there is one
    text: str | None = None  # None: the column `text`, if there is one
    label: str = "label"
    group: str | None = None
    slices: tuple[str, ...] = ()
    private: tuple[str, ...] = ()
    comment: str | None = None

    pattern: str | None = None  # one file per item, with fields in its path: "{label}/*.txt"
    text_file: str | None = None  # each row's text is in this file: "essays/{id}.txt"
    xml: dict[str, str] = field(default_factory=dict)  # column -> path inside each item's XML file
    drop: tuple[str, ...] = ()  # XML elements left out of the text
    derive: dict[str, str] = field(default_factory=dict)  # new column -> "{region}{number}"
    where: dict[str, tuple[str, ...]] = field(default_factory=dict)  # column -> the values of the rows to keep
    rename: dict[str, str] = field(default_factory=dict)  # label in the files -> label in the task


@dataclass(frozen=True)
class Track:
    """One leaderboard: a split, a label column and a metric."""

    name: str
    split: str
    label: str
    metric: Metric
    labels: dict[str, str] | None = None  # label -> title; None where the data decide
    language: str | None = None
    train: tuple[str, ...] = ("train",)
    match: tuple[str, ...] = ()


@dataclass(frozen=True)
class Submission:
    """What the harness writes and organisers ask for."""

    format: Format = "csv"
    columns: tuple[str, ...] | dict[str, str] | None = None
    header: bool = True
    name: str | None = None  # None: "{team}-{system}-{track}" and the format's extension
    package: str = "{team}.zip"
    manifest: bool = True
    max_runs: int | None = None
    missing: Policy = "reject"
    unknown: Policy = "reject"


@dataclass(frozen=True)
class Ranking:
    """How a leaderboard is made from the scores."""

    select: Literal["best", "last", "all"] = "best"
    ties: Literal["min", "dense"] = "min"
    show: tuple[str, ...] = ()
    overall: tuple[str, ...] = ()


@dataclass(frozen=True)
class Phase:
    """A period in which a hosting platform takes submissions."""

    name: str
    start: datetime | date | str
    end: datetime | date | str | None = None
    tracks: tuple[str, ...] = ()  # none named: every track
    max_submissions: int | None = None
    max_submissions_per_day: int | None = None
