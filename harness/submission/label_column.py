"""Which column of a run holds its predictions. Another that fits as well may be the gold, so only a header decides."""

import re
from dataclasses import dataclass

from harness.formats.cells import Cells
from harness.formats.headers import name_key
from harness.problems import Problem, listed
from harness.submission.target import Target

_PREDICTION = re.compile(r"y?(pred|preds|predict|hat)|pred(icted|iction|label|class).*")
_PERHAPS_PREDICTION = {"guess", "hyp", "hypothesis", "output", "system", "model"}
_GOLD = {"gold", "goldlabel", "true", "truelabel", "ytrue", "truth", "groundtruth", "actual", "expected", "reference"}
_ASIDE = re.compile(r"prob.*|scores?|conf(idence)?|logits?|fold|correct|time|seconds|ms|id|version")


@dataclass(frozen=True)
class Candidate:
    """A column that holds neither the ids nor the texts."""

    position: int
    name: str
    cells: Cells
    fit: float  # the share of its values that are labels
    variety: int  # different values in a sample

    @property
    def key(self) -> str:
        return name_key(self.name)


def names_a_prediction(name: str) -> bool:
    """Whether a header says `prediction`, in any of the usual ways."""
    return any(map(_PREDICTION.fullmatch, _words(name)))


def names_an_aside(name: str) -> bool:
    """Whether a header is that of a confidence, a fold or the like."""
    return any(map(_ASIDE.fullmatch, _words(name)))


def label_column(columns: list[Candidate], target: Target) -> tuple[int | None, tuple[Problem, ...]]:
    """The position of the predictions, and the problem if there is none or more than one."""
    label, order = target.track.label, target.label_order
    if len(order) > 1 and len(columns) == len(order) and label in order and not any(c.name for c in columns):
        return columns[order.index(label)].position, ()
    asked = [c for c in columns if target.asked.get(c.key) == label or c.key == name_key(label)]
    possible = [c for c in columns if c in asked or not _is_for_something_else(c, target, alone=len(columns) == 1)]
    if renamed := [c for c in asked if c.key != name_key(label)]:  # beside it, the data's own name marks the gold
        possible = [c for c in possible if c.key != name_key(label)]
    fitting = [c for c in possible if c.fit >= 0.5] or [c for c in possible if c.fit]
    predictions = [c for c in possible if names_a_prediction(c.name)]
    # A system's name is the same in every row, and its raw output has more values than there are labels.
    most = 2 * len(target.labels.names)
    perhaps = [c for c in possible if _PERHAPS_PREDICTION & set(_words(c.name)) and 1 < c.variety <= most]
    candidates = (
        [c for c in predictions if c in asked]
        or [c for c in predictions if c in fitting]
        or predictions[:1]
        or [c for c in perhaps if c in fitting]
        or perhaps[:1]
        or [c for c in renamed if c not in fitting]
        or fitting
        or asked[:1]
        or possible[-1:]
    )
    if not candidates:
        names = [c.name for c in columns if c.name]
        found = f"the other columns are {listed(names)}" if names else "there is none beside the ids"
        return None, (
            Problem("no-label-column", "error", f"no column holds predictions of {listed([label])}: {found}."),
        )
    codes = [target.labels.encode(c.cells)[0] for c in candidates] if len(candidates) > 1 else []
    if any((other != codes[0]).any() for other in codes[1:]):
        which = listed(c.name or f"column {c.position + 1}" for c in candidates)
        message = f'{which} all hold labels, and differ. Keep one, or give it the header "prediction".'
        return candidates[0].position, (Problem("ambiguous-column", "error", message),)
    return candidates[0].position, ()


def _is_for_something_else(column: Candidate, target: Target, *, alone: bool) -> bool:
    words = _words(column.name)
    mentioned = [label for label in target.label_columns if f" {' '.join(_words(label))} " in f" {' '.join(words)} "]
    for_another_track = mentioned and max(mentioned, key=len) != target.track.label
    is_aside = not alone and names_an_aside(column.name)
    return bool(column.key in target.foreign or _GOLD & set(words) or for_another_track or is_aside)


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:100]).casefold())
