"""Labels as Python holds them (lists, arrays, Series, mappings) as codes, with no guess that could be wrong."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from itertools import count
from os import PathLike
from typing import Any

import numpy as np

from harness.problems import HarnessError, counted, listed, quoted, suggestion
from harness.scoring.metrics import Codes
from harness.task.gold import Gold
from harness.task.labels import BLANK, UNKNOWN, LabelSet, as_number
from harness.task.spec import Policy

MOST_CLASSES = 5_000

_PANDAS_NA = "pandas reads the labels NA and None as missing, unless given keep_default_na=False."


@dataclass(frozen=True)
class _Column:
    """One argument: its values, and the keys that a Series or a mapping has for them."""

    name: str
    values: list[Any]
    keys: list[Any] | None = None
    numbered: bool = False  # the keys are a Series's default index, which may mean nothing


def encode(
    gold: Iterable[object],
    predicted: Iterable[object],
    labels: Iterable[object] | None,
    groups: Iterable[object] | None,
    *,
    missing: Policy,
    unknown: Policy,
) -> tuple[Gold, Codes, tuple[str, ...]]:
    """The gold, the predictions' codes in its order, and the classes to average if `labels` are only some of them."""
    if not {missing, unknown} <= {"reject", "wrong"}:
        raise HarnessError('`missing` and `unknown` are "reject" or "wrong".')
    first = _column("gold", gold)
    if not first.values:
        raise HarnessError("gold is empty, so there is nothing to score.")
    truths, truth_of = _distinct(first.name, first.values)
    guesses, guess_of = _distinct("predicted", _in_order_of(first, _column("predicted", predicted)))
    classes = None if labels is None else _declared(labels)
    averaged: tuple[str, ...] = ()
    if classes is None or UNKNOWN in classes.encode(truths)[0]:
        guesses = _respelt(guesses, truths)
        found = _found(truths, guesses)
        classes, averaged = found, tuple(_respelt(list(classes.names if classes else ()), list(found.names)))

    truth, guess = classes.encode(truths)[0].take(truth_of), classes.encode(guesses)[0].take(guess_of)
    _refuse("gold", truth, BLANK, "is missing", f"Label those items, or drop them from both sides. {_PANDAS_NA}")
    if missing == "reject":
        _refuse("predicted", guess, BLANK, "is missing", f'Pass missing="wrong" to count them as errors. {_PANDAS_NA}')
    if unknown == "reject" and UNKNOWN in guess:
        label = guesses[guess_of[(guess == UNKNOWN).argmax()]]
        fix = f'Pass unknown="wrong" to count them as errors.{suggestion(label, classes.names)}'
        _refuse("predicted", guess, UNKNOWN, f"is {quoted(label)}, which is not in `labels`", fix)
    members = None if groups is None else _group_codes(_in_order_of(first, _column("groups", groups)))
    return Gold(classes, truth, np.arange(len(truth)), members), np.maximum(guess, BLANK), averaged


def _column(name: str, given: Any) -> _Column:
    if isinstance(given, str | bytes | PathLike):
        raise HarnessError(f"{name} is one string or path, not a sequence of labels. For files, use harness.score_run.")
    if isinstance(given, Set) or not hasattr(given, "__iter__"):
        raise HarnessError(f"{name} must be a sequence with one label per item, not a {type(given).__name__}.")
    if isinstance(given, Mapping):
        return _Column(name, list(given.values()), list(given))
    shape = tuple(getattr(given, "shape", ()))
    if len(shape) > 1 and shape[1:] != (1,):
        raise HarnessError(f"{name} has the shape {shape}. Give one label per item: one column, not probabilities.")
    if hasattr(given, "iloc"):
        series, keys = given.iloc[:, 0] if len(shape) > 1 else given, given.index.tolist()
        return _Column(name, series.tolist(), keys, given.index.name is None and keys == list(range(len(keys))))
    if hasattr(given, "tolist"):
        return _Column(name, (given.reshape(-1) if len(shape) > 1 else given).tolist())
    return _Column(name, given if isinstance(given, list) else list(given))


