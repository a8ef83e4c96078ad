"""From folders, archives and stray files to runs. One bad file never stops the rest, and none goes unlisted."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from harness.formats.archives import unpack
from harness.problems import HarnessError, Problem, quoted
from harness.progress import progress
from harness.submission.alignment import Aligner
from harness.submission.arrivals import arrivals, files_under, own_files
from harness.submission.field import Found, in_order, settle
from harness.submission.index import Listing, read_index, split_member
from harness.submission.placing import UNLISTED, place, place_listed
from harness.submission.runs import Inbox, Run, Skipped
from harness.submission.teams import inbox_folder, naming
from harness.task.task import Task

Paths = Iterable[Path | str] | Path | str

_OWN = Problem("not-a-run", "note", "this file belongs to the task itself.")


def collect(task: Task, paths: Paths = (), *, index: Path | str | None = None, limit: bool = True) -> Inbox:
    """The runs under some paths (default: `runs/`), as the index (default: `runs.csv`) and `max_runs` have them."""
    default = task.root / "runs"
    given = _existing(paths)
    narrowed = index is None and bool(given) and given != [default]
    index = Path(index) if index else task.root / "runs.csv" if (task.root / "runs.csv").exists() else None
    if not given and index is None and not default.is_dir():
        raise HarnessError(f"{default}: no such folder. Put the runs there, or name their paths.")
    files = _files(task, given or [default] * default.is_dir())
    listings: dict[Path, list[Listing]] = {}
    for listing in read_index(task, index) if index else ():
        if not narrowed or any(listing.path.is_relative_to(path) for path in given):
            listings.setdefault(listing.path, []).append(listing)
            files.setdefault(listing.path, default if listing.path.is_relative_to(default) else listing.path)
    if index:
        files.pop(index.resolve(), None)

    aligner, own, names = Aligner(task), own_files(task), _public_names(task, files)
    withdrawn = _withdrawn(listings, files)
    found: list[Found | Skipped] = []
    with progress("Reading runs", len(files)) as advance:
        for path, root in files.items():
            name, here = names[path], list[Found | Skipped]()
            if path in listings:
                here = place_listed(aligner, name, arrivals(path, name, root), listings[path])
            elif Path(os.path.realpath(path)) in own:
                here = [Skipped(name, _OWN)]
            elif index:
                here = [Skipped(arrival.file, UNLISTED) for arrival in arrivals(path, name, root)]
            else:
                inbox = inbox_folder(task, [s.name[1:] for s in unpack(path, "")]) if given == [path] else None
                here = [
                    x for arrival in arrivals(path, name, root) for x in place(aligner, arrival, naming(arrival, inbox))
                ]
            is_hidden = bool(withdrawn & {path, _team_folder(path, root)})
            found += [entry for entry in here if isinstance(entry, Found) or not is_hidden]
            advance()
    return settle(found, task.submission.max_runs if limit else None, indexed=index is not None)


def check(task: Task, paths: Paths, *, track: str | None = None) -> Inbox:
    """The runs in files, folders and packages, in that order and without an index. A named file is always a run."""
    aligner, own = Aligner(task), own_files(task)
    only = task.track(track) if track is not None else None
    found: list[Found | Skipped] = []
    for named in _as_list(paths):
        given, member = split_member(Path(), named.as_posix())
        given = _absolute(given)
        here: list[Found | Skipped] = []
        for path in files_under(task, given):
            if path != given and Path(os.path.realpath(path)) in own:
                here.append(Skipped(task.relative(path), _OWN))
                continue
            for arrival in arrivals(path, task.relative(path), _top(task, given)):
                if not member or arrival.member == member:
                    is_named = path == given and arrival.member == member
                    here += place(aligner, arrival, naming(arrival), only, insist=is_named)
        runs = in_order([entry for entry in here if isinstance(entry, Found)])
        found += [*runs, *(entry for entry in here if isinstance(entry, Skipped))]
        if not runs:
            what = "a directory" if given.is_dir() else "an archive" if here else "a manifest or a record"
            message = f"it has no member {quoted(member)}." if member else f"this is {what} with no run in it."
            problem = Problem("not-a-run", "error", message)
            name = (only or task.track(next(iter(task.tracks), None))).name
            found.append(Found(Run(task.relative(given), given.stem, name, None, (problem,))))
    runs_found = tuple(entry.run for entry in found if isinstance(entry, Found))
    return Inbox(runs_found, tuple(entry for entry in found if isinstance(entry, Skipped)))


def _as_list(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | Path) else list(map(Path, paths))


def _absolute(path: Path) -> Path:
    """With its folders resolved; a link to a file keeps the name that it was given."""
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _existing(paths: Paths) -> list[Path]:
    for path in (every := _as_list(paths)):
        if not path.exists():
            raise HarnessError(f"{path}: no such file or folder.")
    return list(map(_absolute, every))


def _files(task: Task, given: Sequence[Path]) -> dict[Path, Path]:
    """Each file, and the path under which its first folder is its team's."""
    files: dict[Path, Path] = {}
    for root in given:
        for path in files_under(task, root):
            files.setdefault(path, _top(task, root))
    return files


def _top(task: Task, given: Path) -> Path:
    """Under the workspace's `runs/` the first folder is the team, whichever part of it was given."""
    return task.root / "runs" if given.is_relative_to(task.root / "runs") else given


def _public_names(task: Task, files: dict[Path, Path]) -> dict[Path, str]:
    """Names relative to the workspace; but where that would spell out an absolute path, from the inbox down."""
    far = [path for path in files if path.parts[:2] != task.root.parts[:2]]
    names = {path: task.relative(path) for path in files}
    for anchor in {path.anchor for path in far}:
        top = os.path.commonpath([files[path].parent for path in far if path.anchor == anchor])
        names |= {path: path.relative_to(top).as_posix() for path in far if path.anchor == anchor}
    return names


def _withdrawn(listings: dict[Path, list[Listing]], files: dict[Path, Path]) -> set[Path]:
    """The files and team folders whose listed runs are all withdrawn. To name their other files would publish them."""
    statuses: dict[Path, set[str]] = {}
    for path, own in listings.items():
        for holder in (path, _team_folder(path, files[path])):
            statuses.setdefault(holder, set()).update(listing.status for listing in own)
    return {holder for holder, found in statuses.items() if found == {"withdrawn"}}


def _team_folder(path: Path, root: Path) -> Path:
    return root.joinpath(*path.relative_to(root).parts[:1])
