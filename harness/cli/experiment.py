"""The team's commands: systems, run, cv, tune and predict."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from harness.cli.console import say, say_json, warn
from harness.cli.options import ForceOption, JsonOption, SeedOption, TaskOption, TrackOption

if TYPE_CHECKING:
    from harness.experiment.results import CrossValidation, Tuning

_SYSTEM = "NAME or NAME:KEY=VALUE,KEY=VALUE, as `harness systems` lists them."
Systems = Annotated[list[str], typer.Argument(metavar="SYSTEM", help=_SYSTEM)]
Train = Annotated[
    str | None, typer.Option(metavar="SPLITS", help="Splits to train on, such as train,dev. Default: the track's.")
]
Folds = Annotated[int | None, typer.Option(metavar="K", min=2, help="The number of folds. Default: 10.")]
By = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="Hold out whole values of this slice column, such as the prompt.")
]
Jobs = Annotated[
    int | None, typer.Option("--jobs", "-j", metavar="N", min=1, help="Trainings at a time. Default: one per core.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Send the work to this Dask scheduler (extra `cluster`).")
]
Timeout = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", help="Fail a system if one training with its predictions takes longer."),
]
Resume = Annotated[bool, typer.Option("--resume", help="Reuse what an interrupted or failed command had finished.")]


def systems(task: TaskOption = None, json: JsonOption = False) -> None:
    """List the systems, their parameters, and what a missing one needs."""
    from harness.cli.benchboard import catalogue_json, show_catalogue
    from harness.experiment.discovery import systems as find

    catalogue = find(task)
    say_json(catalogue_json(catalogue)) if json else show_catalogue(catalogue)
    for failure in catalogue.broken:
        warn(f"error: {failure.system} could not be loaded: {failure.message}")
    _end(list(catalogue.clashes.values()))


def run(
    systems: Systems,
    track: Annotated[
        list[str] | None, typer.Option("--track", metavar="TRACK", help="Only this track; may be repeated.")
    ] = None,
    train: Train = None,
    team: Annotated[str | None, typer.Option(metavar="NAME", help="Your team. Default: the system's name.")] = None,
    name: Annotated[str | None, typer.Option("--as", metavar="NAME", help="The system's name in file names.")] = None,
    seed: SeedOption = 0,
    seeds: Annotated[
        int, typer.Option(metavar="N", min=1, help="Repeat with N seeds from --seed on, for a mean and a spread.")
    ] = 1,
    save: Annotated[bool, typer.Option("--save", help="Keep each model in models/, for `harness predict`.")] = False,
    models: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep each model in this folder instead.")] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    timeout: Timeout = None,
    resume: Resume = False,
    force: ForceOption = False,
    task: TaskOption = None,
    json: JsonOption = False,
) -> None:
    """Train systems, and write a run for each track under runs/TEAM/.

    A split that a system trained on is never predicted. Runs are scored where the workspace has their gold.
    """
    with _working(scheduler):
        from harness.cli.benchboard import show_experiment
        from harness.experiment.running import run

        result = run(
            systems, task=task, track=track, train=train, team=team, name=name, seed=seed, seeds=seeds,
            save=models or save, jobs=jobs, scheduler=scheduler, timeout=timeout, resume=resume, force=force,
        )  # fmt: skip
    say_json(result.to_json()) if json else show_experiment(result)
    _end(result.failures)


def cv(
    systems: Systems,
    folds: Folds = None,
    by: By = None,
    ignore_groups: Annotated[
        bool, typer.Option("--ignore-groups", help="Let one group's items fall in different folds, which flatters.")
    ] = False,
    track: TrackOption = None,
    train: Train = None,
    seed: SeedOption = 0,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The report's folder. Default: reports/cv.")] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    timeout: Timeout = None,
    resume: Resume = False,
    force: ForceOption = False,
    task: TaskOption = None,
    json: JsonOption = False,
) -> None:
    """Cross-validate systems on the training data.

    All systems get the same stratified folds, which keep each group, such as an author, together.
    """
    with _working(scheduler):
        from harness.cli.benchboard import show_folds
        from harness.experiment.crossvalidation import cv
        from harness.task.loading import as_task

        loaded = as_task(task)
        result = cv(
            systems, task=loaded, track=track, train=train, folds=folds, by=by, ignore_groups=ignore_groups,
            seed=seed, jobs=jobs, scheduler=scheduler, timeout=timeout, resume=resume,
        )  # fmt: skip
    say_json(result.to_json()) if json else show_folds(result)
    _report(result, out or loaded.root / "reports" / "cv", force=force, json=json)


def tune(
    system: Annotated[str, typer.Argument(metavar="SYSTEM", help=_SYSTEM)],
    grid: Annotated[
        list[str], typer.Option(metavar="KEY=V1,V2", help="A parameter's values. Repeat it to try all combinations.")
    ],
    on: Annotated[
        str | None, typer.Option(metavar="dev|cv", help="Default: dev if its gold is public, else cross-validation.")
    ] = None,
    folds: Folds = None,
    by: By = None,
    track: TrackOption = None,
    seed: SeedOption = 0,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The report's folder. Default: reports/tune.")] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    timeout: Timeout = None,
    resume: Resume = False,
    force: ForceOption = False,
    task: TaskOption = None,
    json: JsonOption = False,
) -> None:
    """Compare a system's settings on dev or by cross-validation, never on a test split.

    --folds or --by selects cross-validation. It ends with the command that runs the winner.
    """
    with _working(scheduler):
        from dataclasses import replace

        from harness.cli.benchboard import show_tuning
        from harness.experiment.tuning import tune
        from harness.task.loading import as_task

        loaded = as_task(task)
        result = tune(
            system, grid, task=loaded, track=track, on=on, folds=folds, by=by, seed=seed, jobs=jobs,
            scheduler=scheduler, timeout=timeout, resume=resume,
        )  # fmt: skip
    typed = replace(result, arguments=(*result.arguments, "--task", str(task))) if task else result  # no path in pages
    say_json(typed.to_json()) if json else show_tuning(typed)
    _report(result, out or loaded.root / "reports" / "tune", force=force, json=json)


def predict(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A folder that `harness run --save` wrote.")],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A table with a text column, or a text on each line.")],
    text: Annotated[str | None, typer.Option(metavar="COLUMN", help="The text column's name.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a .csv, .tsv, .json or .jsonl file in place of a table.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Load a model of other library versions, and replace any --out file.")
    ] = False,
    task: Annotated[
        Path | None, typer.Option("--task", metavar="PATH", help="Not needed: a model stands alone.")
    ] = None,
    json: JsonOption = False,
) -> None:
    """Label new texts with a saved model, with probabilities where the system has them.

    Loading a model runs its code, so use only models that you trust.
    """
    with _working(None):
        from harness.cli.benchboard import show_predictions, write_predictions
        from harness.experiment.saved import predict

        result = predict(model, file, text=text, force=force)
    if out:
        write_predictions(result, out, force=force)
    if json:
        say_json(result.to_json())
    else:
        say(f"Wrote {out}.") if out else show_predictions(result)


@contextmanager
def _working(scheduler: str | None) -> Iterator[None]:
    """Start the workers' imports before this process's own, and leave failures to `_end`."""
    import warnings

    from harness.experiment.failures import SystemFailedWarning
    from harness.experiment.processes import warm_up

    if scheduler is None:
        warm_up()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SystemFailedWarning)
        yield


def _report(result: "CrossValidation | Tuning", out: Path, *, force: bool, json: bool) -> None:
    from harness.report.writing import write_report

    if result.caution:
        warn(f"note: {result.caution}")
    for failure in result.failures:
        warn(f"error: {failure}")
    page = write_report(result, out, force=force)
    if not json:
        say(f"\nReport: {page}")
    raise typer.Exit(1 if result.failures else 0)


def _end(errors: Sequence[object]) -> None:
    for error in errors:
        warn(f"error: {error}")
    raise typer.Exit(1 if errors else 0)
