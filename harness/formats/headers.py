"""Choosing among a file's readings by the columns that are expected of it, and finding its header."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from harness.formats.grid import Grid
from harness.formats.readings import Readings
from harness.formats.sources import Source, Unreadable
from harness.problems import listed

HEAD_ROWS = 20  # how far down a header may be

_SAMPLE = 500


class NoHeader(Unreadable):
    """A table in which none of the wanted column names was found."""


@dataclass(frozen=True)
class Expected:
    """What is known of a table before it is read."""

    columns: Sequence[str] | None  # of a file without a header
    wanted: Collection[str]  # names that its header may have
    text: str | None
    labels: Collection[str]
    comment: str | None


@dataclass(frozen=True)
class _Choice:
    body: Grid
    names: list[str]
    named: int  # how many of the wanted names it has
    shape: float  # the share of rows with the right number of cells
    spread: float  # distinct labels per row: a column cut at the wrong place has many

    @property
    def rank(self) -> tuple[int, float]:
        return self.named, self.shape - self.spread / 2


def name_key(name: str) -> str:
    """A column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name[:200].casefold())


def position(names: Sequence[str], name: str | None) -> int | None:
    """Where a column is, however its name is spelt."""
    if name in names:
        return names.index(name)
    return next((n for n, known in enumerate(names) if name and name_key(known) == name_key(name)), None)


def find_columns(source: Source, expected: Expected) -> tuple[Grid, list[str]]:
    """The rows below any header, in the reading that fits best, and the names of their columns."""
    readings = Readings(source)
    best: _Choice | None = None
    for grid in readings:
        for choice in _declared(grid, expected) if expected.columns and not grid.named else _headed(grid, expected):
            if best is None or choice.rank > best.rank:
                best = choice
        if best and best.shape == 1 and grid.sheet is None:
            is_named = best.named >= min(2, len(expected.wanted), len(best.names)) and len(best.names) > 1
            if best.spread < 0.2 if expected.columns else is_named:
                break
    if best is None:
        first = next(iter(readings)).row(0)
        wanted = listed(sorted(expected.columns or expected.wanted))
        raise NoHeader(source.name, f"no header names any of the columns {wanted}: the first row is {listed(first)}.")
    return best.body, best.names


def likeliest_grid(source: Source, comment: str | None = None) -> Grid:
    """The rows of a file about which nothing is known, without comments, title rows and empty columns."""
    grid = next(grid for grid in Readings(source) if _has_columns(grid))
    grid = grid.without(grid.rows_starting(comment)).without_blanks()
    if not grid:
        raise Unreadable(source.name, "the file has no rows.")
    grid = replace(grid, columns=[column for column in grid.columns if column.sizes.any()] or grid.columns)
    return grid.between(_first_full_row(grid))


def _has_columns(grid: Grid) -> bool:
    """Whether a reading's columns are real, and not the commas or spaces of running text."""
    if grid.width == 1 or not grid.separator or grid.sheet:
        return True
    grid = grid.between(0, _SAMPLE)
    rows = len(grid) - len(grid.blank_rows())
    separated = sum(map(any, zip(*grid.columns[1:], strict=True)))
    is_even = grid.separator == "\t" or separated - len(grid.surplus) >= rows * 0.9 - 2
    recur = len(set(map(tuple, grid.rows()))) < rows  # as labels do, and rows with ids cannot
    are_words = grid.separator == " " and (grid.width > 4 or len(grid.surplus) > 2 or recur)
    are_words |= (
        recur and grid.separator == "," and any(cell.count("(") > cell.count(")") for cell in grid.columns[0])
    )  # Cause-Effect(e1,e2)
    return is_even and not are_words and separated > rows / 2 and not grid.unlikely


def _first_full_row(grid: Grid) -> int:
    head = range(0 if grid.named else min(len(grid), HEAD_ROWS))
    return next((n for n in head if sum(map(bool, grid.row(n))) >= min(2, grid.width)), 0)


def _headed(grid: Grid, expected: Expected) -> Iterator[_Choice]:
    keys = set(map(name_key, expected.columns or expected.wanted))
    if keys:
        hits = [len(keys & set(map(name_key, grid.row(n)))) for n in range(min(len(grid), HEAD_ROWS))]
        at, named = hits.index(max(hits)), max(hits)
    else:
        at, named = _first_full_row(grid), int(_has_columns(grid))
    if not named or grid.unlikely:
        return
    names = [cell.strip() for cell in grid.row(at)]
    names[0] = names[0].removeprefix(expected.comment or "").strip()
    body, bare = grid.between(at + 1), list(names)
    while not bare[-1] and len(bare) > 1:
        bare.pop()
    if not any(any(map(str.strip, column)) for column in body.columns[len(bare) :]):
        yield _choice(body, bare, named, expected)
    elif (
        grid.separator in "\t "
        and body.columns[0][:2].strings == ["1", "2"]
        and len(bare) + 1 == grid.width
        and not grid.sheet
    ):
        yield _choice(body, ["", *bare], named, expected)  # R writes no name for its row names
    else:
        # Rows longer than the header have columns without a name, or separators in their text: the labels tell.
        nameless, folded = (_choice(body, own, named, expected) for own in (names, bare))
        may_fold = position(bare, expected.text) is not None and not grid.sheet and not grid.named
        yield folded if may_fold and (folded.spread < nameless.spread or not nameless.spread) else nameless


def _declared(grid: Grid, expected: Expected) -> Iterator[_Choice]:
    """A file said to have no header may have one all the same, even in another order."""
    names = list(expected.columns or ())
    if grid.unlikely or (len(names) == 1 and grid.width > 1):
        return
    for n in range(min(len(grid), HEAD_ROWS if len(names) > 1 else 1)):
        header = [position(names, cell) for cell in grid.row(n)[: len(names)]]
        if set(header) == set(range(len(names))) and (
            len(names) > 1 or grid.columns[0].strings.count(grid.row(0)[0]) == 1
        ):
            yield _choice(grid.between(n + 1), [names[at or 0] for at in header], 1, expected)
            return
    yield _choice(grid, names, 0, expected)


def _choice(body: Grid, names: list[str], named: int, expected: Expected) -> _Choice:
    sample = body.between(0, _SAMPLE)
    sample = sample.without({*sample.blank_rows(), *sample.rows_starting(expected.comment)})
    shaped = sample.reshaped(len(names), position(names, expected.text))
    labels = [shaped.columns[at] for name in expected.labels if (at := position(names, name)) is not None]
    spread = max((len(set(column)) / len(column) if any(column) else 1.0 for column in labels), default=0.0)
    return _Choice(body, names, named, _shape(body, len(names), expected.comment), spread)


def _shape(grid: Grid, width: int, comment: str | None) -> float:
    grid = grid.without({*grid.blank_rows(), *grid.rows_starting(comment)})
    if not grid or (grid.width == width and not grid.surplus and grid.columns[-1].sizes.all()):
        return 1.0
    lengths = Counter(max(n for n, cell in enumerate(cells, 1) if cell.strip()) for cells in grid.rows())
    longer = 0.5 if grid.separator == " " else 0.75
    shorter = 0.9 if grid.width >= width else 0.1  # an empty last cell, or else the wrong separator
    worth = {n: 1 if n == width else longer if n > width else shorter * n / width for n in lengths}
    return sum(worth[length] * count for length, count in lengths.items()) / len(grid)
