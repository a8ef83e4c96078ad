"""All the ways to read one file, each made at most once and only when asked for."""

from collections.abc import Iterator

from harness.formats.delimited import delimited_grids
from harness.formats.grid import Grid
from harness.formats.sources import Source, Unreadable
from harness.formats.spreadsheets import is_workbook, sheet_grids
from harness.formats.structured import json_grids


class Readings:
    """A file's plausible grids, likeliest first. Making one raises `Unreadable` if the file holds no table."""

    def __init__(self, source: Source) -> None:
        self._rest = filter(len, _grids(source))
        first = next(self._rest, None)
        if first is None:
            raise Unreadable(source.name, "the file is empty.")
        self._made = [first]

    def __iter__(self) -> Iterator[Grid]:
        yield from self._made[:]
        for grid in self._rest:
            self._made.append(grid)
            yield grid


def _grids(source: Source) -> Iterator[Grid]:
    if is_workbook(source):
        yield from sheet_grids(source)
    elif (data := source.utf8()) and not data.isspace():
        yield from json_grids(data, source.name, source.suffix) or delimited_grids(data, source.suffix)
