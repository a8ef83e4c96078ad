"""What `run`, `cv`, `tune` and `predict` return."""

from __future__ import annotations

import shlex
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness.evaluation.display import rounded
from harness.evaluation.results import FORMAT, Json, RunResult, Scores, frame, notebook_html
from harness.experiment.failures import Failure
from harness.scoring.metrics import Metric

if TYPE_CHECKING:
    from pandas import DataFrame


def mean(scores: Sequence[float | None]) -> float | None:
    """The mean of the scores that are defined."""
    defined = [score for score in scores if score is not None]
    return statistics.fmean(defined) if defined else None


def spread(scores: Sequence[float | None]) -> float | None:
    """Their sample standard deviation."""
    defined = [score for score in scores if score is not None]
    return statistics.stdev(defined) if len(defined) > 1 else None


@dataclass(frozen=True)
class SystemRun:
    """One system's run for one track, as anyone who reads its file scores it."""

    system: str
    seed: int
    path: Path
    result: RunResult
    seconds: float
    cross_validated: float | None = None
    model: Path | None = None


@dataclass(frozen=True)
class OverSeeds:
    """A system's scores on one track, over several seeds."""

    system: str
    track: str
    seeds: int
    mean: float | None
    spread: float | None


@dataclass(frozen=True)
class Experiment:
    """The runs that `run` wrote, and the systems that failed."""

    runs: tuple[SystemRun, ...]
    failures: tuple[Failure, ...] = ()

    @property
    def over_seeds(self) -> list[OverSeeds]:
        """Mean and spread for each system and track that has several runs."""
        scores: dict[tuple[str, str], list[float | None]] = {}
        for run in self.runs:
            scores.setdefault((run.system, run.result.track or ""), []).append(run.result.score)
        return [OverSeeds(*key, len(own), mean(own), spread(own)) for key, own in scores.items() if len(own) > 1]

    def to_json(self) -> Json:
        """Each run as `score --json` has it, with its system, seed and time."""
        runs = [
            run.result.to_json(messages=True)
            | {"system": run.system, "seed": run.seed, "seconds": run.seconds, "cross_validated": run.cross_validated}
            | {"model": run.model and str(run.model)}
            for run in self.runs
        ]
        seeds = [vars(summary) for summary in self.over_seeds]
        return {"format": FORMAT, "runs": runs, "seeds": seeds, "failures": [vars(f) for f in self.failures]}

    def to_dataframe(self) -> DataFrame:
        """A row per run."""
        rows = [(r.system, r.result.track, r.seed, r.result.score, r.seconds, r.result.file) for r in self.runs]
        return frame(rows, ["system", "track", "seed", "score", "seconds", "file"])

    def _repr_html_(self) -> str:
        return notebook_html(_with_failures("Runs written.", self.failures), self.to_dataframe())


@dataclass(frozen=True)
class FoldSize:
    """A fold's name, the items that it holds out, and the fewest that a system trained on for it."""

    name: str
    items: int
    trained_on: int


@dataclass(frozen=True)
class Trial:
    """One system, judged on held-out items."""

    system: str
    parameters: dict[str, Any]
    folds: tuple[float | None, ...]
    pooled: Scores  # of all held-out predictions together
    seconds: float

    @property
    def mean(self) -> float | None:
        return mean(self.folds)

    @property
    def spread(self) -> float | None:
        """The standard deviation over the folds."""
        return spread(self.folds)

    def to_json(self) -> Json:
        pooled = {key: value for key, value in self.pooled.to_json().items() if key not in ("interval", "slices")}
        own = {"system": self.system, "parameters": self.parameters, "mean": self.mean, "spread": self.spread}
        return own | {"folds": list(self.folds), "seconds": self.seconds, "pooled": pooled}


