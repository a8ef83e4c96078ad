"""What a leaderboard holds. Everything here may be published, apart from messages, `withdrawn` and `private()`."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from harness.evaluation.results import FORMAT, Json, Pair, RunResult, Skipped, frame, notebook_html
from harness.scoring.metrics import Metric
from harness.version import VERSION

if TYPE_CHECKING:
    from pandas import DataFrame

    from harness.evaluation.private import PrivateDetails


@dataclass(frozen=True)
class Headline:
    """Who won, and whether the lead is real."""

    text: str  # a sentence or two, in plain words
    winner: str | None = None  # the team, only where it is a clear winner


@dataclass(frozen=True)
class HardClass:
    """A class's F1 over the ranked runs."""

    label: str
    title: str
    support: int
    mean_f1: float
    best_f1: float


@dataclass(frozen=True)
class ConfusedPair:
    """A gold class and the class that it is taken for."""

    gold: str
    predicted: str
    count: int  # summed over the ranked runs
    share: float  # of those runs' predictions for the gold class


@dataclass(frozen=True)
class Field:
    """The ranked runs taken together."""

    runs: int
    vote_score: float | None  # of the plurality vote, on the track's metric; the better-ranked run breaks a tie
    vote_accuracy: float
    oracle_accuracy: float  # the share of items that at least one run gets right
    top_two_accuracy: float  # the share whose gold is one of the two most-voted labels
    agreement: list[list[float]]  # the share of items with the same prediction, in the order of `TrackResult.ranked`
    mean_agreement: float
    hardest: tuple[HardClass, ...]  # every class in the gold, hardest first
    confused: tuple[ConfusedPair, ...]  # the ten most frequent


@dataclass(frozen=True)
class TrackResult:
    """One track's leaderboard."""

    name: str
    split: str
    metric: Metric
    shown: tuple[Metric, ...]  # further columns; a run's value is `run.scores.metrics[metric.name]`
    labels: tuple[str, ...]
    titles: tuple[str, ...]
    items: int  # scored
    excluded: int
    groups: int | None  # how many groups were resampled and swapped; None where items were
    select: str  # best, last or all; with `all` a team may be ranked several times
    runs: tuple[RunResult, ...]  # the ranked in order, then the other scored ones by score, then the invalid
    pairs: tuple[Pair, ...]  # every two ranked runs, the better as `a`
    headline: Headline
    field: Field | None  # None with fewer than two ranked runs
    interval_method: str  # a sentence each, for notes under tables
    test_method: str
    signature: str
    # The items behind the figures, worked out when called. For gold holders only.
    private: Callable[[], PrivateDetails] = dataclasses.field(repr=False, compare=False)

    @property
    def ranked(self) -> list[RunResult]:
        """The runs that have a rank, best first."""
        return [run for run in self.runs if run.rank is not None]

    @property
    def unranked(self) -> list[RunResult]:
        """The scored runs without a rank, best first. Each has a `reason`."""
        return [run for run in self.runs if run.rank is None and run.valid]

    @property
    def invalid(self) -> list[RunResult]:
        """The runs that could not be scored."""
        return [run for run in self.runs if not run.valid]

    @property
    def table(self) -> list[RunResult]:
        """The rows of the leaderboard: the ranked runs, with baselines and late runs in their places by score."""
        rows = self.ranked + [run for run in self.unranked if run.status in ("baseline", "late")]
        return sorted(rows, key=lambda run: float("inf") if run.score is None else -round(run.score, 12))

    def pair(self, one: str, other: str) -> Pair:
        """The pair of two ranked files, named in either order."""
        return self._pairs.get((one, other)) or self._pairs[other, one]

    @cached_property
    def _pairs(self) -> dict[tuple[str, str], Pair]:
        return {(pair.a, pair.b): pair for pair in self.pairs}

    def to_json(self, *, messages: bool = False) -> Json:
        """The track's JSON object. It is safe to publish unless `messages` is set."""
        field = self.field and vars(self.field) | {
            "hardest": [dict(vars(row)) for row in self.field.hardest],
            "confused": [dict(vars(row)) for row in self.field.confused],
        }
        return {
            "metric": self.metric.name,
            "items": self.items,
            "headline": self.headline.text,
            "winner": self.headline.winner,
            "runs": [run.to_json(messages=messages) | _standing(run) for run in self.runs],
            "pairs": [pair.to_json() for pair in self.pairs],
            "field": field,
        }

    def to_dataframe(self) -> DataFrame:
        """A row per run, ranked or not."""
        rows = [
            (
                *(self.name, run.rank, run.rank_group, run.team, run.file, run.score, *(run.interval or (None, None))),
                *(run.scores.metrics[metric.name] if run.scores else None for metric in self.shown),
                run.reason,
            )
            for run in self.runs
        ]
        columns = ["track", "rank", "rank_group", "team", "file", "score", "low", "high"]
        table = frame(rows, [*columns, *(metric.name for metric in self.shown), "reason"])
        return table.astype({"rank": "Int64", "rank_group": "Int64"})

    def _repr_html_(self) -> str:
        return notebook_html(f"{self.name}: {self.headline.text}", self.to_dataframe().drop(columns="track"))


@dataclass(frozen=True)
class OverallRow:
    """One team over several tracks. A team that lacks one of them has no mean and no rank."""

    team: str
    rank: int | None
    score: float | None
    scores: tuple[float | None, ...]  # of its best ranked run in each of `Overall.tracks`


@dataclass(frozen=True)
class Overall:
    """Teams by their mean score over some tracks, best first."""

    tracks: tuple[str, ...]
    rows: tuple[OverallRow, ...]

    def to_json(self) -> Json:
        """The table's JSON object."""
        teams = [vars(row) | {"scores": dict(zip(self.tracks, row.scores, strict=True))} for row in self.rows]
        return {"tracks": list(self.tracks), "teams": teams}


@dataclass(frozen=True)
class Leaderboard:
    """What `leaderboard` returns."""

    title: str
    note: str | None  # the task's sentence for every page
    tracks: dict[str, TrackResult]  # every track that has gold, with or without runs
    overall: Overall | None
    skipped: tuple[Skipped, ...]
    seed: int
    resamples: int
    unscored: tuple[RunResult, ...] = ()  # runs of tracks whose gold is not at hand, merely validated
    withdrawn: tuple[str, ...] = ()  # files; for the organiser's terminal, never for a report
    version: str = VERSION

    def to_json(self, *, messages: bool = False) -> Json:
        """The content of results.json. It is safe to publish unless `messages` is set."""
        return {
            "format": FORMAT,
            "title": self.title,
            "note": self.note,
            "tracks": {name: track.to_json(messages=messages) for name, track in self.tracks.items()},
            "overall": self.overall and self.overall.to_json(),
            "unscored": [run.to_json(messages=messages) for run in self.unscored],
            "skipped": [file.to_json(messages=messages) for file in self.skipped],
        }

    def to_dataframe(self) -> DataFrame:
        """A row per run and track."""
        from pandas import concat

        tables = [track.to_dataframe() for track in self.tracks.values()]
        return concat([table for table in tables if len(table)] or tables, ignore_index=True)

    def _repr_html_(self) -> str:
        return "".join(track._repr_html_() for track in self.tracks.values() if track.runs)


def _standing(run: RunResult) -> Json:
    return {
        "rank": run.rank,
        "rank_group": run.rank_group,
        "rank_range": run.rank_range and list(run.rank_range),
        "chosen_from": run.chosen_from,
        "status": run.status,
        "reason": run.reason,
        "allow": list(run.allow),
        "note": run.note,
    }
