"""Guessing a file's columns and their roles, for users who have no task file yet."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from harness.formats.archives import read_only_file
from harness.formats.cells import Cells
from harness.formats.grid import Grid
from harness.formats.headers import likeliest_grid, name_key
from harness.problems import HarnessError, listed, quoted, suggestion
from harness.task.keys import KeyIndex
from harness.task.labels import as_number
from harness.task.spec import Split

# Each role's usual names, likeliest first, as `name_key` spells them.
ID_NAMES = (
    "id",
    "itemid",
    "docid",
    "textid",
    "essayid",
    "testtakerid",
    "uid",
    "guid",
    "idx",
    "index",
    "filename",
    "file",
)
TEXT_NAMES = ("text", "essay", "sentence", "tweet", "comment", "document", "content", "body", "review", "message")
_PLAIN_LABEL_NAMES = (
    "gold",
    "goldlabel",
    "groundtruth",
    "truelabel",
    "ytrue",
    "label",
    "labels",
    "l1",
    "nativelanguage",
)
# These often name the label, and as often something else: a stance's target, an aspect's category.
_VAGUE_LABEL_NAMES = ("truth", "stance", "sentiment", "polarity", "class", "target", "category", "y")
LABEL_NAMES = (*_PLAIN_LABEL_NAMES, *_VAGUE_LABEL_NAMES)
_PEOPLE = ("author", "writer", "learner", "student", "participant", "speaker", "user")
GROUP_NAMES = ("group", *(person + suffix for person in _PEOPLE for suffix in ("", "id", "name")))

_SAMPLE = 5_000


@dataclass(frozen=True)
class _Profile:
    """What a column's values look like."""

    name: str
    distinct: int
    unique: bool
    words: float
    size: int

    @property
    def is_categorical(self) -> bool:
        return self.words < 5 and self.distinct <= max(2, self.size * 0.7)


def infer_split(path: Path | str, name: str, *, label: str | None = None, sure: bool = False) -> Split:
    """A split that reads a table as its header and content suggest. With `sure`, a doubtful label is an error."""
    source = read_only_file(Path(path), str(path))
    grid, commented = likeliest_grid(source), None
    if grid.lines[0] > 1 or grid.columns[0][0].startswith("#"):  # remarks above the table, unless items start so too
        marked = grid.rows_starting("#")
        if len(marked) < len(grid) and marked == list(range(len(marked))):
            grid, commented = likeliest_grid(source, "#"), "#"
    has_header = _has_header(grid, source.name)
    if has_header:
        columns = {cells[0].strip(): cells[1:] for cells in grid.columns if cells[0].strip()}
    else:
        columns = {f"column {n}": cells for n, cells in enumerate(grid.columns, 1)}
    profiles = [_profile(column, cells) for column, cells in columns.items()]

    def take(names: tuple[str, ...], *, where: list[_Profile] | None = None) -> str | None:
        by_name = {name_key(profile.name): profile for profile in reversed(profiles if where is None else where)}
        return claim(next((by_name[key] for key in names if key in by_name), None))

    def claim(profile: _Profile | None) -> str | None:
        if profile is None:
            return None
        profiles.remove(profile)
        return profile.name

    if label is not None and take((name_key(label),)) is None:
        hint = suggestion(label, columns) or f" Its columns are {listed(columns)}."
        raise HarnessError(f"{source.name}: there is no column {quoted(label)}.{hint}")
    vague = [profile for profile in profiles if name_key(profile.name) in _VAGUE_LABEL_NAMES]
    is_alone = len({*vague, *(p for p in profiles if p.is_categorical and name_key(p.name) not in GROUP_NAMES)}) == 1
    label = label or take(LABEL_NAMES if is_alone or not sure else _PLAIN_LABEL_NAMES)
    label = label or (claim(profiles[0]) if sure and len(profiles) == 1 else None)
    key = take(ID_NAMES[:1]) or take(ID_NAMES, where=[profile for profile in profiles if profile.unique])
    group = take(GROUP_NAMES)
    wordy = [p for p in profiles if p.words >= 3 and not (p.is_categorical and label is None and len(profiles) == 1)]
    text = take(TEXT_NAMES) or claim(max(wordy, key=lambda profile: (profile.words, profile.distinct), default=None))
    keys = [p for p in profiles if (p.unique or not p.is_categorical) and p.words < 2]
    if label is None and keys == profiles and sure:  # so few items that each has its own label
        keys = keys[:-1]
    key = key or claim(max(keys, key=lambda p: (p.unique and name_key(p.name).endswith("id"), p.unique), default=None))
    if label is None:
        candidates = [p.name for p in profiles if p.is_categorical or p in vague] or (
            [profile.name for profile in profiles] if sure else []
        )
        candidates = [p.name for p in profiles if p.name in candidates and p.distinct > 1] or candidates
        if sure and len(candidates) != 1:
            raise HarnessError(
                f"{source.name}: cannot tell which of the columns {listed(candidates or columns)} holds the labels. "
                "Name it with --label."
            )
        label = candidates[-1] if candidates else None

    if has_header:
        return Split(name, str(path), id=key, text=text, label=label or "label", group=group, comment=commented)
    roles = {key: "id", text: "text", label: "label"}
    return Split(name, str(path), columns=tuple(roles.get(column, column) for column in columns), comment=commented)


def _profile(name: str, cells: Cells) -> _Profile:
    sample = cells[:_SAMPLE].strings
    words = median(max(len(cell.split()), len(cell) / 40, _ideographs(cell) / 2) for cell in sample[:300] or [""])
    return _Profile(
        name,
        len(set(sample)),
        KeyIndex(cells).repeat() is None if len(set(sample)) == len(sample) else False,
        words,
        len(sample),
    )


def _ideographs(cell: str) -> int:
    """Characters of the scripts that put no spaces between words."""
    return 0 if cell.isascii() else sum("\u0e00" <= c <= "\u0eff" or "\u3040" <= c <= "\u9fff" for c in cell[:100])


def _has_header(grid: Grid, file: str) -> bool:
    """Whether the first row is unlike the others: by known names, or by values that its columns have nowhere else."""
    first = grid.row(0)
    below = [column[1:_SAMPLE] for column in grid.columns]
    if grid.named:
        return True
    if any(cell and cell in column.strings for cell, column in zip(first, below, strict=False)) or len(grid) < 2:
        return False
    known = {*ID_NAMES, *TEXT_NAMES, *LABEL_NAMES, *GROUP_NAMES}
    if known & set(map(name_key, first)):
        return True
    if any(as_number(cell.strip()) is not None or len(cell.split()) > 4 for cell in first):
        return False
    for cell, column in zip(first, below, strict=False):
        has_digits = [any(map(str.isdigit, value)) for value in (cell, *column[:100])]
        if (not has_digits[0] and all(has_digits[1:])) or _profile("", column).words >= 6:
            return True
        if has_digits[0] and _profile("", column).unique:
            return False
    if grid.width > 1:  # a wrong guess is loud here: runs would have an id too many
        return any(min(Counter(column).values()) > 1 for column in below)
    if min(Counter(below[0]).values()) >= 3:
        raise HarnessError(
            f"{file}:{grid.lines[0]}: {quoted(first[0])} occurs only here, so it may be a header or a label. Call the "
            'column "label", or describe the file in a task.toml.'
        )
    return False
