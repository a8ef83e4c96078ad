"""Which column of a run holds its predictions. Another that fits as well may be the gold, so only a header decides."""

import re
from dataclasses import dataclass

from harness.formats.cells import Cells
from harness.formats.headers import name_key
from harness.problems import Problem, listed
from harness.submission.target import Target
from harness.task.labels import as_number

_PREDICTION = re.compile(r"y?(pred|preds|predict|hat)|pred(icted|iction|label|class).*")
_PERHAPS_PREDICTION = {"guess", "hyp", "hypothesis", "output", "system", "model"}
_GOLD = {"gold", "goldlabel", "true", "truelabel", "ytrue", "truth", "groundtruth", "actual", "expected", "reference"}
_ASIDE = re.compile(r"prob.*|scores?|conf(idence)?|logits?|fold|correct|time|seconds|ms|id|version")
_CLASS_NUMBER = re.compile(r"(?:label[_ ]?|class[_ ]?)?(-1|\d{1,4})(?:\.0)?")
_YES_AND_NO = ({"yes", "no"}, {"true", "false"})
_SAMPLE = 2_000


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
    words = _words(name)
    is_of_a_class = names_a_prediction(name) or {"label", "class"} & set(words)  # as in pred_label_id
    return any(_ASIDE.fullmatch(word) for word in words if not (word == "id" and is_of_a_class))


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
    # A system's name is the same in every row, and its raw output or an id has more values than there are labels.
    most = 2 * len(target.labels.names)
    predictions = [c for c in possible if names_a_prediction(c.name)]
    predictions = [c for c in predictions if "id" not in _words(c.name) or c.variety <= most]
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
        return candidates[0].position, _ambiguous(candidates, "all hold labels, and differ")
    chosen = candidates[0]
    if chosen.fit and chosen not in (*predictions, *perhaps, *renamed):
        for other in possible:
            if other not in candidates and _is_rival(other, chosen, target):
                return chosen.position, _ambiguous([chosen, other], "could each be the predictions")
    return chosen.position, ()


def _ambiguous(columns: list[Candidate], why: str) -> tuple[Problem]:
    which = listed(c.name or f"column {c.position + 1}" for c in columns)
    return (Problem("ambiguous-column", "error", f'{which} {why}. Keep one, or give it the header "prediction".'),)


def _is_rival(other: Candidate, chosen: Candidate, target: Target) -> bool:
    """Whether a column may hold the predictions, while the one that fits the labels is gold or a run's number."""
    step = max(1, len(other.cells) // _SAMPLE)
    pairs = {(a.strip(), b) for a, b in zip(other.cells[::step], chosen.cells[::step], strict=True) if a.strip()}
    values, labels = {a for a, _ in pairs}, {b for _, b in pairs}
    if len(values) < 2 or _is_of_the_split(other, values, target):
        return False
    if len(labels) == 1 and not chosen.name and all(as_number(value) is not None for value in values):
        return True
    is_a_copy = len(pairs) == len(values) and len(labels) > 1
    return not is_a_copy and _stand_for_classes({value.casefold() for value in values}, target)


def _is_of_the_split(column: Candidate, values: set[str], target: Target) -> bool:
    if column.name:
        return target.items.table.find(column.name) is not None
    return len(target.label_columns) > 1 or any(values <= set(cells) for cells in target.items.slices.values())


def _stand_for_classes(values: set[str], target: Target) -> bool:
    """Whether some values are class numbers, yes and no, or a few phrases that each name a label."""
    names = target.labels.names
    numbers = [int(found[1]) for value in values if (found := _CLASS_NUMBER.fullmatch(value))]
    if len(numbers) == len(values):
        return min(numbers) <= 1 and max(numbers) <= len(names) and len(numbers) <= len(names)
    if len(values) > 2 * len(names):
        return False
    naming = sum(any(target.labels.match(word) is not None for word in _words(value)) for value in values)
    return naming > len(values) / 2 or (len(names) == 2 and values in _YES_AND_NO)


def _is_for_something_else(column: Candidate, target: Target, *, alone: bool) -> bool:
    words = _words(column.name)
    mentioned = [label for label in target.label_columns if f" {' '.join(_words(label))} " in f" {' '.join(words)} "]
    for_another_track = mentioned and max(mentioned, key=len) != target.track.label
    is_aside = not alone and names_an_aside(column.name)
    return bool(column.key in target.foreign or _GOLD & set(words) or for_another_track or is_aside)


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:100]).casefold())