@dataclass(frozen=True)
class CrossValidation:
    """Systems on the same folds."""

    title: str
    note: str | None
    metric: Metric
    by: str | None  # the column whose values were held out whole
    method: str  # a sentence on how the folds were made
    caution: str | None  # why the figures may be too high
    folds: tuple[FoldSize, ...]
    systems: tuple[Trial, ...]
    failures: tuple[Failure, ...] = ()

    def to_json(self) -> Json:
        return {
            "format": FORMAT,
            "metric": self.metric.name,
            "by": self.by,
            "method": self.method,
            "caution": self.caution,
            "folds": [vars(fold) for fold in self.folds],
            "systems": [trial.to_json() for trial in self.systems],
            "failures": [vars(failure) for failure in self.failures],
        }

    def to_dataframe(self) -> DataFrame:
        """The scores, with a row per fold and a column per system."""
        table = frame(zip(*(trial.folds for trial in self.systems), strict=True), [t.system for t in self.systems])
        return table.set_axis([fold.name for fold in self.folds]).rename_axis(index="fold")

    def _repr_html_(self) -> str:
        means = ", ".join(f"{t.system} {rounded(t.mean)} ± {rounded(t.spread)}" for t in self.systems)
        caption = f"{self.metric.heading}: {means}. {self.method} {self.caution or ''}"
        return notebook_html(_with_failures(caption, self.failures), self.to_dataframe())


@dataclass(frozen=True)
class Tuning:
    """One system's settings, best first."""

    title: str
    note: str | None
    metric: Metric
    on: str  # "dev" or "cv"
    method: str
    caution: str | None
    keys: tuple[str, ...]  # the parameters of the grid
    trials: tuple[Trial, ...]
    null_accuracy: float  # of always answering the most frequent training label
    null_score: float | None  # the same on the task's metric
    arguments: tuple[str, ...] = ()  # that `run` needs to repeat the winner's training
    failures: tuple[Failure, ...] = ()

    @property
    def best(self) -> Trial:
        return self.trials[0]

    @property
    def ranks(self) -> list[int]:
        """Each trial's rank. Equal scores share one."""
        first: dict[float | None, int] = {}
        return [first.setdefault(trial.mean, rank) for rank, trial in enumerate(self.trials, 1)]

    @property
    def command(self) -> str:
        """The command that runs the winner."""
        return shlex.join(["harness", "run", self.best.system, *self.arguments])

    def to_json(self) -> Json:
        ranked = zip(self.ranks, self.trials, strict=True)
        return {
            "format": FORMAT,
            "metric": self.metric.name,
            "on": self.on,
            "method": self.method,
            "caution": self.caution,
            "null_accuracy": self.null_accuracy,
            "null_score": self.null_score,
            "best": self.best.system,
            "command": self.command,
            "settings": [{"rank": rank, "score": trial.mean} | trial.to_json() for rank, trial in ranked],
            "failures": [vars(failure) for failure in self.failures],
        }

    def to_dataframe(self) -> DataFrame:
        """A row per setting, best first."""
        rows = [
            (rank, trial.system, *(trial.parameters[key] for key in self.keys), trial.mean, trial.spread)
            for rank, trial in zip(self.ranks, self.trials, strict=True)
        ]
        return frame(rows, ["rank", "system", *self.keys, "score", "spread"])

    def _repr_html_(self) -> str:
        caption = f"{self.metric.heading}. {self.method} The winner: {self.command}"
        return notebook_html(_with_failures(caption, self.failures), self.to_dataframe())


@dataclass(frozen=True)
class Predictions:
    """A saved model's labels for new texts."""

    system: str
    ids: list[str]
    labels: list[str]
    classes: tuple[str, ...]
    probabilities: list[list[float]] | None = None  # a row per item, a column per class

    @property
    def columns(self) -> dict[str, list[Any]]:
        """id, label, and `p_CLASS` for each class where the system has probabilities."""
        shares = zip(self.classes, zip(*self.probabilities or (), strict=True), strict=False)
        return {"id": self.ids, "label": self.labels} | {f"p_{name}": list(column) for name, column in shares}

    def to_json(self) -> Json:
        items: list[Json] = [{"id": key, "label": label} for key, label in zip(self.ids, self.labels, strict=True)]
        for item, row in zip(items, self.probabilities or (), strict=False):
            item["probabilities"] = dict(zip(self.classes, row, strict=True))
        return {"format": FORMAT, "system": self.system, "predictions": items}

    def to_dataframe(self) -> DataFrame:
        return frame(zip(*self.columns.values(), strict=True), self.columns)

    def _repr_html_(self) -> str:
        return notebook_html(f"The first predictions of {self.system}", self.to_dataframe().head(50))


def _with_failures(caption: str, failures: Sequence[Failure]) -> str:
    return " ".join([caption, *(f"{failure.system} failed." for failure in failures)])
