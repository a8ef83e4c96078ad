"""What scoring one run gives. The other result types are in `standings` (leaderboards) and `private` (items).

Everything here may be published, apart from `Problem.message` and whatever a `private()` call returns.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Any

from harness.evaluation.display import bracketed, p_value, rounded
from harness.problems import HarnessError, Problem, counted, listed
from harness.scoring.metrics import Metric

if TYPE_CHECKING:
    from pandas import DataFrame

    from harness.evaluation.private import PrivateDetails
    from harness.submission.record import Record

FORMAT = 1

Interval = tuple[float, float]  # 95%
Json = dict[str, Any]


@dataclass(frozen=True)
class ClassScore:
    """One row of the class-wise table."""

    label: str
    title: str  # the label itself where the task gives no title
    precision: float
    recall: float
    f1: float
    support: int
    predicted: int


@dataclass(frozen=True)
class Confusion:
    """Counts with gold in rows and predictions in columns. `other` is each row's missing or unknown predictions."""

    labels: tuple[str, ...]
    rows: list[list[int]]
    other: list[int]

    def shares(self) -> list[list[float]]:
        """Each cell over its row's total, with `other` as a last column."""
        whole = [[*row, other] for row, other in zip(self.rows, self.other, strict=True)]
        return [[count / total for count in row] for row in whole for total in [sum(row) or 1]]

    def to_dataframe(self) -> DataFrame:
        """The counts, with a column `(no class)` if any prediction was missing or unknown."""
        table = frame(self.rows, self.labels).set_axis(list(self.labels))
        if any(self.other):
            table.insert(len(self.labels), "(no class)", self.other, allow_duplicates=True)
        return table.rename_axis(index="gold", columns="predicted")

    def _repr_html_(self) -> str:
        return self.to_dataframe().to_html()


@dataclass(frozen=True)
class SliceScore:
    """The metric on the items that have one value in a slice column."""

    value: str
    items: int
    score: float | None


@dataclass(frozen=True)
class Slices:
    """One slice column. All runs of a track have the same values in the same order."""

    column: str
    rows: tuple[SliceScore, ...]
    withheld: int = 0  # values left out: under 20 items or 5 groups, or all of one class of private gold


@dataclass(frozen=True)
class Scores:
    """The figures of one set of predictions. This is also what `harness.score` returns."""

    metric: Metric
    items: int  # scored, so without the excluded ones
    score: float | None  # None: an average over no class
    interval: Interval | None
    metrics: dict[str, float | None]  # by name: each over all the classes, whatever `labels` the track's own has
    classes: tuple[ClassScore, ...]
    confusion: Confusion
    signature: str
    slices: tuple[Slices, ...] = ()
    groups: int | None = None  # how many were resampled; None where items were
    method: str = ""  # a sentence on how the interval was made

    def to_json(self) -> Json:
        """These figures as the fields of a run's JSON object."""
        confusion = self.confusion
        return {
            "items": self.items,
            "metric": self.metric.name,
            "score": self.score,
            "interval": self.interval and list(self.interval),
            "metrics": self.metrics,
            "classes": {
                row.label: {"precision": row.precision, "recall": row.recall, "f1": row.f1, "support": row.support}
                for row in self.classes
            },
            "confusion": {"labels": list(confusion.labels), "rows": confusion.rows, "other": confusion.other},
            "slices": {
                slices.column: {row.value: {"items": row.items, "score": row.score} for row in slices.rows}
                for slices in self.slices
            },
            "signature": self.signature,
        }

    def to_dataframe(self) -> DataFrame:
        """The class-wise table, indexed by label."""
        rows = [(row.label, row.precision, row.recall, row.f1, row.support) for row in self.classes]
        return frame(rows, ["label", "precision", "recall", "f1", "support"]).set_index("label")

    def __repr__(self) -> str:
        interval = f", 95% interval {bracketed(self.interval)}" if self.interval else ""
        strays = [row.label for row in self.classes if row.predicted and not row.support]
        remark = f"; predicted but never in the gold: {listed(strays)}" if strays else ""
        return f"{self.metric.heading} {rounded(self.score)}{interval}, on {counted(self.items, 'item')}{remark}"

    def _repr_html_(self) -> str:
        return notebook_html(repr(self), self.to_dataframe())


