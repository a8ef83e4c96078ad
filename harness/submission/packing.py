"""Packages: valid runs, rewritten in the task's format, in zips that are the same byte for byte each time."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness.formats.writing import render_zip
from harness.output import digest, publish
from harness.problems import HarnessError, quoted
from harness.submission import manifest
from harness.submission.inbox import Paths, check
from harness.submission.layout import fill, name_pattern, parse
from harness.submission.manifest import Entry, Manifest
from harness.submission.record import render_json
from harness.submission.runs import Inbox, Run
from harness.submission.writing import PLACEHOLDER, files_for, render_run, run_names
from harness.task.loading import as_task
from harness.task.task import Task


def pack(
    task: Task | Path | str | None,
    runs: Paths | Inbox,
    *,
    team: str,
    out: Path | str | None = None,
    description: str = "",
    track: str | None = None,
    force: bool = False,
) -> list[Path]:
    """Validate runs made by any tool, and write the zip or zips that the task asks for. Return their paths.

    `out` is the zip or a folder; by default they go in the current folder. Runs are numbered in the order given.
    """
    task = as_task(task)
    if not team.strip():
        raise HarnessError("the team needs a name.")
    inbox = runs if isinstance(runs, Inbox) else check(task, runs, track=track)
    packages: dict[str, dict[str, tuple[Entry, bytes]]] = {}
    numbers: Counter[str] = Counter()
    for file in _by_file(task, _accepted(task, inbox)):
        tracks = tuple(run.track for run in file)
        numbers.update(tracks)
        number = max(numbers[name] for name in tracks)
        members = packages.setdefault(
            fill(task.submission.package, {"team": team, "track": tracks[0], "run": number}), {}
        )
        taken = {name.casefold() for name in members}
        names = run_names(task, tracks, team, _system(task, file[0]), number)
        name = next(name for name in names if name.casefold() not in taken)
        content = render_run(task, {run.track: _labels(task, run) for run in file})
        # Time and memory differ between two runs of one system, and a package must not.
        changes = {"team": team, "tracks": tracks, "number": number, "seconds": None, "memory_mb": None}
        record = file[0].record and replace(file[0].record, sha256=digest(content), **changes)  # type: ignore[arg-type]
        members[name] = Entry(name, tracks, digest(content), number, record), content

    zips = {name: _zip(task, team, description, list(members.values())) for name, members in packages.items()}
    folder = Path(out or ".")
    if folder.suffix.lower() == ".zip":
        if len(zips) > 1:
            raise HarnessError(f"the task asks for {len(zips)} zips, so --out must be a folder, not {folder}.")
        folder, zips = folder.parent, dict(zip([folder.name], zips.values(), strict=True))
    for name, content in zips.items():
        publish(folder, {name: content}, owner=name, force=force)
    return [folder / name for name in zips]


def _accepted(task: Task, inbox: Inbox) -> list[Run]:
    runs = list({(run.file, run.track): run for run in inbox.runs}.values())
    errors = [p.located(run.file) for run in runs for p in run.problems if p.severity == "error"]
    errors += [entry.problem.located(entry.file) for entry in inbox.skipped if entry.problem.kind == "ambiguous-track"]
    if errors or not runs:
        raise HarnessError(
            "\n".join(["nothing was packed, since " + ("a run is invalid:" if errors else "there is no run."), *errors])
        )
    limit = task.submission.max_runs
    for track, count in Counter(run.track for run in runs).items():
        if limit is not None and count > limit:
            raise HarnessError(f"there are {count} runs for the track {quoted(track)}, and max_runs is {limit}.")
    return runs


def _by_file(task: Task, runs: list[Run]) -> list[list[Run]]:
    """The runs of each file to be written: those that came in one file stay together where the layout allows."""
    sources: dict[str, dict[str, Run]] = {}
    for run in runs:
        sources.setdefault(run.file, {})[run.track] = run
    return [[own[track] for track in tracks] for own in sources.values() for tracks in files_for(task, own)]


def _system(task: Task, run: Run) -> str:
    name = re.split("[/!]", run.file)[-1]
    stem = name.partition(".")[0] or "run"
    if run.record:
        name = name.removeprefix(fill("{team}", {"team": run.team}))  # what is left can be read in one way only
        stem = run.record.system
    pattern = name_pattern(task).removeprefix("{team}" if run.record else "")
    return parse(pattern, name, tuple(task.tracks)).get("system", stem)


def _labels(task: Task, run: Run) -> list[str]:
    """No class is written as whichever of a missing and an unknown label the task accepts."""
    assert run.codes is not None
    names = [*task.labels(task.track(run.track)).names, "" if task.submission.missing == "wrong" else PLACEHOLDER]
    return list(map(names.__getitem__, run.codes.tolist()))


def _zip(task: Task, team: str, description: str, members: Sequence[tuple[Entry, bytes]]) -> bytes:
    files = {entry.file: content for entry, content in members}
    if task.submission.manifest:
        tracks = tuple(dict.fromkeys(track for entry, _ in members for track in entry.tracks))
        text = render_json(Manifest(team, tracks, description, [entry for entry, _ in members]))
        files[manifest.NAME] = text.encode(errors="backslashreplace")
    return render_zip(files)
