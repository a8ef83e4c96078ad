"""One reading of a file as rows and columns, before any row is taken for a header."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from operator import itemgetter

import numpy as np

from harness.formats.cells import Cells

MAX_COLUMNS = 2_000


@dataclass(frozen=True)
class Grid:
    """Cells by column. Short rows are padded with empty cells; a long row's further cells are in `surplus`."""

    columns: list[Cells]
    lines: Sequence[int]
    separator: str = ""
    surplus: dict[int, list[str]] = field(default_factory=dict)
    named: bool = False  # the first row holds JSON keys, so it is a header for certain
    sheet: str | None = None
    unlikely: bool = False  # another reading of its quotes is likelier, so only known items can speak for this one

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def width(self) -> int:
        return len(self.columns)

    def row(self, number: int) -> list[str]:
        """All cells of a row."""
        return [column[number] for column in self.columns] + self.surplus.get(number, [])

    def rows(self) -> list[list[str]]:
        """All cells of every row."""
        rows = list(map(list, zip(*self.columns, strict=True)))
        for number, cells in self.surplus.items():
            rows[number] += cells
        return rows

    def blank_rows(self) -> list[int]:
        """The rows that hold only white space."""
        return [n for n in self.columns[-1].blank() if not "".join(self.row(n)).strip()]

    def rows_starting(self, prefix: str | None) -> list[int]:
        """The rows whose first cell starts with a prefix."""
        return self.columns[0].starting(prefix) if prefix else []

    def between(self, start: int, stop: int | None = None) -> "Grid":
        """A run of consecutive rows."""
        stop = len(self) if stop is None else stop
        if start == 0 and stop >= len(self):
            return self
        surplus = {n - start: cells for n, cells in self.surplus.items() if start <= n < stop}
        columns = [column[start:stop] for column in self.columns]
        return replace(self, columns=columns, lines=self.lines[start:stop], surplus=surplus)

    def without(self, rows: Collection[int]) -> "Grid":
        """All other rows."""
        if not rows:
            return self
        kept = np.delete(np.arange(len(self)), list(rows))
        return replace(
            self,
            columns=[column[kept] for column in self.columns],
            lines=list(map(self.lines.__getitem__, kept.tolist())),
            surplus={int(kept.searchsorted(n)): self.surplus[n] for n in self.surplus.keys() - rows},
        )

    def without_blanks(self) -> "Grid":
        """Without blank rows. In a single column, though, a blank line is an empty value unless nothing follows it."""
        blank = self.blank_rows()
        return self.without(blank) if self.width > 1 else self.trimmed(blank, 0)

    def trimmed(self, blank: Collection[int], least: int) -> "Grid":
        """Without the blank rows at the end, down to some number of rows."""
        end, blank = len(self), set(blank)
        while end > least and end - 1 in blank:
            end -= 1
        return self.between(0, end)

    def reshaped(self, width: int, text: int | None) -> "Grid":
        """The rows in `width` columns, a long row's surplus separators going back into the column `text`."""
        if width == self.width and (text is None or not self.surplus):
            return self
        rows = [_trimmed(cells, width) for cells in self.rows()]
        if text is not None:
            for cells in rows:
                if len(cells) > width:
                    span = slice(text, text + len(cells) - width + 1)
                    cells[span] = [self.separator.join(cells[span])]
        return replace(from_rows(rows, self.lines, self.separator, width), named=self.named, sheet=self.sheet)


def from_rows(rows: list[list[str]], lines: Sequence[int], separator: str = "", width: int | None = None) -> Grid:
    """Shape rows of any lengths, by default to their commonest length."""
    lengths = Counter(map(len, rows))
    width = width or min(commonest_width(lengths), MAX_COLUMNS)
    surplus = {}
    if set(lengths) != {width}:
        for number, cells in enumerate(rows):
            if len(cells) < width:
                cells.extend([""] * (width - len(cells)))
            elif extra := _trimmed(cells[width:], 0):
                surplus[number] = extra
    return Grid([Cells(list(map(itemgetter(n), rows))) for n in range(width)], lines, separator, surplus)


def commonest_width(lengths: Counter[int]) -> int:
    """The commonest length among the rows that have a separator at all."""
    return min((length for length in lengths if length > 1), key=lambda n: (-lengths[n], n), default=1)


def _trimmed(cells: list[str], least: int) -> list[str]:
    while len(cells) > least and not cells[-1].strip():
        cells.pop()
    return cells
