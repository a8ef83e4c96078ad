"""Where a run's rows start, and what the header above them calls each column."""

import re
from collections.abc import Callable

from harness.formats.grid import Grid
from harness.formats.headers import HEAD_ROWS, name_key
from harness.problems import suggestion
from harness.submission.label_column import names_a_prediction
from harness.submission.target import Target
from harness.task.inference import ID_NAMES, LABEL_NAMES


def is_header(cells: list[str], target: Target) -> bool:
    """Whether a row has names that columns are known by, or the numbers that pandas gives unnamed ones."""
    known = {*ID_NAMES, *LABEL_NAMES, *target.names("id"), *target.names("text"), *target.asked, *target.foreign}
    known.add(name_key(target.track.label))
    numbers = [cell for cell in cells if cell]
    if len(cells) > 1 and numbers and numbers == list(map(str, range(len(numbers)))):
        return True
    return any(name_key(cell) in known or (len(cell) < 30 and names_a_prediction(cell)) for cell in cells)


def likely_names(grid: Grid, target: Target) -> list[str]:
    """The names in the first row that could be a header: a hint, before the rows of items are known."""
    rows = (grid.row(n)[: grid.width] for n in range(min(len(grid), 5)))
    return list(map(name_key, next((cells for cells in rows if is_header(cells, target)), [""] * grid.width)))


def first_item_row(
    grid: Grid,
    target: Target,
    blank: set[int],
    *,
    key: int | None,
    has_key: Callable[[int], bool],
    has_item: Callable[[int], bool],
    has_texts: bool,
) -> int:
    """The row below any title and header. By position, dropping a row shifts all others, so the count must agree."""
    if grid.named:
        return 1
    head, end = range(min(len(grid), HEAD_ROWS)), len(grid.trimmed(blank, 0))

    def rows_from(n: int) -> int:
        return end - n - (sum(n <= row < end for row in blank) if grid.width > 1 else 0)

    first = next(filter(has_item, head), None)
    if first is not None and is_header(grid.row(first), target):
        unknown_id = key is not None and not has_key(first)
        if unknown_id or rows_from(first) == target.size + 1:
            return first + 1
    if first is not None and key is not None:
        ids = grid.columns[key]
        while first and _same_but_for_digits(ids[first - 1], ids[first]) and not is_header(grid.row(first - 1), target):
            first -= 1  # no title, but a row with an unknown id and an unknown label
        return first
    if first is not None and has_texts and rows_from(first) >= target.size:
        return first
    above = head[: first if first is not None else 3]
    if headers := [n for n in above if is_header(grid.row(n), target)]:
        return headers[-1] + 1
    surplus = [n + 1 for n in above if n not in blank and rows_from(n + 1) == target.size]
    if surplus and not (grid.width == 1 and suggestion(grid.columns[0][surplus[0] - 1], target.labels.names)):
        return surplus[0]
    return 0


def column_names(grid: Grid, start: int, key: int | None, target: Target) -> list[str]:
    """The names above the first row of items; empty where there are none."""
    rows = ([cell.strip() for cell in grid.row(n)[: grid.width]] for n in reversed(range(start)))
    names = next((cells for cells in rows if sum(map(bool, cells)) >= min(2, grid.width - 1, 1 + (start > 1))), None)
    if names is None:
        return [""] * grid.width
    if key and not names[-1] and name_key(names[key - 1]) in target.names("id"):  # R writes no name for its row names
        return ["", *names[:-1]]
    return names


def _same_but_for_digits(one: str, other: str) -> bool:
    return re.sub(r"\d+", "0", one) == re.sub(r"\d+", "0", other)
