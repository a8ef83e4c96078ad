"""From folders, archives and stray files to runs. One bad file never stops the rest, and none goes unlisted."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from harness.formats.archives import unpack
from harness.formats.sources import Unreadable
from harness.problems import HarnessError, Problem
from harness.progress import progress
from harness.submission.alignment import Aligner, read
from harness.submission.arrivals import Arrival, arrivals, files_under, own_files
from harness.submission.field import Found, settle
from harness.submission.index import Listing, read_index
from harness.submission.matching import Predictions
from harness.submission.runs import Inbox, Run, Skipped
from harness.submission.teams import Naming, inbox_folder, naming, order_of, team_of
from harness.submission.tracks import by_content, looks_like_a_run, named_tracks
from harness.task.spec import Track
from harness.task.task import Task

Paths = Iterable[Path | str] | Path | str

# Even if a file of these kinds holds nothing, it was sent as a run. Descriptions come as .txt, .pdf and .doc.
_DATA_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".xlsx", ".zip", ".gz", ".tgz", ".tar")
_OWN = Problem("not-a-run", "note", "this file belongs to the task itself.")
_UNLISTED = Problem("not-in-index", "note", "the index does not list this file, so it is not ranked.")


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
    found: list[Found | Skipped] = []
    with progress("Reading runs", len(files)) as advance:
        for path, root in files.items():
            name = names[path]
            if path in listings:
                found += _listed(aligner, path, name, root, listings[path])
            elif Path(os.path.realpath(path)) in own:
                found.append(Skipped(name, _OWN))
            elif index:
                found += [Skipped(arrival.file, _UNLISTED) for arrival in arrivals(path, name, root)]
            else:
                inbox = inbox_folder(task, [s.name[1:] for s in unpack(path, "")]) if given == [path] else None
                for arrival in arrivals(path, name, root):
                    found += _unlisted(aligner, arrival, naming(arrival, inbox))
            advance()
    return settle(found, task.submission.max_runs if limit else None, copies=index is None)


def check(task: Task, paths: Paths, *, track: str | None = None) -> Inbox:
    """The runs in files, folders and packages, in that order and without an index. A named file is always a run."""
    aligner, own = Aligner(task), own_files(task)
    only = task.track(track) if track is not None else None
    found: list[Found | Skipped] = []
    for given in map(_absolute, _as_list(paths)):
        here: list[Found | Skipped] = []
        for path in files_under(task, given):
            if path != given and Path(os.path.realpath(path)) in own:
                here.append(Skipped(task.relative(path), _OWN))
                continue
            for arrival in arrivals(path, task.relative(path), _top(task, given)):
                here += _unlisted(aligner, arrival, naming(arrival), only, insist=path == given and not arrival.member)
        runs = sorted((entry for entry in here if isinstance(entry, Found)), key=lambda entry: entry.order)
        found += [*runs, *(entry for entry in here if isinstance(entry, Skipped))]
        if not runs:
            what = "a directory" if given.is_dir() else "an archive" if here else "a manifest or a record"
            problem = Problem("not-a-run", "error", f"this is {what} with no run in it.")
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


def _unlisted(
    aligner: Aligner,
    arrival: Arrival,
    name: Naming,
    only: Track | None = None,
    *,
    insist: bool = False,
    allow: frozenset[str] = frozenset(),
) -> list[Found | Skipped]:
    """A file's runs, or why it has none. With `insist` it is a run whatever it holds, if only an invalid one."""
    task = aligner.task
    team = team_of(task, arrival, name)
    named = named_tracks(task, arrival, name)
    if only and not insist and named and only not in named:
        return [Skipped(arrival.file, Problem("no-track", "note", "the file is for another track."), team)]
    tracks = [only] if only else named or list(task.tracks.values()) or [task.track()]
    is_claimed = any(track.name in arrival.tracks for track in tracks)
    extension = arrival.file.lower()
    was_sent_as_run = is_claimed or (len(tracks) == 1 and extension.endswith(_DATA_SUFFIXES))

    readings = read(arrival.source)
    doubt: Problem | None = None
    if isinstance(readings, Problem):
        doubt = readings
        aligned = {track.name: Predictions(None, (readings,)) for track in (tracks if is_claimed else tracks[:1])}
    elif len(tracks) == 1 or is_claimed:
        aligned = {t.name: aligner.explained(readings, t, aligner.align(readings, t, allow)) for t in tracks}
        if not any(map(looks_like_a_run, aligned.values())):
            doubt = Problem("not-a-run", "error", "the file holds neither ids nor labels of any track.")
    else:
        aligned, doubt = by_content(aligner, readings, tracks, allow)
        if doubt and doubt.kind == "ambiguous-track":
            aligned = {track: Predictions(None, (doubt, *found.problems)) for track, found in aligned.items()}
    has_a_row_per_item = any(found.coverage == 1 for found in aligned.values()) and len(tracks) == 1
    if doubt and not (insist or was_sent_as_run or has_a_row_per_item):
        is_aside = doubt.kind in ("not-a-run", "unreadable") and not extension.endswith(_DATA_SUFFIXES)
        return [Skipped(arrival.file, replace(doubt, severity="note") if is_aside else doubt, team)]
    order = order_of(task, arrival, name)
    location = f"{arrival.path}!{arrival.member}" if arrival.member else str(arrival.path)
    return [
        Found(
            Run(
                arrival.file,
                team,
                track,
                found.codes,
                arrival.problems + found.problems,
                record=arrival.record,
                location=location,
            ),
            order,
            archive=arrival.path if arrival.member else None,
        )
        for track, found in aligned.items()
    ]


def _listed(aligner: Aligner, path: Path, name: str, root: Path, listings: list[Listing]) -> Iterator[Found | Skipped]:
    """The runs of a file that the index lists. A row that names a whole archive stands for the runs inside it."""
    served = set()
    for arrival in arrivals(path, name, root):
        exact = [listing for listing in listings if listing.member == arrival.member]
        around = [x for x in listings if not x.member or arrival.member.startswith(x.member + "!")]
        entries: list[Found | Skipped] = []
        for listing in exact or around:
            found = _as_listed(aligner, arrival, listing, insist=bool(exact))
            entries += found
            served |= {listing for entry in found if isinstance(entry, Found)}
        runs = [entry for entry in entries if isinstance(entry, Found)]
        if not runs and around and all(listing.status == "withdrawn" for listing in around):
            continue
        yield from runs or entries[:1] or [Skipped(arrival.file, _UNLISTED)]
    for listing in listings:
        if listing not in served:
            file = name + f"!{listing.member}" * bool(listing.member)
            fault = Unreadable(file, "the archive has no such member." if listing.member else "it holds no such run.")
            yield from _as_listed(aligner, Arrival(fault, path, listing.member, file), listing, insist=True)


def _as_listed(aligner: Aligner, arrival: Arrival, listing: Listing, *, insist: bool) -> list[Found | Skipped]:
    track = aligner.task.track(listing.track) if listing.track else None
    entries = _unlisted(aligner, arrival, naming(arrival), track, insist=insist, allow=listing.allow)
    for n, entry in enumerate(entries):
        if isinstance(entry, Found):
            team = listing.team or entry.run.team
            run = replace(entry.run, team=team, status=listing.status, allow=listing.allow, note=listing.note)
            entries[n] = replace(entry, run=run, order=(listing.line, *entry.order))
    return entries
