"""A run's grid taken apart: its rows of items, and its columns of ids, echoed texts and predictions."""

from collections.abc import Iterator
from dataclasses import dataclass

from harness.formats.grid import Grid
from harness.formats.headers import HEAD_ROWS, name_key
from harness.problems import Problem, quoted
from harness.submission.headings import column_names, first_item_row, is_header, likely_names
from harness.submission.key_column import Key, Sampled, counts_rows, key_column, row_numbers
from harness.submission.label_column import Candidate, label_column, names_a_prediction, names_an_aside
from harness.submission.target import Target
from harness.task.keys import KeyIndex
from harness.task.labels import as_number

_SAMPLE = 100


@dataclass(frozen=True)
class Roles:
    """A grid's rows of items, and the positions of its columns."""

    body: Grid
    label: int | None
    key: Key | None = None
    text: int | None = None
    unexplained: tuple[int, ...] = ()
    problems: tuple[Problem, ...] = ()
    headed: bool = False  # a header names the columns, so no other way to cut the rows is right


def find_roles(grid: Grid, target: Target) -> Roles:
    """Take a grid apart for a track."""
    grid = grid.without([n for n in grid.rows_starting(target.comment) if not _is_item(grid.row(n), target)])
    blank = set(grid.blank_rows())
    columns = _sampled(grid, blank, target)
    key = key_column(grid, columns, target)
    columns = [c for c in columns if not key or c.position != key.position]
    has_counter = grid.width > 1 and counts_rows(grid.columns[0], target.size)
    others = [c for c in columns if c.position or not has_counter]
    text = _text_column([c for c in others if c.fit < 0.5], target)

    start = _start(grid, blank, key, text, [c.position for c in others if c.fit and c.position != text], target)
    names, body = column_names(grid, start, key.position if key else None, target), grid.between(start)
    if has_counter and others and body.columns[0][:2].strings in (["0", "1"], ["1", "2"]):
        columns = others
    columns = [c for c in columns if c.position != text]
    candidates = [
        Candidate(
            c.position, names[c.position], body.columns[c.position], c.fit, len(set(c.cells) - {names[c.position]})
        )
        for c in columns
        if body.columns[c.position].sizes.any() or names_a_prediction(names[c.position])
    ]
    label, problems = label_column(candidates, target)

    # A column that could be ids or texts, and matches no item, must not let the rows pass by position.
    filled = {c.position for c in candidates} - {label}
    rest = [c for c in columns if c.position in filled and (c.fit < 0.5 or c.is_distinct)]
    rest = [c for c in rest if not _is_explained(c, names[c.position], len(candidates), target)]
    if text is None and target.items.text_column:
        echoes = [c for c in rest if name_key(names[c.position]) in target.names("text")]
        echoes += [c for c in rest if key is None and c.is_distinct and _is_wordy(c, words=1)]
        text = echoes[0].position if echoes else None
    rest = [c for c in rest if c.position != text]
    key = key or _unmatched_key(body, rest, names, text is not None, target)
    problems += tuple(_doubts_about(key, body, names, has_counter and start > 0)) if key else ()
    unexplained = tuple(
        c.position for c in rest if key is None or (c.position != key.position and not names[c.position])
    )
    headed = len(names) > 1 and all(names[1:]) and is_header(names, target) and not body.surplus
    return Roles(body.reshaped(body.width, text), label, key, text, unexplained, problems, headed)


def _is_item(cells: list[str], target: Target) -> bool:
    """Whether a line that starts like a comment is an item's row."""
    if target.labels.match(cells[0]) is not None:
        return True
    if len(cells) > 1 and cells[0] in target.items.text_index.exact:
        return True
    if target.has_ids:
        return len(cells) > 1 and target.items.index.find(cells[0]) >= 0
    return cells[0].strip() != target.comment and any(target.labels.match(cell) is not None for cell in cells)


