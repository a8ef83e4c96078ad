"""`run`: train systems, write their runs, and score the files as anyone's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.evaluation.results import RunResult
from harness.evaluation.single import score_run, validate
from harness.experiment.bench import Bench, Job, Options, open_bench
from harness.experiment.choices import Choice
from harness.experiment.estimates import estimate_for
from harness.experiment.failures import announce
from harness.experiment.material import Table, Training, leading_track, split_names, to_predict, to_train
from harness.experiment.results import Experiment, SystemRun
from harness.experiment.saved import save_model
from harness.experiment.working import Outcome
from harness.output import safe_name
from harness.problems import HarnessError, listed
from harness.submission.layout import submission_columns
from harness.submission.record import Record
from harness.submission.writing import files_for, shortened, write_runs
from harness.task.spec import Track
from harness.task.task import Task


@dataclass(frozen=True, eq=False)
class _Lesson:
    """One training data and label column, with the tracks that a model of it serves."""

    training: Training
    tracks: tuple[Track, ...]
    targets: dict[str, Table]


@dataclass(frozen=True, eq=False)
class _Entry:
    """One system with one seed: a job for each lesson, whose files are written together."""

    choice: Choice
    team: str
    name: str
    jobs: dict[_Lesson, Job]


def run(
    systems: object,
    *,
    task: Task | str | Path | None = None,
    track: str | Sequence[str] | None = None,
    train: str | Sequence[str] | None = None,
    team: str | None = None,
    name: str | None = None,
    seed: int = 0,
    seeds: int = 1,
    save: bool | str | Path = False,
    jobs: int | None = None,
    scheduler: object = None,
    timeout: float | None = None,
    resume: bool = False,
    force: bool = False,
) -> Experiment:
    """Train a system or a list of them, by `NAME:KEY=VALUE` or as instances, and write a run for each track.

    `seeds` repeats that for several seeds from `seed` on. `save` keeps the models, in `models/` or the folder given.
    """
    if seeds < 1 or any(text is not None and not text.strip() for text in (team, name)):
        raise HarnessError("--seeds must be 1 or more, and --team and --as must not be empty.")
    with open_bench(task, Options(jobs, scheduler, timeout, resume)) as bench:
        task = bench.task
        choices = bench.choose(systems)
        if name and len(choices) > 1:
            raise HarnessError("--as names one system. Run the systems in separate commands, or leave it out.")
        tracks = _tracks(task, track, train)
        lessons = {own: _lessons(task, tracks, own) for own in range(seed, seed + seeds)}
        entries = [
            _Entry(
                choice,
                team or name or choice.plugin.name,
                _file_name(name or choice.spec, own, seeds),
                {
                    x: Job(choice, x.training.table, x.targets, x.training.context, True, bool(save))
                    for x in lessons[own]
                },
            )
            for choice in choices
            for own in lessons
        ]
        models = None if not save else task.root / "models" if save is True else Path(save)
        written = _carry_out(bench, entries, models, force)
    announce(bench.failures, any_finished=bool(written))
    return Experiment(tuple(run for entry in entries for run in written.get(entry, ())), tuple(bench.failures))


def _tracks(
    task: Task, names: str | Sequence[str] | None, train: str | Sequence[str] | None
) -> dict[str, tuple[str, ...]]:
    """The tracks to predict, each with the splits to train on."""
    asked = [names] if isinstance(names, str) else list(names or ())
    tracks = [task.track(name) for name in asked] or list(task.tracks.values()) or [task.track()]
    splits = {track.name: split_names(task, train, track) for track in tracks}
    trained_on = [track.name for track in tracks if track.split in splits[track.name]]
    if trained_on and (asked or len(trained_on) == len(tracks)):
        raise HarnessError(
            f"A system never predicts a split that it trained on, which rules out the track {listed(trained_on)}. "
            "Change --train or --track."
        )
    chosen = {name: own for name, own in splits.items() if name not in trained_on}
    for file in files_for(task, chosen):  # a layout that cannot be written should not be found out after training
        submission_columns(task, file)
    return chosen


def _lessons(task: Task, tracks: dict[str, tuple[str, ...]], seed: int) -> list[_Lesson]:
    alike: dict[tuple[str, tuple[str, ...]], list[Track]] = {}
    for name, splits in tracks.items():
        track = task.track(name)
        alike.setdefault((leading_track(task, track, splits).name, splits), []).append(track)
    targets = {split: to_predict(task, split, seed) for split in {task.track(name).split for name in tracks}}
    return [
        _Lesson(to_train(task, own[0], splits, seed), tuple(own), {track.split: targets[track.split] for track in own})
        for (_, splits), own in alike.items()
    ]


def _file_name(system: str, seed: int, seeds: int) -> str:
    """`ann-hidden=80-seed2`: what stands for `{system}`."""
    return re.sub(r"[^\w.=+-]+", "-", system).strip("-") + (f"-seed{seed}" if seed or seeds > 1 else "")


def _carry_out(bench: Bench, entries: list[_Entry], models: Path | None, force: bool) -> dict[_Entry, list[SystemRun]]:
    """Write each entry's files once it is done. A team's are written in the order asked, which numbers its runs."""
    done: dict[Job, Outcome] = {}
    written: dict[_Entry, list[SystemRun]] = {}
    waiting = list(entries)

    def write(entry: _Entry) -> None:
        waiting.remove(entry)
        try:
            written[entry] = _write(bench, entry, {x: done.pop(job) for x, job in entry.jobs.items()}, models, force)
        except HarnessError as error:
            bench.fail(entry.choice.spec, str(error))

    def is_done(entry: _Entry) -> bool:
        return all(job in done for job in entry.jobs.values())

    for job, outcome in bench.execute([job for entry in entries for job in entry.jobs.values()], "Training"):
        done[job] = outcome
        for entry in list(waiting):
            if is_done(entry) and next(other for other in waiting if other.team == entry.team) is entry:
                write(entry)
    for entry in list(filter(is_done, waiting)):  # those that waited for one that failed
        write(entry)
    return written


def _write(
    bench: Bench, entry: _Entry, outcomes: dict[_Lesson, Outcome], models: Path | None, force: bool
) -> list[SystemRun]:
    task, runs = bench.task, []
    lessons = {track.name: lesson for lesson in outcomes for track in lesson.tracks}
    saved = {x: _save(bench, entry, x, outcome, models, force) for x, outcome in outcomes.items() if models}
    for tracks in files_for(task, [name for name in task.tracks if name in lessons]):
        own = {lessons[name]: outcomes[lessons[name]] for name in tracks}
        record = _record(bench, entry.choice, own, task.track(tracks[0]))
        record = replace(record, cv=estimate_for(task, record, tracks))
        labels = {name: outcomes[lessons[name]].labels[task.track(name).split] for name in tracks}
        system = entry.name + _training_suffix(record.train, task.track(tracks[0]))
        for name, path in write_runs(task, labels, team=entry.team, system=system, record=record, force=force).items():
            result = _scored(task, path, task.track(name))
            if not result.valid:
                bench.fail(entry.choice.spec, f"Its run {result.file} is not valid: {result.problems[0].message}")
            seconds, expected = outcomes[lessons[name]].seconds, record.cv.score if record.cv else None
            seed = lessons[name].training.context.seed
            runs.append(SystemRun(entry.choice.spec, seed, path, result, seconds, expected, saved.get(lessons[name])))
    return runs


def _training_suffix(splits: tuple[str, ...], track: Track) -> str:
    return "" if splits == track.train else "-" + "+".join(splits)


def _record(bench: Bench, choice: Choice, outcomes: dict[_Lesson, Outcome], track: Track) -> Record:
    """The record of one file, which may hold the labels of several models."""
    trainings, results = [lesson.training for lesson in outcomes], list(outcomes.values())
    return Record(
        system=choice.plugin.name,
        spec=choice.spec,
        fingerprint=bench.identity(choice, trainings[0], track),
        parameters=choice.parameters,
        seed=trainings[0].context.seed,
        train=tuple(dict.fromkeys(name for training in trainings for name in training.splits)),
        data={name: value for training in reversed(trainings) for name, value in training.hashes.items()},
        versions=bench.versions(choice),
        seconds=round(sum(outcome.seconds for outcome in results), 3),
        memory_mb=round(max(outcome.memory_mb for outcome in results), 1),
        outside_data=any(outcome.outside_data for outcome in results),
        top_features=results[0].top_features if len(results) == 1 else {},
    )


def _save(bench: Bench, entry: _Entry, lesson: _Lesson, outcome: Outcome, models: Path, force: bool) -> Path:
    """Keep a model, named after its track where the task's tracks need different ones."""
    task, splits = bench.task, lesson.training.splits
    lead = leading_track(task, lesson.tracks[0], splits)
    alike = len({leading_track(task, track, track.train).name for track in task.tracks.values()}) == 1
    name = entry.name + _training_suffix(splits, lead) + ("" if alike else f"-{lead.name}")
    return save_model(models / safe_name(shortened(name)), bench, entry.choice, lesson.training, outcome, force=force)


def _scored(task: Task, path: Path, track: Track) -> RunResult:
    read = validate if task.gold(track) is None else score_run
    return read(path, task=task, track=track.name).runs[0]