def _in_order_of(gold: _Column, other: _Column) -> list[Any]:
    """Another argument's values in the gold's order: by key where both have keys that mean something."""
    if len(other.values) != len(gold.values):
        raise HarnessError(
            f"gold has {counted(len(gold.values), 'item')} and {other.name} has {len(other.values):,}. "
            "Give one value per item on each side."
        )
    if gold.keys is None or other.keys is None or gold.keys == other.keys:
        return other.values
    by_key = dict(zip(other.keys, other.values, strict=True))
    same_keys, numbered = (
        len(by_key) == len(gold.keys) and set(by_key) == set(gold.keys),
        gold.numbered or other.numbered,
    )
    if same_keys and not numbered:
        return [by_key[key] for key in gold.keys]
    if numbered and not same_keys:
        return other.values
    cause = "have the same index in different orders" if same_keys else "have different or repeated keys"
    raise HarnessError(
        f"gold and {other.name} {cause}, so it is not clear which values belong together. To match by position, pass "
        f"{other.name}.tolist(); to match by index, {other.name}.loc[gold.index]."
    )


def _distinct(name: str, values: list[Any]) -> tuple[list[str], Codes]:
    """The distinct values as text, blank for a missing one, and each item's position among them."""
    position: dict[object, int] = defaultdict(count().__next__)
    try:
        codes = np.fromiter(map(position.__getitem__, values), np.int32, len(values))
    except TypeError:
        codes = None
    if codes is None or any(isinstance(value, tuple | frozenset) for value in position):
        raise HarnessError(f"{name} holds lists or other collections. Give one label per item.")
    return [_text(value) for value in position], codes


def _text(value: object) -> str:
    """A label as a file would have it, so that 1, 1.0, True and "1" are one label."""
    if type(value).__name__ == "Tensor" or isinstance(value, np.generic):
        value = value.item()  # type: ignore[attr-defined]
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    if value is None or value is getattr(sys.modules.get("pandas"), "NA", None) or value != value:
        return ""
    if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
        return str(int(value))
    if isinstance(value, float) and float(np.float32(value)) == value:
        return str(np.float32(value))  # 0.1, not the 0.10000000149011612 that single precision made of it
    return str(value).strip()


def _declared(labels: Iterable[object]) -> LabelSet:
    """Labels from a sequence, or from a mapping of label to title."""
    given = sorted(labels, key=_text) if isinstance(labels, Set) else labels
    titles = tuple(map(_text, _column("labels", given).values))
    names = tuple(map(_text, given)) if isinstance(given, Mapping) else titles
    if not names or "" in names or len(set(names)) < len(names):
        raise HarnessError(f"`labels` must name each class once, and has {listed(names) or 'none'}.")
    return LabelSet(names, titles)


def _respelt(guesses: list[str], truths: list[str]) -> list[str]:
    """Predicted labels in the gold's spelling, where they can mean only one of its labels."""
    names = tuple(set(truths) - {""})
    known = LabelSet(names, names)
    return [guess if (code := known.match(guess)) is None else names[code] for guess in guesses]


def _found(truths: list[str], guesses: list[str]) -> LabelSet:
    """The labels of both sides, if these can be labels of one task."""
    names = set(truths) - {""}
    strays = sorted(set(guesses) - names - {""})
    numbers = [number for guess in strays if (number := as_number(guess)) is not None]
    levels = [number for name in names if (number := as_number(name)) is not None]
    if any(number % 1 for number in numbers) and not any(level % 1 for level in levels):
        raise HarnessError(f"predicted holds {listed(strays, 3)}, which look like probabilities. Give labels.")
    nothing_fits = strays and len(strays) == len(set(guesses) - {""})
    if names and nothing_fits and (bool(numbers) != bool(levels) or min(len(names), len(strays)) > 1):
        raise HarnessError(
            f"gold has the labels {listed(sorted(names))} and predicted has {listed(strays)}: none is on both sides. "
            "Map one side to the other's labels, or declare them all with labels=."
        )
    every = tuple(sorted([*names, *strays]))
    if len(every) > MOST_CLASSES:
        raise HarnessError(f"there are {len(every):,} different labels, which look like ids or texts. Give labels.")
    return LabelSet(every, every)


def _group_codes(values: list[Any]) -> Codes:
    """Groups numbered in the order of their names. An item without one is a group of its own."""
    names, name_of = _distinct("groups", values)
    named = sorted(set(names) - {""})
    position = {name: number for number, name in enumerate(named)}
    codes = np.array([position.get(name, -1) for name in names], dtype=np.int32)[name_of]
    codes[codes < 0] = len(named) + np.arange((codes < 0).sum())
    return codes


def _refuse(name: str, codes: Codes, fault: int, what: str, fix: str) -> None:
    if faults := int((codes == fault).sum()):
        place = int((codes == fault).argmax())
        raise HarnessError(f"{name}: the label at position {place} {what} ({counted(faults, 'such item')}). {fix}")