def _sampled(grid: Grid, blank: set[int], target: Target) -> list[Sampled]:
    rows = [n for n in range(grid.named, len(grid), max(1, len(grid) // _SAMPLE)) if n not in blank]
    rows = [n for n in rows if n not in grid.surplus] or rows
    columns = []
    for position, (hint, column) in enumerate(zip(likely_names(grid, target), grid.columns, strict=True)):
        cells = [column[n] for n in rows]
        is_label = [target.labels.match(cell) is not None for cell in cells if cell.strip()]
        if column.sizes.any():
            columns.append(Sampled(position, hint, cells, sum(is_label) / max(1, len(is_label))))
    return columns


def _text_column(columns: list[Sampled], target: Target) -> int | None:
    columns = [c for c in columns if not all(as_number(cell) is not None for cell in c.cells[1:])]
    if not target.items.text_column or not columns:
        return None
    index = target.items.text_index
    for known in (index.exact, index):  # the exact texts first, which are quicker to look up
        found = {c.position: sum(cell in known for cell in c.cells if cell) for c in columns}
        if found[best := max(found, key=found.__getitem__)] > len(columns[0].cells) * 0.3:
            return best
    return None


def _start(grid: Grid, blank: set[int], key: Key | None, text: int | None, labels: list[int], target: Target) -> int:
    keyed = [False] * HEAD_ROWS
    if key:
        head = grid.columns[key.position][:HEAD_ROWS]
        rows = key.index.exactly(head)
        # Other spellings are slow to look up, so a header alone does not call for them.
        keyed = ((key.index.locate(head)[0] if (rows < 0).sum() > len(rows) / 2 else rows) >= 0).tolist()

    def has_item(n: int) -> bool:
        has_label = any(target.labels.match(grid.columns[column][n]) is not None for column in labels)
        return has_label or keyed[n] or (text is not None and grid.columns[text][n] in target.items.text_index)

    position = key.position if key else None
    return first_item_row(
        grid, target, blank, key=position, has_key=keyed.__getitem__, has_item=has_item, has_texts=text is not None
    )


def _is_explained(column: Sampled, name: str, candidates: int, target: Target) -> bool:
    """Whether a further column is plainly a confidence, a slice or another track's."""
    fractions = sum(
        (n := as_number(cell.strip())) is not None and -1 <= n <= 1 and "." in cell for cell in column.cells
    )
    is_another_tracks = not name and 1 < len(target.label_order) == candidates
    is_named = name_key(name) not in target.names("text") and name_key(name) in target.foreign
    is_aside = names_an_aside(name) and not name_key(name).endswith("id")
    return fractions > len(column.cells) / 2 or is_another_tracks or is_named or is_aside


def _is_wordy(column: Sampled, words: int) -> bool:
    return sum(len(cell.split()) > words or not cell.isascii() for cell in column.cells) > len(column.cells) / 2


def _unmatched_key(body: Grid, rest: list[Sampled], names: list[str], has_text: bool, target: Target) -> Key | None:
    """A column that was meant for ids though it holds none of the split's, or one of row numbers."""
    if target.has_ids:
        likely = [c for c in rest if not _is_wordy(c, words=2) and (c.is_distinct or not has_text)]
        return Key(max(likely, key=lambda c: c.is_distinct).position, target.items.index) if likely else None
    for column in rest:
        cells = body.columns[column.position]
        if index := row_numbers(cells, target.size):
            return Key(column.position, index)
        ids = [cell for cell in cells if cell.strip()]
        if name_key(names[column.position]) == "id" and not has_text and len(set(ids)) < len(ids):
            return Key(column.position, KeyIndex(list(dict.fromkeys(ids))))  # so that the repeats are reported
    return None


def _doubts_about(key: Key, body: Grid, names: list[str], has_counter: bool) -> Iterator[Problem]:
    if key.rival is not None:
        message = f"columns {key.position + 1} and {key.rival + 1} could both be the ids. Give one the header `id`."
        yield Problem("ambiguous-column", "error", message)
    ids, is_nameless_counter = key.index.keys, has_counter and key.position == 0 and not names[0]
    rows = key.index.locate(body.columns[0][: len(ids)])[0].tolist() if is_nameless_counter else []
    if any(row not in (place, -1) for place, row in enumerate(rows)):
        message = (
            f"the first column has no name, and may hold row numbers or ids such as {quoted(ids[0])}. "
            "Write the ids in a column `id`, or leave the column out."
        )
        yield Problem("ambiguous-column", "error", message)
