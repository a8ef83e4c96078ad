"""Writing runs in the task's format, under names that never replace a different run."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from typing import Any

from harness.formats.writing import render_table
from harness.output import digest, safe_name, write_whole
from harness.problems import HarnessError, counted, listed, quoted, suggestion
from harness.submission.layout import fill, label_columns, name_pattern, submission_columns
from harness.submission.record import SUFFIX, Record, read_record, write_record
from harness.task.items import Items
from harness.task.loading import as_task
from harness.task.spec import Track
from harness.task.task import Task

PLACEHOLDER = "XXX"  # in the column of a track that the file is not for


def write_run(
    task: Task | Path | str | None,
    labels: Iterable[object],
    *,
    track: str | None = None,
    team: str,
    system: str = "run",
    force: bool = False,
) -> Path:
    """Write one label per item, in the split's order, as a run under `runs/`. Return its path."""
    task = as_task(task)
    chosen = task.track(track)
    by_track = {chosen.name: _checked(task, chosen, labels)}
    return write_runs(task, by_track, team=team, system=system, record=Record(system), force=force)[chosen.name]


def write_runs(
    task: Task,
    labels_by_track: Mapping[str, Sequence[str]],
    *,
    team: str,
    system: str,
    record: Record,
    force: bool = False,
) -> dict[str, Path]:
    """Write a system's predictions with their record, in as few files as the task's layout allows."""
    if not team.strip():
        raise HarnessError("the team needs a name.")
    paths: dict[str, Path] = {}
    for tracks in files_for(task, labels_by_track):
        content = render_run(task, {track: labels_by_track[track] for track in tracks})
        own = replace(record, team=team, tracks=tracks, sha256=digest(content))
        path, number = _place(task, own, system, force)
        write_record(path, replace(own, number=number))
        write_whole(path, content)
        paths |= dict.fromkeys(tracks, path)
    return paths


def files_for(task: Task, tracks: Iterable[str]) -> list[tuple[str, ...]]:
    """Tracks grouped by file: together where no name tells them apart and each has a column of the same split."""
    rules = task.submission
    may_share = "{track}" not in name_pattern(task) + rules.package and rules.format != "lines"
    files: list[list[Track]] = []
    for track in map(task.track, tracks):
        for file in files if may_share else ():
            has_column = rules.columns is None or track.label in submission_columns(task, file).values()
            if has_column and all(other.split == track.split and other.label != track.label for other in file):
                file.append(track)
                break
        else:
            files.append([track])
    return [tuple(track.name for track in file) for file in files]


def render_run(task: Task, labels_by_track: Mapping[str, Sequence[str]]) -> bytes:
    """One file, for tracks of one split."""
    tracks = list(map(task.track, labels_by_track))
    items = task.data(tracks[0].split)
    split = items.split
    described = (*items.slices.items(), (split.group or "", items.groups))
    sources: dict[str, Sequence[str] | None] = {name: cells for name, cells in described if name not in split.private}
    sources |= {name: [PLACEHOLDER] * len(items) for name in label_columns(task, split.name)}
    sources |= {"id": items.keys, "text": items.texts} | {track.label: labels_by_track[track.name] for track in tracks}
    columns = {}
    for header, source in submission_columns(task, tracks).items():
        if (cells := sources.get(source)) is None:
            known = [name for name, cells in sources.items() if cells is not None]
            raise HarnessError(
                f"{task.file}: `submission.columns` names {quoted(source)}; runs can hold {listed(known)}."
            )
        columns[header] = cells
    return render_table(columns, task.submission.format, header=task.submission.header)


def run_names(task: Task, tracks: Sequence[str], team: str, system: str, number: int) -> Iterator[str]:
    """The name that the pattern gives a run, then others for when it is taken."""
    pattern = name_pattern(task)
    needs_folder = "{track}" not in pattern + task.submission.package and len(tracks) < len(task.tracks)
    folder = f"{safe_name(tracks[0])}/" * needs_folder
    for attempt in count(1):
        suffix = f"-{attempt}" if attempt > 1 else ""
        name = fill(pattern, {"team": team, "system": shortened(system) + suffix, "track": tracks[0], "run": number})
        yield folder + (f"{attempt}/" if suffix and "{system}" not in pattern else "") + name


def shortened(system: str) -> str:
    """A system's name at a length that leaves room for the rest of a file's name."""
    return system if len(system) <= 70 else f"{system[:61]}-{digest(system.encode(errors='replace'))[:8]}"


def _place(task: Task, record: Record, system: str, force: bool) -> tuple[Path, int]:
    """The file of this same run if there is one, else the next free name; and the run's number."""
    team = record.team or ""
    folder = task.root / "runs" / safe_name(team)
    numbers = [0]
    for file in sorted(folder.rglob("*" + SUFFIX)):
        path = file.with_name(file.name.removesuffix(SUFFIX))
        earlier = read_record(path)
        if earlier is None or not set(earlier.tracks) & set(record.tracks):
            continue
        own_names = islice(run_names(task, record.tracks, team, system, earlier.number or 1), 1_000)
        if earlier.identity == record.identity and any(folder / name == path for name in own_names):
            if path.exists() and digest(path.read_bytes()) not in (earlier.sha256, record.sha256) and not force:
                raise HarnessError(
                    f"{task.relative(path)}: the run was edited. Move it, or pass --force to replace it."
                )
            return path, earlier.number or 1
        if path.exists():
            numbers.append(earlier.number or 0)
    numbered = "{run}" in name_pattern(task)
    first = max(numbers) + 1
    places = (
        (folder / name, number)
        for number in (count(first) if numbered else [first])
        for name in islice(run_names(task, record.tracks, team, system, number), 1 if numbered else None)
    )
    return next((path, number) for path, number in places if not path.exists())


def _checked(task: Task, track: Track, labels: Iterable[object]) -> list[str]:
    """A notebook's predictions as the task spells them."""
    if isinstance(labels, str | Mapping) or getattr(labels, "ndim", 1) != 1:
        raise HarnessError("give the predictions as one sequence: a label for each item, in the split's order.")
    values, items, known = list(map(str, labels)), task.data(track.split), task.labels(track)
    if len(values) != len(items):
        raise HarnessError(f"there are {counted(len(values), 'label')} for {counted(len(items), 'item')}.")
    if hasattr(labels, "iloc"):
        values = [value for _, value in sorted(zip(_rows_of(labels, items), values, strict=True))]
    codes, _ = known.encode(values)
    if codes.min() < 0:
        row = int((codes < 0).argmax())
        hint = suggestion(values[row], known.names) or f" The labels are {listed(known.names)}."
        raise HarnessError(f"item {quoted(items.keys[row])}: unknown label {quoted(values[row])}.{hint}")
    return list(map(known.names.__getitem__, codes.tolist()))


def _rows_of(series: Any, items: Items) -> list[int]:
    """Each entry's item. A Series that was sorted or shuffled says so by its index: of ids, or of row numbers."""
    index, in_order = list(series.index), list(range(len(items)))
    by_id = items.index.locate(list(map(str, index)))[0].tolist()
    readings = [rows for rows in (by_id, index) if all(type(row) is int for row in rows) and sorted(rows) == in_order]
    if len(readings) == 2 and by_id != index and series.index.name not in ("id", items.id_column or "id"):
        if index == in_order:
            return in_order
        raise HarnessError('the index of the Series may be ids or row numbers. Name it "id", or pass a list.')
    return readings[0] if readings else in_order