@dataclass(frozen=True)
class RunResult:
    """One file in one track."""

    file: str  # relative to the workspace; unique within a track
    team: str
    track: str
    valid: bool
    problems: tuple[Problem, ...] = ()  # publish `summary`, `kind`, `count` and `line`, never `message`
    items: int | None = None
    scores: Scores | None = None  # None when invalid or merely validated
    status: str = "ranked"  # as submitted: ranked, baseline, late or surplus. Only `rank` says whether it was ranked
    allow: tuple[str, ...] = ()  # pardons, to be shown beside the score
    note: str = ""  # the organiser's, from the index
    record: Record | None = None  # provenance

    rank: int | None = None
    rank_group: int | None = None  # from 1; means only "not separated from the group's leader"
    rank_range: tuple[int, int] | None = None  # 95% of the resamples
    chosen_from: int | None = None  # the number of valid runs that its team had in the running
    reason: str = ""  # on a leaderboard, why it has no rank: "baseline", "not the team's best run", "invalid"

    @property
    def score(self) -> float | None:
        """The track's metric, if the run was scored."""
        return self.scores.score if self.scores else None

    @property
    def interval(self) -> Interval | None:
        """The score's 95% interval."""
        return self.scores.interval if self.scores else None

    @property
    def cross_validated(self) -> float | None:
        """The cross-validated score in the run's record, if it is on the track's metric."""
        cv = self.record and self.record.cv
        return cv.score if cv and self.scores and cv.metric == self.scores.metric.name else None

    def to_json(self, *, messages: bool = False) -> Json:
        """The run's JSON object. It is safe to publish unless `messages` is set."""
        head = {"file": self.file, "team": self.team, "track": self.track, "valid": self.valid, "items": self.items}
        problems = [problem_json(problem, messages=messages) for problem in self.problems]
        return head | (self.scores.to_json() if self.scores else {}) | {"problems": problems}


@dataclass(frozen=True)
class Skipped:
    """A file that is no run of any track, and why."""

    file: str
    problem: Problem
    team: str | None = None

    def to_json(self, *, messages: bool = False) -> Json:
        """Safe to publish unless `messages` is set."""
        return {"file": self.file, "team": self.team, "problem": problem_json(self.problem, messages=messages)}


@dataclass(frozen=True)
class RunResults:
    """What `validate` and `score_run` return: one result per file and track."""

    title: str
    note: str | None  # the task's sentence for every page
    runs: tuple[RunResult, ...]
    skipped: tuple[Skipped, ...] = ()
    # By track, the items behind the figures, worked out when called. Empty for `validate`.
    private: Mapping[str, Callable[[], PrivateDetails]] = dataclasses.field(
        default_factory=dict, repr=False, compare=False
    )

    @property
    def valid(self) -> bool:
        """Whether there are runs, all are valid, and no file that may hold one had to be passed over."""
        lost = any(file.problem.kind in ("ambiguous-track", "archive-refused") for file in self.skipped)
        return bool(self.runs) and all(run.valid for run in self.runs) and not lost

    def measures(self) -> dict[str, float]:
        """Every figure by name, for a hosting platform. With several tracks, each name starts with its track's."""
        scored = [(run.track, run.scores) for run in self.runs if run.scores]
        if len(dict(scored)) < len(scored):
            raise HarnessError("a platform takes one run per track, and there are several. Name one file.")
        return {
            f"{track}_{name}" if len(scored) > 1 else name: value
            for track, scores in scored
            for name, value in ({"score": scores.score} | scores.metrics).items()
            if value is not None
        }

    def to_json(self, *, messages: bool = False) -> Json:
        """What `--json` prints, given `messages`; without them it is safe to publish."""
        return {
            "format": FORMAT,
            "runs": [run.to_json(messages=messages) for run in self.runs],
            "skipped": [file.to_json(messages=messages) for file in self.skipped],
        }

    def to_dataframe(self) -> DataFrame:
        """A row per file and track."""
        rows = [
            (run.file, run.team, run.track, run.valid, run.score, *(run.interval or (None, None)), kinds(run.problems))
            for run in self.runs
        ]
        return frame(rows, ["file", "team", "track", "valid", "score", "low", "high", "problems"])

    def _repr_html_(self) -> str:
        return notebook_html(self.title, self.to_dataframe())


