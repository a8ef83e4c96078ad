"""The index, `runs.csv`: the organiser's last word on whose run a file is, for which track, and whether it counts."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from harness.formats.headers import name_key
from harness.formats.sources import read_source
from harness.formats.tables import read_table
from harness.formats.writing import render_table
from harness.output import write_whole
from harness.problems import HarnessError, listed, quoted, suggestion
from harness.submission.runs import Inbox, Status
from harness.task.task import Task

COLUMNS = ("file", "team", "track", "status", "allow", "note")
STATUSES = ("ranked", "baseline", "late", "withdrawn")
PARDONS = ("missing", "unknown", "extra")

_FORMULA = ("=", "+", "-", "@")


@dataclass(frozen=True)
class Listing:
    """One row of the index. An empty team or track is found as it would be without one."""

    path: Path  # of the file on disk
    member: str  # inside it, if it is an archive and the row names one
    team: str
    track: str
    status: Status
    allow: frozenset[str]
    note: str
    line: int


def read_index(task: Task, path: Path) -> list[Listing]:
    """The rows of an index, checked."""
    table = read_table(read_source(path), wanted=COLUMNS)
    for name in table.columns:  # a misspelt `status` would publish a withdrawn run
        if name_key(name) not in COLUMNS and (hint := suggestion(name, [c for c in COLUMNS if not table.find(c)])):
            raise HarnessError(f"{path}: unknown column {quoted(name)}.{hint}")
    if table.find("file") is None:
        raise HarnessError(f"{path}: there is no column `file`. The columns are {listed(COLUMNS)}.")
    columns = [table.columns.get(table.find(name) or "", [""] * len(table)) for name in COLUMNS]
    listings: dict[Path, list[Listing]] = {}
    for line, *cells in zip(table.lines, *columns, strict=True):
        file, team, track, status, allow, note = (_unescaped(cell.strip()) for cell in cells)
        place = f"{path}:{line}"
        if not file:
            raise HarnessError(f"{place}: the row names no file.")
        listing = Listing(
            *split_member(path.parent, _path(file)),
            team=" ".join(team.split()),
            track=track and _one_of(track, task.tracks, "track", place),
            status=cast(Status, _one_of(status or "ranked", STATUSES, "status", place)),
            allow=frozenset(_one_of(word, PARDONS, "pardon", place) for word in re.findall(r"\w+", allow)),
            note=note,
            line=line,
        )
        for earlier in listings.setdefault(listing.path, []):
            if earlier.member == listing.member and (
                earlier.track == listing.track or "" in (earlier.track, listing.track)
            ):
                raise HarnessError(f"{place}: line {earlier.line} already lists {quoted(file)} for this track.")
        listings[listing.path].append(listing)
    return [listing for own in listings.values() for listing in own]


def write_index(task: Task, inbox: Inbox, path: Path | str) -> None:
    """Draft an index of the runs that were found."""
    path = Path(path)
    if path.exists():
        raise HarnessError(f"{path}: the file exists, and an index is never overwritten. Name another.")
    rows = [
        (
            Path(os.path.relpath(run.location, path.parent.resolve())).as_posix(),
            run.team,
            run.track,
            run.status if run.status in STATUSES else "ranked",
            " ".join(sorted(run.allow)),
            run.note,
        )
        for run in inbox.runs
    ]
    columns = {name: ["'" * row[n].startswith(_FORMULA) + row[n] for row in rows] for n, name in enumerate(COLUMNS)}
    write_whole(path, render_table(columns, "csv"))


def _unescaped(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running a team's name as a formula."""
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_FORMULA) else cell


def _path(cell: str) -> str:
    """With slashes, and with the bytes of a name that is not UTF-8, which a drafted index spells `\\udcfc`."""
    return re.sub(r"\\u(dc[89a-f][0-9a-f])", lambda found: chr(int(found[1], 16)), cell).replace("\\", "/")


def _one_of(value: str, choices: Collection[str], noun: str, place: str) -> str:
    alike = [choice for choice in choices if choice.casefold() == value.casefold()]
    if value in choices or len(alike) == 1:
        return value if value in choices else alike[0]
    hint = suggestion(value, choices) or f" The choices are {listed(choices)}."
    raise HarnessError(f"{place}: unknown {noun} {quoted(value)}.{hint}")


def split_member(folder: Path, file: str) -> tuple[Path, str]:
    """`a.zip!member` as its two parts. A file's own name may have a `!` too."""
    cuts = [mark.start() for mark in re.finditer("!", file)]
    cut = next((at for at in cuts if (folder / file[:at]).is_file()), len(file))
    return Path(os.path.normpath(folder.resolve() / file[:cut])), file[cut + 1 :]
