"""One track's gold put to use: measuring its runs, testing them against each other, and listing the items."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from harness.evaluation.field import suspects
from harness.evaluation.measuring import Yardstick
from harness.evaluation.private import Item, PrivateDetails
from harness.evaluation.results import Pair, RunResult, Skipped
from harness.evaluation.slicing import every_slice, public_slices
from harness.formats.cells import Rows
from harness.problems import HarnessError, Problem, quoted
from harness.progress import progress
from harness.scoring import paired
from harness.scoring.metrics import Codes, Floats
from harness.scoring.scorer import Indices, Scorer
from harness.scoring.shuffles import SHUFFLES
from harness.submission.runs import Inbox, Run
from harness.task.items import Items
from harness.task.spec import Track
from harness.task.task import Task

T = TypeVar("T")

_PERFECT = Problem("perfect-score", "note", "every prediction equals the gold. Check that the run is no copy of it.")


@dataclass(frozen=True, eq=False)
class Contest:
    """Some runs tested against each other. The matrices are in the runs' order."""

    entrants: list[paired.Entrant]
    covariances: Floats
    p: Floats
    adjusted: Floats
    pairs: tuple[Pair, ...]


@dataclass(frozen=True, eq=False)
class Judge:
    """A track with its gold."""

    items: Items
    rows: Rows  # of the scored items
    yardstick: Yardstick

    @property
    def test_method(self) -> str:
        """A sentence on how two runs are tested."""
        if self.yardstick.exact:
            return "The test is McNemar's exact test, two-sided."
        units = "items" if self.yardstick.groups is None else "whole groups"
        return f"The test is a two-sided paired randomisation test, with {SHUFFLES:,} shuffles of {units}."

    def predictions(self, run: Run) -> Codes:
        """A valid run's codes for the scored items."""
        assert run.codes is not None
        return run.codes if len(self.rows) == len(self.items) else run.codes[self.rows]

    def result(self, run: Run) -> RunResult:
        """A run with its figures, if it is valid."""
        scores = self.yardstick.measure(self.predictions(run)) if run.valid else None
        perfect = (_PERFECT,) if scores and scores.metrics["accuracy"] == 1 else ()  # more often a leak than a triumph
        result = unscored(run, len(self.rows))
        return replace(result, scores=scores, problems=(*result.problems, *perfect))

    def contest(self, runs: Sequence[Run], results: Sequence[RunResult]) -> Contest:
        """Test every two of these scored runs."""
        stick, codes = self.yardstick, [self.predictions(run) for run in runs]
        entrants = [paired.Entrant(c, run.score or 0.0, run.interval) for c, run in zip(codes, results, strict=True)]
        with progress("Testing pairs", SHUFFLES) as advance:
            p = paired.p_values(stick.scorer, stick.gold, codes, self._units(codes), stick.seed, advance)
        covariances, adjusted = paired.covariance(stick.scorer, stick.gold, codes, stick.groups), paired.holm(p)
        first, second = np.triu_indices(len(runs), 1)
        figures = np.stack([*paired.difference_intervals(entrants, covariances), p, adjusted])[:, first, second]
        pairs = tuple(
            Pair(runs[a].file, runs[b].file, entrants[a].score - entrants[b].score, ends, raw, holm)
            for a, b, low, high, raw, holm in zip(first.tolist(), second.tolist(), *figures.tolist(), strict=True)
            for ends in [(low, high) if low <= high else None]
        )
        return Contest(entrants, covariances, p, adjusted, pairs)

    def details(self, runs: Sequence[Run], ranked: Sequence[Run] = ()) -> PrivateDetails:
        """The items, and what these runs made of them."""
        stick, rows = self.yardstick, self.rows
        texts: Sequence[str | None] = _scored(self.items.texts, rows) if self.items.texts else [None] * len(rows)
        items = tuple(map(Item, _scored(self.items.keys, rows), texts, stick.gold.tolist()))
        predictions = {run.file: self.predictions(run) for run in runs if run.valid}
        slicings = [every_slice(column, _scored(cells, rows)) for column, cells in self.items.slices.items()]
        slices = {
            file: tuple(slicing.scores(stick.scorer, stick.gold, codes) for slicing in slicings)
            for file, codes in predictions.items()
        }
        doubted = suspects(stick, [predictions[run.file] for run in ranked], items)
        return PrivateDetails(stick.labels.names, items, predictions, slices, len(ranked), doubted)

    def _units(self, runs: Sequence[Codes]) -> Indices | None:
        """Which coin of a shuffle each item gets. It follows from the item, not from its row."""
        if self.yardstick.exact or self.yardstick.groups is not None:
            return self.yardstick.groups
        names = _scored(self.items.ids or self.items.texts or [""] * len(self.items), self.rows)
        position = {name: number for number, name in enumerate(sorted(set(names)))}
        by_name = np.fromiter(map(position.__getitem__, names), np.intp, len(names))
        if len(position) == len(names):
            return by_name
        # Items with neither an id nor a text of their own can be told apart only by their labels.
        keys: list[Indices] = [*runs, self.yardstick.gold, by_name]
        return np.argsort(np.lexsort(keys))


def judge_of(task: Task, track: Track, seed: int) -> Judge | None:
    """A track's judge, or None where its gold is not at hand."""
    if (gold := task.gold(track)) is None:
        return None
    items = task.data(track.split)
    secret = None if items.split.public else gold.codes
    slicings = tuple(
        public_slices(column, _scored(cells, gold.rows), gold.groups, secret) for column, cells in items.slices.items()
    )
    scorer = Scorer(track.metric, gold.labels.names)
    return Judge(items, gold.rows, Yardstick(scorer, gold.labels, gold.codes, gold.groups, gold.digest, seed, slicings))


def no_gold(task: Task, track: Track) -> HarnessError:
    """The error for an attempt to score a blind split."""
    if (file := task.splits[track.split].gold) and not (task.root / file).exists():
        return HarnessError(
            f"{file}: no such file, and it is the gold of the track {quoted(track.name)}. "
            "Put it there, or check runs without gold with `harness validate`."
        )
    return HarnessError(
        f"the split {quoted(track.split)} has no gold for the track {quoted(track.name)}, so nothing can be scored. "
        f"Check runs with `harness validate`, or give the split a `gold` file in {task.file.name}."
    )


def unscored(run: Run, items: int | None) -> RunResult:
    """What is known of a run without the gold."""
    return RunResult(
        *(run.file, run.team, run.track, run.valid, tuple(run.problems), items),
        status=run.status,
        allow=tuple(sorted(run.allow)),
        note=run.note,
        record=run.record,
    )


def validated(task: Task, run: Run) -> RunResult:
    """The same, with the size of the run's split."""
    return unscored(run, len(task.data(task.tracks[run.track].split)))


def skipped_files(inbox: Inbox) -> tuple[Skipped, ...]:
    """The files that are no runs."""
    return tuple(Skipped(file.file, file.problem, file.team) for file in inbox.skipped)


def _scored(cells: list[T], rows: Rows) -> list[T]:
    return cells if len(rows) == len(cells) else list(map(cells.__getitem__, rows.tolist()))