@dataclass(frozen=True)
class Pair:
    """Run `a` against run `b`, by file. The difference is a's score minus b's."""

    a: str
    b: str
    difference: float
    interval: Interval | None
    p: float
    p_adjusted: float  # by Holm's method, over the track's pairs

    @property
    def separated(self) -> bool:
        """Whether the adjusted p is below 0.05."""
        return self.p_adjusted < 0.05

    def to_json(self) -> Json:
        """The pair's JSON object."""
        return vars(self) | {"interval": self.interval and list(self.interval)}


@dataclass(frozen=True)
class ClassDifference:
    """Where two runs differ in one gold class."""

    label: str
    title: str
    support: int
    f1_a: float
    f1_b: float
    difference: float
    only_a: int  # items that only run a gets right
    only_b: int


@dataclass(frozen=True)
class Comparison:
    """What `compare` returns."""

    title: str
    note: str | None
    track: str
    a: RunResult
    b: RunResult
    pair: Pair
    test: str  # a sentence on the test used
    classes: tuple[ClassDifference, ...]

    @property
    def verdict(self) -> str:
        """The answer in plain words."""
        pair, p = self.pair, p_value(self.pair.p, named=True)
        if not pair.separated:
            return f"The test does not separate the two runs ({p})."
        better, worse = (pair.a, pair.b) if pair.difference > 0 else (pair.b, pair.a)
        return f"{better} is better than {worse} ({p})."

    def to_json(self, *, messages: bool = False) -> Json:
        """The pair's fields, then the runs and the differences by class."""
        classes = {
            row.label: {k: v for k, v in vars(row).items() if k not in ("label", "title")} for row in self.classes
        }
        runs = [run.to_json(messages=messages) for run in (self.a, self.b)]
        head = {"format": FORMAT, "track": self.track, **self.pair.to_json()}
        return head | {"test": self.test, "classes": classes, "runs": runs}

    def to_dataframe(self) -> DataFrame:
        """The differences by class, indexed by label."""
        columns = ["label", "support", "f1_a", "f1_b", "difference", "only_a", "only_b"]
        return frame([[getattr(row, name) for name in columns] for row in self.classes], columns).set_index("label")

    def _repr_html_(self) -> str:
        difference = f"{rounded(self.pair.difference, signed=True)} {bracketed(self.pair.interval, signed=True)}"
        return notebook_html(f"Difference {difference}. {self.verdict}", self.to_dataframe())


def problem_json(problem: Problem, *, messages: bool) -> Json:
    """A problem's JSON object; without `messages` it quotes nothing from any file."""
    safe = {"kind": problem.kind, "severity": problem.severity, "line": problem.line, "count": problem.count}
    return safe | {"message": problem.message} if messages else safe


def kinds(problems: Iterable[Problem]) -> str:
    """The kinds of some problems, for a table's cell."""
    return ", ".join(dict.fromkeys(problem.kind for problem in problems))


def frame(rows: Iterable[Iterable[object]], columns: Iterable[str]) -> DataFrame:
    """A DataFrame. pandas is imported only now, since scoring has no other need of it."""
    from pandas import DataFrame

    return DataFrame([list(row) for row in rows], columns=list(columns))


def notebook_html(caption: str, table: DataFrame) -> str:
    """A sentence above a table."""
    return f"<p>{escape(caption)}</p>{table.to_html(float_format=rounded, na_rep='')}"
