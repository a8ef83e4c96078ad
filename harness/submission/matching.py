"""A run's rows matched to the split's items, by id or by position, with every problem on the way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np

from harness.formats.cells import Rows
from harness.formats.grid import Grid
from harness.problems import Problem, counted, listed, quoted, suggestion
from harness.scoring.metrics import Codes
from harness.submission.roles import Roles
from harness.submission.target import Target
from harness.task.keys import KeyIndex
from harness.task.labels import BLANK, UNKNOWN, as_number
from harness.task.texts import differing

Severity = Literal["error", "note"]


@dataclass(frozen=True, eq=False)
class Predictions:
    """One reading of a file for one track, and how well it fits."""

    codes: Codes | None
    problems: tuple[Problem, ...]
    keyed: float = 0.0  # the share of rows whose id or text is an item's
    labelled: float = 0.0  # the share of rows with a label of the track
    coverage: float = 0.0  # the smaller over the larger of the counts of rows and of items
    column: int | None = None

    @property
    def fit(self) -> float:
        return (self.keyed + self.labelled) * (1 + self.coverage) / 2


def match(roles: Roles, target: Target, allow: frozenset[str]) -> Predictions:
    """Align rows to items. `allow` turns missing, unknown or extra predictions from errors into notes."""
    body = _rows_of_items(roles, target.size)
    problems = list(roles.problems)
    if roles.key is not None:
        rows, found = _by_id(body, roles.key.position, roles.key.index, allow)
        keyed = float((rows >= 0).mean()) if len(rows) else 0.0
    else:
        rows, found = _by_position(body, roles, target, allow)
        keyed = 0.0
    problems += found
    if roles.text is not None:
        share, found = _echoes(body, roles.text, rows, target)
        keyed = share if roles.key is None else keyed * (1 + share) / 2
        problems += found
    if body.surplus:
        first = min(body.surplus)
        message = f"{counted(len(body.surplus), 'row')} with more than {body.width} cells: {listed(body.row(first))}."
        problems.append(Problem("malformed-row", "error", message, body.lines[first], len(body.surplus)))

    codes, labelled = np.full(target.size, BLANK, np.int32), 0.0
    if roles.label is not None:
        given, meanings = target.labels.encode(body.columns[roles.label])
        labelled = float((given >= 0).mean()) if len(given) else 0.0
        counts = np.where(rows >= 0, given, 0) if "extra" in allow else given  # a dropped row's label is no matter
        problems += _label_problems(body, roles.label, counts, meanings, target, allow)
        ends_blank = len(roles.body) > len(body) > 0
        if roles.key is None and roles.text is None and ends_blank and given[0] == UNKNOWN and "unknown" in allow:
            message = f"the first line, {quoted(body.columns[roles.label][0])}, may be a header, and the last is blank."
            problems.append(Problem("row-count", "error", f"{message} Keep one line for each item.", body.lines[0]))
        codes[rows[rows >= 0]] = np.maximum(given[rows >= 0], BLANK)
    if codes.max() < 0 and not any(problem.severity == "error" for problem in problems):
        problems.append(Problem("not-a-run", "error", "no item has a prediction."))
    valid = not any(problem.severity == "error" for problem in problems)
    coverage = min(len(body), target.size) / max(len(body), target.size)
    return Predictions(codes if valid else None, tuple(problems), keyed, labelled, coverage, roles.label)


def _severity(pardon: str, allow: frozenset[str]) -> Severity:
    return "note" if pardon in allow else "error"


def _examples(body: Grid, column: int, rows: Sequence[int] | Rows) -> str:
    shown = ", ".join(f"{quoted(body.columns[column][n])} (line {body.lines[n]})" for n in rows[:3])
    return shown + (", …" if len(rows) > 3 else "")


def _rows_of_items(roles: Roles, size: int) -> Grid:
    """Without the blank rows that are nothing. Where position is all there is, a blank row is an item's."""
    body, blank = roles.body, roles.body.blank_rows()
    if roles.key is not None or (roles.text is not None and len(body) - len(blank) >= size):
        return body.without(blank)
    return body.trimmed(blank, size)


def _by_id(body: Grid, key: int, index: KeyIndex, allow: frozenset[str]) -> tuple[Rows, list[Problem]]:
    rows, respelt = index.locate(body.columns[key])
    problems = []
    if len(respelt):
        first = respelt[0]
        message = f"{counted(len(respelt), 'id')} spelt differently, such as {quoted(body.columns[key][first])} for "
        message += f"{quoted(index.keys[rows[first]])}."
        problems.append(Problem("id-spelling", "note", message, body.lines[first], len(respelt)))
    times = np.bincount(rows + 1, minlength=len(index.keys) + 1)[1:]
    if len(missing := np.flatnonzero(times == 0)):
        ids = listed((index.keys[n] for n in missing[:3]), 3) + (", …" if len(missing) > 3 else "")
        message = f"{counted(len(missing), 'id')} missing: {ids}. Each item needs a row."
        problems.append(Problem("missing-id", _severity("missing", allow), message, None, len(missing)))
    if len(extra := np.flatnonzero(rows < 0)):
        message = f"{counted(len(extra), 'extra id')}, not in the split: {_examples(body, key, extra)}."
        problems.append(Problem("extra-id", _severity("extra", allow), message, body.lines[extra[0]], len(extra)))
    if len(repeated := np.flatnonzero(times > 1)):
        places = [
            (index.keys[item], [body.lines[n] for n in np.flatnonzero(rows == item)[:2]]) for item in repeated[:3]
        ]
        shown = ", ".join(f"{quoted(name)} (lines {first} and {second})" for name, (first, second) in places)
        message = f"{counted(len(repeated), 'id')} repeated: {shown}. Keep one row for each."
        problems.append(Problem("duplicate-id", "error", message, places[0][1][1], len(repeated)))
    return rows, problems


