"""The participants' kit: a workspace with the public data, a sample submission and instructions."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.export.destination import deliver, stage
from harness.export.leaks import refuse_leaks
from harness.export.pages import render_page
from harness.export.release import release, released_columns
from harness.export.samples import members, sample_packages
from harness.problems import HarnessError, listed
from harness.submission import manifest
from harness.submission.inbox import check
from harness.task.loading import as_task, load_task
from harness.task.task import Task


def export_kit(
    task: Task | Path | str | None,
    out: Path | str,
    *,
    withhold: Collection[str] = (),
    accept: Collection[str] = (),
    force: bool = False,
) -> Path:
    """Write the kit as a folder or a `.zip`. `accept` names the audit's leaks that may be released all the same.

    `withhold` names splits to leave out with their tracks, so that test data can be released later.
    """
    task = as_task(task)
    return deliver(task, kit_files(task, withhold, accept), out, "kit", force=force)


def kit_files(task: Task, withhold: Collection[str], accept: Collection[str]) -> dict[str, bytes]:
    """The kit, once it has been read back and has accepted its own sample."""
    task.track(next(iter(task.tracks), None))  # refuses a task without tracks
    withhold = [withhold] if isinstance(withhold, str) else withhold
    refuse_leaks(task, accept, withhold)  # of the whole task: what is released now can give away what is withheld
    if withhold:
        task = _without(task, withhold)
    for track in task.tracks.values():
        task.gold(track)  # refuses gold that could not be scored, while there is still time to mend it
    files = release(task)
    packages = sample_packages(task, task.tracks.values())
    for name, package in packages.items():
        folder = "sample/" if len(packages) == 1 else f"sample/{Path(name).stem}/"
        files |= {folder + member: data for member, data in members(package).items() if member != manifest.NAME}
        files[f"sample/{name}"] = package
    with TemporaryDirectory() as scratch:
        kit = load_task(stage(Path(scratch), files))
        _try_out(task, kit, [kit.root / "sample" / name for name in packages])
        samples = sorted(name for name in files if name.startswith("sample/"))
        # The instructions are written from the kit, which has nothing private to tell.
        return files | {"README.md": render_page("readme", kit, samples=samples)}


def _try_out(task: Task, kit: Task, samples: list[Path]) -> None:
    for name, split in task.splits.items():
        if released_columns(kit.data(name)) != released_columns(task.data(name)):
            raise HarnessError(f"{split.path}: its columns would read differently in the kit. Give them plainer names.")
    runs = check(kit, samples).runs
    if refused := [name for name in kit.tracks if not any(run.valid and run.track == name for run in runs)]:
        problems = [problem.located(run.file) for run in runs for problem in run.problems]
        heading = f"{task.file}: a package made as [submission] asks would not be accepted for {listed(refused)}."
        raise HarnessError("\n".join([f"{heading} Put {{track}} in its `name`, or keep the manifest.", *problems]))


def _without(task: Task, withheld: Collection[str]) -> Task:
    """The task without some splits and their tracks. The labels stay those of the whole task."""
    for name in withheld:
        task.data(name)  # refuses an unknown name
    tracks = {}
    for name, track in task.tracks.items():
        if track.split not in withheld:
            labels = task.labels(track)
            train = tuple(split for split in track.train if split not in withheld) or ("train",)
            tracks[name] = replace(track, labels=dict(zip(labels.names, labels.titles, strict=True)), train=train)
    if not tracks:
        raise HarnessError(f"without {listed(withheld)} the kit would have no track. Withhold less.")
    splits = {name: split for name, split in task.splits.items() if name not in withheld}
    for name in splits.keys() - {track.split for track in tracks.values()}:
        learnt = [task.label_column(track, name) for track in tracks.values() if name in track.train]
        if learnt and splits[name].label not in learnt:  # its default label was a withheld track's
            splits[name] = replace(splits[name], label=learnt[0])
    overall = task.ranking.overall if set(task.ranking.overall) <= set(tracks) else ()
    return replace(task, splits=splits, tracks=tracks, ranking=replace(task.ranking, overall=overall))
