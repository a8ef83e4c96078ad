"""What the scoring program may tell in one phase. The export writes this beside the gold, and the program reads it."""

from collections.abc import Mapping
from dataclasses import dataclass

from harness.evaluation.display import rounded
from harness.evaluation.results import Scores

FILE = "phase.json"
FORMAT = 1
DIGITS = 4  # of a score on private gold


@dataclass(frozen=True)
class Column:
    """One figure of the platform's leaderboard: the mean of a metric over some tracks."""

    key: str
    title: str
    tracks: list[str]
    metric: str | None = None  # None: each track's own

    def values(self, scores: Mapping[str, Scores]) -> list[float]:
        """The metric in each of its tracks that has a run."""
        entered = [scores[track] for track in self.tracks if track in scores]
        figures = [own.metrics.get(self.metric) if self.metric else own.score for own in entered]
        return [figure for figure in figures if figure is not None]


@dataclass(frozen=True)
class Scoresheet:
    """A phase's tracks and columns."""

    tracks: list[str]
    public: bool  # whether all their gold is
    columns: list[Column]
    format: int = FORMAT

    def fill(self, scores: Mapping[str, Scores]) -> dict[str, float]:
        """The figures by column key, rounded where gold is private.

        A track without a run adds 0 to a mean. The first column is never left empty, which would sort above any score.
        """
        figures = {}
        for column in self.columns:
            if (values := column.values(scores)) or column is self.columns[0]:
                mean = sum(values) / len(column.tracks)
                figures[column.key] = mean if self.public else float(rounded(mean, DIGITS))
        return figures
