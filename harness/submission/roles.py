"""Which rows of a run are its header, and which columns hold its ids, its echoed texts and its predictions.

Content decides where it can. Where two columns could be the predictions, only a header can: one of them may be gold.
"""

import re
from dataclasses import dataclass

from harness.formats.cells import Cells, Rows
from harness.formats.grid import Grid
from harness.formats.headers import HEAD_ROWS, name_key
from harness.problems import Problem, listed, suggestion
from harness.submission.target import Target
from harness.task.inference import GOLD_NAMES, ID_NAMES, LABEL_NAMES
from harness.task.keys import KeyIndex
from harness.task.labels import as_number

_PREDICTION = re.compile(r"(^|[^a-z])y?_?(pred(s|ict|icted|ictions?|label|class)?|hat)([^a-z]|$)|predict")
_PERHAPS_PREDICTION = re.compile(r"guess|hyp|output|system|model")
_NOT_PREDICTION = re.compile(r"prob|(^|[^a-z])(scores?|conf|confidence|logits?|fold|correct)([^a-z]|$)")
_GOLD = re.compile(r"(^|[^a-z])(gold|true|truth|actual|expected|reference)([^a-z]|$)")
_SAMPLE = 100


@dataclass(frozen=True)
class Roles:
    """A grid's rows of items, and the positions of its columns."""

    body: Grid
    label: int | None
    key: int | None = None
    index: KeyIndex | None = None  # of the items, by what the key column holds
    text: int | None = None
    unexplained: tuple[int, ...] = ()
    problems: tuple[Problem, ...] = ()


