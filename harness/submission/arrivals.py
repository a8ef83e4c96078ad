"""Every file under some paths, archives opened, with what its name, manifest and record say about it."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from harness.formats.archives import is_clutter, unpack
from harness.formats.sources import Source, Unreadable
from harness.output import digest
from harness.problems import Problem, quoted
from harness.submission import manifest, record
from harness.submission.manifest import Manifest
from harness.submission.record import Record, parse_json
from harness.task.layouts import is_item_file, split_files
from harness.task.task import Task

_SMALL = 20_000_000  # no manifest or record is larger


@dataclass(frozen=True)
class Arrival:
    """One file, on disk or in an archive."""

    source: Source | Unreadable  # named relative to the workspace
    path: Path  # on disk
    member: str  # inside it, if it is an archive
    inner: str  # the name relative to the path that was given
    team: str | None = None  # according to a manifest
    tracks: tuple[str, ...] = ()  # according to a manifest or a record
    number: int | None = None
    record: Record | None = None
    problems: tuple[Problem, ...] = ()

    @property
    def file(self) -> str:
        return self.source.name


def files_under(task: Task, path: Path) -> list[Path]:
    """The files in a folder, at any depth, or the path itself. Clutter and the task's items are not even named."""
    if not path.is_dir():
        return [path]
    files, seen = [], set()
    for folder, folders, names in os.walk(path, followlinks=True):
        if (real := os.path.realpath(folder)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not is_clutter(name))
        for name in names:
            is_item = any(is_item_file(task.root, split, Path(real, name)) for split in task.splits.values())
            if not is_item and not is_clutter(name):
                files.append(Path(folder, name))
    return sorted(files)


def own_files(task: Task) -> set[Path]:
    """The task's data and settings, which would score perfectly if they were taken for runs."""
    paths = [task.file, task.root / "runs.csv"]
    for split in task.splits.values():
        paths += [*split_files(task.root, split), *(task.root / name for name in (split.gold, split.exclude) if name)]
    return {Path(os.path.realpath(path)) for path in paths}


def arrivals(path: Path, name: str, given: Path) -> Iterator[Arrival]:
    """What a file holds. `name` is what to call it, and `given` is the file or folder that the user named."""
    inner = path.name if path == given else path.relative_to(given).as_posix()
    papers = _Papers()
    papers.read_beside(path, name, given)
    if papers.read(name, path):
        return
    # A manifest may come last, and an inbox may be too large to hold, so an archive is read twice.
    first = unpack(path, name)
    lone = next(first, Unreadable(name, "the archive is empty."))
    sources: Iterable[Source | Unreadable] = [lone]
    if lone.name != name:
        taken = {source.name for part in ([lone], first) for source in part if papers.read(source.name, source)}
        sources = (source for source in unpack(path, name) if source.name not in taken)
    for source in sources:
        member = source.name[len(name) + 1 :]
        yield papers.describe(Arrival(source, path, member, inner + source.name[len(name) :]))
    if lone.name != name:
        for lost in papers.lost():
            member = lost[len(name) + 1 :]
            fault = Unreadable(lost, "the manifest lists this file, and the package lacks it.")
            yield papers.describe(Arrival(fault, path, member, f"{inner}!{member}"))


class _Papers:
    """Manifests and records, by the names of the files that they speak of."""

    def __init__(self) -> None:
        self._manifests: dict[str, Manifest] = {}  # by the prefix of their files' names
        self._records: dict[str, Record] = {}
        self._described: set[str] = set()

    def read(self, name: str, content: Path | Source | Unreadable) -> bool:
        """Take in a file if it is a manifest or a record."""
        is_manifest = re.split("[/!]", name)[-1] == manifest.NAME
        if isinstance(content, Unreadable) or not (is_manifest or name.endswith(record.SUFFIX)):
            return False
        if isinstance(content, Path) and not (content.is_file() and content.stat().st_size < _SMALL):
            return False
        data = content.read_bytes() if isinstance(content, Path) else content.data
        if is_manifest and (package := parse_json(Manifest, data)):
            self._manifests[name.removesuffix(manifest.NAME)] = package
            return True
        if not is_manifest and (found := parse_json(Record, data)):
            self._records[name.removesuffix(record.SUFFIX)] = found
            return True
        return False

    def read_beside(self, path: Path, name: str, given: Path) -> None:
        """Take in a file's record, and the manifest of a package that was unpacked around it."""
        self.read(name + record.SUFFIX, record.record_path(path))
        for up, folder in enumerate(path.parents[: max(1, len(path.parts) - len(given.parts))], 1):
            self.read("/".join([*name.split("/")[:-up], manifest.NAME]), folder / manifest.NAME)

    def describe(self, arrival: Arrival) -> Arrival:
        """Add what the papers say of a file."""
        name, source = arrival.file, arrival.source
        self._described.add(name)
        found = self._records.get(name)
        if found and isinstance(source, Source) and found.sha256 == digest(source.data):
            arrival = replace(arrival, record=found, tracks=found.tracks, number=found.number)
        prefix = max((prefix for prefix in self._manifests if name.startswith(prefix)), key=len, default=None)
        if prefix is None:
            return arrival
        package = self._manifests[prefix]
        entry = next((entry for entry in package.runs if prefix + entry.file == name), None)
        if entry or "!" in prefix:  # an unpacked package may lie among other teams' files
            arrival = replace(arrival, team=package.team.strip() or None)
        if entry is None:
            return arrival
        arrival = replace(arrival, tracks=entry.tracks, number=entry.number, record=entry.record)
        if isinstance(source, Source) and entry.sha256 != digest(source.data):
            message = f"{quoted(entry.file)} was changed after it was packed, so its record is left out."
            return replace(arrival, record=None, problems=(Problem("manifest", "note", message),))
        return arrival

    def lost(self) -> list[str]:
        """The files that a manifest inside an archive lists, and that were not there."""
        inside = ((prefix, package) for prefix, package in self._manifests.items() if "!" in prefix)
        names = (prefix + entry.file for prefix, package in inside for entry in package.runs)
        return [name for name in names if name not in self._described]