def _by_position(body: Grid, roles: Roles, target: Target, allow: frozenset[str]) -> tuple[Rows, list[Problem]]:
    rows = np.arange(len(body))
    rows[target.size :] = -1
    problems = []
    if len(body) != target.size:
        surplus = len(body) > target.size
        message = f"the file has {counted(len(body), 'row')} for {counted(target.size, 'item')}"
        line, count = body.lines[target.size] if surplus else None, abs(len(body) - target.size)
        if surplus and "extra" in allow:
            problems.append(Problem("extra-rows", "note", f"{message}; the last were dropped.", line, count))
        elif not surplus and "short" in allow:
            problems.append(Problem("row-count", "note", f"{message}; the last items count as missing.", line, count))
        else:
            hint = " Is the first line a header?" if len(body) == target.size + 1 else ""
            message += f". Rows are matched by position, so there must be one for each item.{hint}"
            problems.append(Problem("row-count", "error", message, line, count))
    elif roles.text is None and (target.items.id_column is not None or roles.unexplained):
        why = "no column has the split's ids" if target.items.id_column else "the split has no ids to join by"
        problems.append(Problem("by-position", "note", f"{why}; rows were matched by position."))
    return rows, problems


def _echoes(body: Grid, column: int, rows: Rows, target: Target) -> tuple[float, list[Problem]]:
    """The share of echoed texts that are some item's, and whether they are the right items'."""
    index, matched = target.items.text_index, np.flatnonzero(rows >= 0)
    echoes = body.columns[column][matched]
    few = min(max(3, len(echoes) // 20), (len(echoes) - 1) // 2)
    apart = matched[list(islice(differing(echoes, index.texts, rows[matched]), max(few, 0) + 1))]
    if not len(apart):
        return 1.0, []
    strayed = next((n for n in apart if body.columns[column][n] in index), None)
    if strayed is None and len(apart) <= few:
        message = f"{counted(len(apart), 'echoed text')} edited: {_examples(body, column, apart)}."
        return 1 - len(apart) / len(echoes), [Problem("edited-text", "note", message, body.lines[apart[0]], len(apart))]
    first = apart[0] if strayed is None else strayed
    message = (
        f"the texts part from the split's here: {quoted(body.columns[column][first], 40)} stands where "
        f"{quoted(index.texts[rows[first]], 40)} belongs. Keep the split's texts, in their order."
    )
    sample = echoes[:: max(1, len(echoes) // 100)]
    unequal = len(echoes.unequal(index.texts, rows[matched]))
    share = 0.9 * sum(echo in index for echo in sample) / len(sample)
    return share, [Problem("text-mismatch", "error", message, body.lines[first], unequal)]


def _label_problems(
    body: Grid, column: int, codes: Codes, meanings: dict[str, int], target: Target, allow: frozenset[str]
) -> Iterator[Problem]:
    cells, names = body.columns[column], target.labels.names
    if respelt := {value for value, code in meanings.items() if code >= 0 and value.strip() != names[code]}:
        values, positions = cells.distinct()
        is_respelt = np.array([value in respelt for value in values])[positions]
        first, count = int(is_respelt.argmax()), int(is_respelt.sum())
        message = f"{counted(count, 'label')} spelt differently, such as {quoted(cells[first])} for "
        yield Problem(
            "label-spelling", "note", f"{message}{quoted(names[meanings[cells[first]]])}.", body.lines[first], count
        )
    if len(blank := np.flatnonzero(codes == BLANK)):
        lines = ", ".join(str(body.lines[n]) for n in blank[:5])
        message = f"missing prediction: {counted(len(blank), 'row')} without a label (line {lines})."
        yield Problem("missing-label", _severity("missing", allow), message, body.lines[blank[0]], len(blank))
    if len(unknown := np.flatnonzero(codes == UNKNOWN)):
        look = _look([value.strip() for value, code in meanings.items() if code == UNKNOWN], names)
        is_whole_file = bool(look) and len(unknown) > len(codes) / 2  # no policy makes such a file score 0
        value = cells[unknown[0]]
        hint = f" These look like {look}." * is_whole_file
        hint += (
            "" if is_whole_file else suggestion(value, (*names, *target.labels.titles))
        ) or f" The labels are {listed(names)}."
        message = f"unknown label {quoted(value)}.{hint}"
        if len(unknown) > 1:
            message += f" {counted(len(unknown), 'row')} in all: {_examples(body, column, unknown)}."
        severity = "error" if is_whole_file or len(unknown) == len(codes) else _severity("unknown", allow)
        yield Problem("unknown-label", severity, message, body.lines[unknown[0]], len(unknown))


def _look(values: list[str], labels: Sequence[str]) -> str:
    """What unknown labels are, if they are numbers of a kind that people write by mistake."""
    numbers = [as_number(value) for value in values[:200]]
    known = [number for number in numbers if number is not None]
    if len(known) < len(numbers) * 0.75:
        return ""
    if all(number == number.to_integral_value() for number in known):
        return "class numbers" if all(as_number(label) is None for label in labels) else ""
    return "probabilities" if all(0 <= number <= 1 for number in known) else "scores"
