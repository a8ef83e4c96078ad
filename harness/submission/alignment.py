"""A file as predictions for a track: of all the ways to read it, the one that fits the split."""

from collections.abc import Iterator
from dataclasses import replace

from harness.formats.archives import Refused
from harness.formats.grid import Grid
from harness.formats.readings import Readings
from harness.formats.sources import Source, Unreadable
from harness.problems import Problem, listed, quoted
from harness.submission.headings import is_header
from harness.submission.matching import Predictions, match
from harness.submission.roles import find_roles
from harness.submission.target import Target, make_target
from harness.task.spec import Track
from harness.task.task import Task


class Aligner:
    """Aligns files to the tracks of one task."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self._targets: dict[str, Target] = {}

    def target(self, track: Track) -> Target:
        if track.name not in self._targets:
            self._targets[track.name] = make_target(self.task, track)
        return self._targets[track.name]

    def align(self, readings: Readings, track: Track, pardons: frozenset[str] = frozenset()) -> Predictions:
        """A file's predictions for a track, under the task's policies and the index's pardons."""
        rules = self.task.submission
        allow = pardons | {kind for kind in ("missing", "unknown") if getattr(rules, kind) == "wrong"}
        if "missing" in pardons:  # too few rows by position may be a shift, so only the organiser can let them pass
            allow |= {"short"}
        return _best(readings, self.target(track), allow)

    def explained(self, readings: Readings, track: Track, found: Predictions) -> Predictions:
        """The same, but saying so if the file fails because it was made for another split."""
        if found.codes is not None or found.keyed > 0.8:
            return found
        others = {other.split: other for other in self.task.tracks.values() if other.split != track.split}
        for split, other in others.items():
            if (keyed := self.align(readings, other).keyed) > 0.8:
                message = f"the run was made for the split {quoted(split)}, not {quoted(track.split)}: "
                message += "its ids or texts belong there."
                return replace(found, problems=(Problem("wrong-split", "error", message),), keyed=keyed)
        return found


def read(source: Source | Unreadable) -> Readings | Problem:
    """A file's readings, or why it has none."""
    try:
        if isinstance(source, Unreadable):
            raise source
        return Readings(source)
    except Unreadable as fault:
        kind = "archive-refused" if isinstance(fault, Refused) else "unreadable"
        return Problem(kind, "error", fault.reason, fault.line)


def _best(readings: Readings, target: Target, allow: frozenset[str]) -> Predictions:
    best: tuple[float, Grid, Predictions] | None = None
    for grid in _shapes(readings, target):
        roles = find_roles(grid, target)
        found = match(roles, target, allow)
        # Stray columns may be the words of a label or text, which another reading keeps whole.
        loose = bool(roles.unexplained and not roles.problems and found.keyed < 0.9) or bool(roles.body.surplus)
        fit = found.fit - 0.01 * loose
        if best and grid.sheet and _rivals(found, best[2]):
            message = f"{listed([best[1].sheet or '', grid.sheet])} both hold predictions, and differ. Keep one."
            return replace(found, codes=None, problems=(Problem("ambiguous-column", "error", message),))
        if best is None or fit > best[0]:
            best = (fit, grid, found)
        is_valid = found.codes is not None and grid.separator != " "
        is_convincing = found.labelled > 0.9 and not loose and (grid.separator == "\t" or found.keyed > 0.9 or is_valid)
        if found.coverage == 1 and grid.sheet is None and (is_convincing or (roles.headed and grid.separator != " ")):
            break
    assert best is not None
    return best[2]


def _rivals(one: Predictions, other: Predictions) -> bool:
    return one.codes is not None and other.codes is not None and bool((one.codes != other.codes).any())


def _shapes(readings: Readings, target: Target) -> Iterator[Grid]:
    """Each reading, then the ragged ones as rows whose text or label holds the separator."""
    yield from readings
    texts = target.items.text_column is not None
    shapes = [(2, 0), (3, 1)] * texts + [(2, 1)] * any(not name.isalnum() for name in target.labels.names)
    for grid in readings:
        is_whole = not grid.surplus and is_header(grid.row(0), target) and all(grid.row(0)[1:])
        if grid.separator and grid.sheet is None and not is_whole:
            yield from (grid.reshaped(*shape) for shape in shapes if grid.surplus or grid.width > shape[0])
