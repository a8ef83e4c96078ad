"""Dividing training items into folds, so that a held-out item is as new to the system as a test item will be."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from harness.experiment.material import Table, Training
from harness.problems import HarnessError, counted, listed, quoted, suggestion

DEFAULT_FOLDS = 10

Numbers = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Part:
    """One training, and the items that it is judged on."""

    seen: Table
    held: Table
    gold: list[str]  # in the order of the rows, as predictions come back
    scored: list[bool] | None = None  # where some items do not count


@dataclass(frozen=True)
class Fold:
    """Items that get one score. They need two trainings where a topic's authors also wrote on the other topics."""

    name: str
    parts: tuple[Part, ...]


@dataclass(frozen=True)
class Folds:
    """The folds, and what to tell a reader about them."""

    folds: tuple[Fold, ...]
    method: str
    by: str | None = None
    caution: str | None = None


def make_folds(training: Training, *, count: int | None, by: str | None, ignore_groups: bool = False) -> Folds:
    """Stratified folds of whole groups, or of whole values of the column `by`."""
    if count is not None and count < 2:
        raise HarnessError(f"Cross-validation needs 2 folds or more, not {count}.")
    group = training.group_column
    if by == "id":
        by, ignore_groups = None, True
    elif by in (group, "group") and training.groups:
        by, ignore_groups = None, False
    groups = _codes(training.groups) if training.groups and not ignore_groups else None
    labels, seed = _codes(training.labels), training.context.seed
    if by is not None and by not in training.columns:
        known = [*([group] if group else []), *training.columns]
        hint = suggestion(by, known) or (f" It can use {listed(known)}." if known else "")
        raise HarnessError(f"--by {quoted(by)} is not the task's `group` or one of its `slices`.{hint}")

    units = _codes(training.columns[by]) if by else groups
    available = len(labels) if units is None else int(units.max()) + 1
    if available < (count or 2):
        what = counted(available, "item") if units is None else f"{counted(available, 'value')} of {by or group}"
        raise HarnessError(f"The training data has {what}, too few for {count or 2} folds.")
    count = count or min(DEFAULT_FOLDS, available)
    each_alone = by is not None and units is not None and count == available
    numbers = units if each_alone and units is not None else _dealt(labels, units, count, seed)

    folds = []
    for place, number in enumerate(np.unique(numbers), 1):
        held = numbers == number
        name = training.columns[by][int(held.argmax())] if by and each_alone else str(place)
        masks = _apart(held, labels, groups if by else None, seed)
        if any(len(np.unique(labels[seen])) < 2 for seen, _ in masks):
            raise HarnessError(
                f"Without fold {quoted(name)} the training items have fewer than two labels. "
                "Use more folds, or hold out another column with --by."
            )
        folds.append(Fold(name, tuple(_part(training, seen, own) for seen, own in masks)))
    kept_together = group if groups is not None else None
    return Folds(
        tuple(folds),
        _method(training, len(folds), by, kept_together),
        by or kept_together,
        " ".join(filter(None, [_caution(training, kept_together), _lacking(training, folds)])) or None,
    )


def _codes(values: Sequence[str]) -> Numbers:
    numbers = {value: number for number, value in enumerate(sorted(set(values)))}
    return np.array([numbers[value] for value in values], dtype=np.intp)


def _dealt(labels: Numbers, units: Numbers | None, count: int, seed: int) -> Numbers:
    """Each item's fold."""
    from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

    if np.bincount(labels).max() < count:  # no class can be in every fold
        labels = np.zeros_like(labels)
    splitter = (StratifiedKFold if units is None else StratifiedGroupKFold)(count, shuffle=True, random_state=seed)
    numbers = np.zeros_like(labels)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        for number, (_, held) in enumerate(splitter.split(labels, labels, units)):
            numbers[held] = number
    return numbers


def _apart(
    held: NDArray[np.bool_], labels: Numbers, groups: Numbers | None, seed: int
) -> list[tuple[NDArray[np.bool_], NDArray[np.bool_]]]:
    """What to train on for some held-out items: never their own groups' other items.

    Where that would cost over half of a class, each half of the held-out groups is judged after training on the other.
    """
    if groups is None:
        return [(~held, held)]
    halves = [held]
    left = np.bincount(labels, ~held & ~np.isin(groups, groups[held]))
    if (left < np.bincount(labels, ~held) / 2).any() and len(np.unique(groups[held])) > 1:
        side = np.full(len(held), -1)
        side[held] = _dealt(labels[held], groups[held], 2, seed)
        halves = [side == 0, side == 1]
    return [(~held & ~np.isin(groups, groups[half]), half) for half in halves if half.any()]


def _part(training: Training, seen: NDArray[np.bool_], held: NDArray[np.bool_]) -> Part:
    rows, labels = np.flatnonzero(held).tolist(), training.labels
    return Part(training.seen(np.flatnonzero(seen).tolist()), training.held_out(rows), [labels[row] for row in rows])


def _method(training: Training, count: int, by: str | None, group: str | None) -> str:
    start = f"{count} {'' if by else 'stratified '}folds of {' and '.join(training.splits)}"
    if by:
        apart = f" No {group} is both trained on and held out." if group else ""
        return f"{start}, each holding out every item of a {by}.{apart}"
    return f"{start}, with each {group}'s items in one fold." if group else f"{start}, drawn item by item."


def _lacking(training: Training, folds: Sequence[Fold]) -> str | None:
    """A fold's average is over its own classes, so one that lacks a hard class scores too high."""
    present = [{label for part in fold.parts for label in part.gold} for fold in folds]
    rare = sorted(set(training.labels) - set.intersection(*present))
    return f"Some folds have no item of {listed(rare)}, so trust the pooled score over the mean." if rare else None


def _caution(training: Training, group: str | None) -> str | None:
    if group:
        return None
    if training.groups:
        return f"These figures may be optimistic: one {training.group_column}'s items are on both sides of a fold."
    return (
        "These figures may be optimistic: the task declares no group, so one author's texts may be on both sides of "
        "a fold."
    )
