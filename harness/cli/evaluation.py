"""`validate`, `score`, `compare` and `leaderboard`."""

from pathlib import Path
from typing import Annotated

import typer

from harness.cli.console import say, say_json, warn
from harness.cli.options import ForceOption, JsonOption, SeedOption, TaskOption, TrackOption

GoldOption = Annotated[
    Path | None, typer.Option("--gold", metavar="FILE", help="A file of true labels, in place of a task file.")
]
LabelOption = Annotated[
    str | None, typer.Option("--label", metavar="COLUMN", help="The --gold file's label column, if it has several.")
]
MetricOption = Annotated[
    str | None,
    typer.Option(
        "--metric", metavar="NAME", help="Another metric than the track's. With --gold the default is macro_f1."
    ),
]
ReportOption = Annotated[
    Path | None, typer.Option("--out", metavar="DIR", help="Also write a report into this folder.")
]


def validate(
    runs: Annotated[list[Path], typer.Argument(metavar="RUN", help="Run files, folders or packages.")],
    track: TrackOption = None,
    task: TaskOption = None,
    json: JsonOption = False,
) -> None:
    """Check runs or packages as the organiser's scoring will. Needs no gold. Exits with 1 if any is invalid."""
    from harness.cli import scoreboard
    from harness.evaluation import single

    result = single.validate(runs, task=task, track=track)
    scoreboard.warn_of(result.runs, result.skipped)
    say_json(result.to_json(messages=True)) if json else scoreboard.show_validity(result)
    raise typer.Exit(0 if result.valid else 1)


def score(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="A run file or a package.")],
    track: TrackOption = None,
    gold: GoldOption = None,
    label: LabelOption = None,
    metric: MetricOption = None,
    out: ReportOption = None,
    prototext: Annotated[
        Path | None, typer.Option("--prototext", metavar="FILE", help="Also write TIRA's evaluation.prototext here.")
    ] = None,
    task: TaskOption = None,
    seed: SeedOption = 0,
    json: JsonOption = False,
    force: ForceOption = False,
) -> None:
    """Score one run: the metric with its 95% interval, and each class. Exits with 1 if the run is invalid."""
    from harness.cli import scoreboard
    from harness.evaluation.single import score_run

    result = score_run(run, task=task, track=track, gold=gold, label=label, metric=metric, seed=seed)
    scoreboard.warn_of(result.runs, result.skipped)
    say_json(result.to_json(messages=True)) if json else scoreboard.show_scores(result)
    if out is not None:
        _report(result, out, force)
    if prototext is not None and result.valid:
        from harness.export.tira import render_prototext
        from harness.output import write_output

        write_output(prototext, render_prototext(result.measures()), force=force)
    raise typer.Exit(0 if result.valid else 1)


def compare(
    a: Annotated[Path, typer.Argument(metavar="RUN_A", help="A run file.")],
    b: Annotated[Path, typer.Argument(metavar="RUN_B", help="The run whose score is subtracted.")],
    track: TrackOption = None,
    gold: GoldOption = None,
    label: LabelOption = None,
    metric: MetricOption = None,
    out: ReportOption = None,
    task: TaskOption = None,
    seed: SeedOption = 0,
    json: JsonOption = False,
    force: ForceOption = False,
) -> None:
    """Compare two runs: the difference with its interval, a paired test, and where they differ by class."""
    from harness.cli import scoreboard
    from harness.evaluation import comparing

    result = comparing.compare(a, b, task=task, track=track, gold=gold, label=label, metric=metric, seed=seed)
    scoreboard.warn_of([result.a, result.b])
    say_json(result.to_json(messages=True)) if json else scoreboard.show_comparison(result)
    if out is not None:
        _report(result, out, force)


def leaderboard(
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="PATH", help="Runs, folders or archives. Default: runs/.")
    ] = None,
    index: Annotated[
        Path | None,
        typer.Option("--index", metavar="CSV", help="Whose run is which. Default: runs.csv beside the task file."),
    ] = None,
    write_index: Annotated[
        Path | None, typer.Option("--write-index", metavar="FILE", help="Also draft an index. Never overwrites.")
    ] = None,
    all_runs: Annotated[bool, typer.Option("--all", help="Rank every run, as a team comparing its own wants.")] = False,
    out: Annotated[
        Path | None, typer.Option("--out", metavar="DIR", help="The folder for the report. Default: reports/.")
    ] = None,
    private: Annotated[
        Path | None,
        typer.Option("--private", metavar="DIR", help="Also write team sheets and error browsers, which show gold."),
    ] = None,
    task: TaskOption = None,
    seed: SeedOption = 0,
    json: JsonOption = False,
    force: ForceOption = False,
) -> None:
    """Score and rank all runs, test who really won, and write a report that is safe to publish."""
    from harness.cli import scoreboard
    from harness.evaluation.ranking import rank_inbox
    from harness.report.writing import check_folders
    from harness.submission import index as indexes
    from harness.submission.inbox import collect
    from harness.task.loading import load_task

    loaded = load_task(task)
    out = out or loaded.root / "reports"
    check_folders(out, private)
    inbox = collect(loaded, paths or (), index=index, limit=not all_runs)
    if write_index is not None:
        indexes.write_index(loaded, inbox, write_index)
        warn(f"Index drafted: {write_index}")
    result = rank_inbox(loaded, inbox, all_runs=all_runs, seed=seed)
    scoreboard.warn_of_field(result)
    say_json(result.to_json()) if json else scoreboard.show_leaderboard(result)
    _report(result, out, force, private, quiet=json)


def _report(result: object, out: Path, force: bool, private: Path | None = None, *, quiet: bool = True) -> None:
    from harness.report.writing import write_report

    tell = warn if quiet else say
    tell(f"Report: {write_report(result, out, private=private, force=force)}")
    if private is not None:
        tell(f"Private report, not for publication: {private}")