def find_roles(grid: Grid, target: Target) -> Roles:
    """Take a grid apart for a track."""
    grid = grid.without([n for n in grid.rows_starting(target.comment) if not _is_item(grid.row(n), target)])
    blank = set(grid.blank_rows())
    rows = [n for n in range(grid.named, len(grid), max(1, len(grid) // _SAMPLE)) if n not in blank]
    rows = [n for n in rows if n not in grid.surplus] or rows
    samples = [[column[n] for n in rows] for column in grid.columns]
    fits = [_label_share(sample, target) for sample in samples]
    free = [n for n, sample in enumerate(samples) if any(map(str.strip, sample)) or grid.columns[n].sizes.any()]

    counter = 0 if grid.width > 1 and _counts_rows(grid.columns[0], target.size) else None
    key, index = _key_column(samples, free, fits, counter, target) if grid.width > 1 else (None, None)
    free = [n for n in free if n != key]
    text = _text_column(samples, [n for n in free if fits[n] < 0.5 and n != counter], target)
    free = [n for n in free if n != text]

    start = _first_item_row(grid, key, index, text, [n for n in free if fits[n] and n != counter], blank, target)
    names = _header(grid, start, key, target)
    body = grid.between(start)
    if counter in free and (len(free) > 1 or fits[0] < 0.5) and _counts_rows(body.columns[0], target.size):
        free.remove(0)
    label, problems = _label_column(body, names, free, fits, target)
    rest = [n for n in free if n != label and (fits[n] < 0.5 or _is_distinct(samples[n]))]

    # A column that looks like ids or texts, and matches no item, must not let the rows pass by position.
    strange = [n for n in rest if _is_distinct(samples[n]) and not _NOT_PREDICTION.search(names[n].lower())]
    if text is None and target.items.text_column:
        wordy = (n for n in strange if key is None and _is_wordy(samples[n]))
        text = next((n for n in rest if name_key(names[n]) in target.names("text")), next(wordy, None))
    if key is None and target.has_ids:
        named = (n for n in rest if name_key(names[n]) in target.names("id"))
        key = next(named, next((n for n in strange if n != text and _is_id_like(samples[n])), None))
        index = None if key is None else target.items.index
    elif key is None:
        key, index = next(((n, i) for n in rest if (i := _row_numbers(body.columns[n], target.size))), (None, None))
    if (
        key == counter == 0
        and start
        and not names[0]
        and index
        and body.columns[0].strings != index.keys[: len(body)].strings
    ):
        message = "the first column has no name, and may hold ids or row numbers. Write the ids in a column `id`."
        problems += (Problem("ambiguous-column", "error", message, grid.lines[start - 1]),)
    unexplained = tuple(n for n in rest if n not in (key, text) and (not names[n] or key is None))
    return Roles(body.reshaped(body.width, text), label, key, index, text, unexplained, problems)


def _is_item(cells: list[str], target: Target) -> bool:
    """Whether a line that starts like a comment is a full row with a valid label."""
    if target.labels.match(cells[0]) is not None:
        return True
    if len(cells) > 1 and cells[0] in target.items.text_index.exact:
        return True
    if target.has_ids:
        return len(cells) > 1 and target.items.index.find(cells[0]) >= 0
    return cells[0].strip() != target.comment and any(target.labels.match(cell) is not None for cell in cells)


def _label_share(sample: list[str], target: Target) -> float:
    filled = [cell for cell in sample if cell.strip()]
    return sum(target.labels.match(cell) is not None for cell in filled) / len(filled) if filled else 0.0


def _is_distinct(sample: list[str]) -> bool:
    return len(set(sample)) > max(1, len(sample) * 0.6)


def _is_wordy(sample: list[str]) -> bool:
    return sum(len(cell.split()) > 1 or not cell.isascii() for cell in sample) > len(sample) / 2


def _is_id_like(sample: list[str]) -> bool:
    """Neither texts nor probabilities."""
    fractions = sum((number := as_number(cell.strip())) is not None and -1 < number < 1 for cell in sample)
    return fractions < len(sample) / 2 and sum(len(cell.split()) > 2 for cell in sample) < len(sample) / 2


def _counts_rows(cells: Cells, size: int) -> bool:
    """Whether a column counts 0, 1, 2 and so on below any header, as the index that pandas writes does."""
    head = cells[: HEAD_ROWS + 1].strings
    start = head.index("0") if "0" in head else len(head)
    if head[start : start + 2] != ["0", "1"]:
        return False
    counted = list(cells[start : start + size])
    while counted and not counted[-1]:
        counted.pop()
    return len(counted) > 1 and all(cell == str(n) for n, cell in enumerate(counted))


def _row_numbers(cells: Cells, size: int) -> KeyIndex | None:
    """An index by row number, if a column holds each row's number once, from 0 or from 1."""
    present = set(filter(None, map(str.strip, cells)))
    first = int("0" not in present)
    numbers = list(map(str, range(first, first + size)))
    return KeyIndex(numbers) if present == set(numbers) else None


def _key_column(
    samples: list[list[str]], free: list[int], fits: list[float], counter: int | None, target: Target
) -> tuple[int | None, KeyIndex | None]:
    """The column most of whose values are different ids. A row counter yields to any other that is."""
    for index in [target.items.index] if target.has_ids else target.other_keys:
        columns = [n for n in free if target.has_ids or n != counter]
        shares = {n: _share_of_rows(index.exactly(samples[n])) for n in columns if samples[n]}
        if max((share for n, share in shares.items() if n != counter), default=0) < 0.9:
            distinct = [n for n in shares if _is_distinct(samples[n])]
            shares |= {n: _share_of_rows(index.locate(samples[n])[0]) for n in distinct}
        found = [n for n, share in shares.items() if share >= 0.5]
        found = [n for n in found if fits[n] < 0.5] or found
        if found:
            return max(found, key=lambda n: (n != counter or fits[n] >= 0.5, shares[n], -n)), index
    return None, None


def _share_of_rows(rows: Rows) -> float:
    return len(set(rows.tolist()) - {-1}) / len(rows)


def _text_column(samples: list[list[str]], columns: list[int], target: Target) -> int | None:
    if not target.items.text_column or not columns:
        return None
    index = target.items.text_index
    for known in (index.exact, index):
        shares = {n: sum(cell in known for cell in samples[n] if cell) for n in columns}
        best = max(columns, key=shares.__getitem__)
        if shares[best] > len(samples[best]) * 0.3:
            return best
        columns = [n for n in columns if not all(as_number(cell) is not None for cell in samples[n][1:])]
        if not columns:
            break
    return None


def _is_header(cells: list[str], target: Target) -> bool:
    """Whether a row has names that columns are known by, or the numbers that pandas gives unnamed ones."""
    known = {*ID_NAMES, *LABEL_NAMES, *target.names("id"), *target.names("text"), *target.asked, *target.foreign}
    known.add(name_key(target.track.label))
    numbers = [cell for cell in cells if cell]
    if len(cells) > 1 and numbers and numbers == list(map(str, range(len(numbers)))):
        return True
    return any(name_key(cell) in known or (len(cell) < 30 and _PREDICTION.search(cell.lower())) for cell in cells)


def _first_item_row(
    grid: Grid,
    key: int | None,
    index: KeyIndex | None,
    text: int | None,
    labels: list[int],
    blank: set[int],
    target: Target,
) -> int:
    """The row below any title and header. By position, dropping a row shifts all others, so the count must agree."""
    if grid.named:
        return 1
    head = range(min(len(grid), HEAD_ROWS))
    keyed = None
    if index is not None and key is not None:
        keyed = index.exactly(grid.columns[key][:HEAD_ROWS])
        if (keyed < 0).mean() > 0.5:  # other spellings are slow to look up, so a header alone does not call for them
            keyed = index.locate(grid.columns[key][:HEAD_ROWS])[0]

    def has_label(n: int) -> bool:
        return any(target.labels.match(grid.columns[column][n]) is not None for column in labels)

    def has_key(n: int) -> bool:
        return keyed is not None and bool(keyed[n] >= 0)

    def has_text(n: int) -> bool:
        return text is not None and grid.columns[text][n] in target.items.text_index

    def rows_from(n: int) -> int:
        end = len(grid)
        while end - 1 in blank:
            end -= 1
        return end - n - (sum(n <= row < end for row in blank) if grid.width > 1 else 0)

    first = next((n for n in head if has_label(n) or has_key(n) or has_text(n)), None)
    if first is not None and _is_header(grid.row(first), target):
        unknown_id = index is not None and not has_key(first)
        if unknown_id or rows_from(first) == target.size + 1:
            return first + 1
    if first is not None and (index is not None or (text is not None and rows_from(first) >= target.size)):
        return first
    above = head[: first if first is not None else 3]
    if headers := [n for n in above if _is_header(grid.row(n), target)]:
        return headers[-1] + 1
    surplus = [n + 1 for n in above if n not in blank and rows_from(n + 1) == target.size]
    if surplus and not (grid.width == 1 and suggestion(grid.columns[0][surplus[0] - 1], target.labels.names)):
        return surplus[0]
    return 0


def _header(grid: Grid, start: int, key: int | None, target: Target) -> list[str]:
    """The column names, empty where there are none."""
    rows = ([cell.strip() for cell in grid.row(n)[: grid.width]] for n in reversed(range(start)))
    names = next((cells for cells in rows if sum(map(bool, cells)) >= min(2, grid.width - 1, 1 + (start > 1))), None)
    if names is None:
        return [""] * grid.width
    if key and not names[-1] and name_key(names[key - 1]) in target.names("id"):  # R writes no name for its row names
        return ["", *names[:-1]]
    return names


def _label_column(
    body: Grid, names: list[str], free: list[int], fits: list[float], target: Target
) -> tuple[int | None, tuple[Problem, ...]]:
    own = name_key(target.track.label)
    keys = [name_key(name) for name in names]
    words = [re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name[:100]).lower() for name in names]
    asked = [n for n in free if target.asked.get(keys[n]) == target.track.label or keys[n] == own]
    order = target.label_order
    if len(order) > 1 and len(free) == len(order) and target.track.label in order and not any(names):
        return free[order.index(target.track.label)], ()

    def is_other(n: int) -> bool:
        others = [name_key(label) for label in order if label != target.track.label]
        is_gold = keys[n] in GOLD_NAMES or _GOLD.search(words[n])
        for_another_track = own not in keys[n] and any(other in keys[n] for other in others)
        is_aside = len(free) > 1 and _NOT_PREDICTION.search(words[n])
        return bool(keys[n] in target.foreign or is_gold or for_another_track or is_aside)

    possible = [n for n in free if n in asked or not is_other(n)]
    fitting = [n for n in possible if fits[n] >= 0.5] or [n for n in possible if fits[n]]
    predictions = [n for n in possible if _PREDICTION.search(words[n])]
    candidates = (
        [n for n in predictions if n in asked]
        or [n for n in predictions if n in fitting]
        or predictions[:1]
        or [n for n in asked if keys[n] != own]
        or [n for n in fitting if _PERHAPS_PREDICTION.search(words[n])]
        or fitting
        or asked[:1]
        or possible[-1:]
    )
    if not candidates:
        found = f"the columns are {listed(filter(None, names))}" if any(names) else "there is none beside the ids"
        message = f"no column holds predictions of {listed([target.track.label])}: {found}."
        return None, (Problem("no-label-column", "error", message),)
    codes = [target.labels.encode(body.columns[n])[0] for n in candidates] if len(candidates) > 1 else []
    if any((other != codes[0]).any() for other in codes[1:]):
        which = listed(names[n] or f"column {n + 1}" for n in candidates)
        message = f'{which} all hold labels, and differ. Keep one, or give it the header "prediction".'
        return candidates[0], (Problem("ambiguous-column", "error", message),)
    return candidates[0], ()
