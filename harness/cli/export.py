"""`export kit`, `export codabench` and `export kaggle`."""

from pathlib import Path
from typing import Annotated

import typer

from harness.cli.console import say, say_json, say_table
from harness.cli.options import ForceOption, JsonOption, SeedOption, TaskOption, TrackOption

export = typer.Typer(
    help="Write the participants' kit, or a bundle for a hosting platform.", rich_markup_mode=None, no_args_is_help=True
)

OutOption = Annotated[Path, typer.Option("--out", metavar="PATH", help="A folder, or a file that ends in .zip.")]
WithholdOption = Annotated[
    list[str] | None,
    typer.Option("--withhold", metavar="SPLIT", help="Keep a split out of the kit, to release later. Repeat for each."),
]
AcceptOption = Annotated[
    list[str] | None,
    typer.Option("--accept", metavar="LEAK", help="Release a leak that `harness audit` names. Repeat for each."),
]


@export.command()
def kit(
    out: OutOption,
    withhold: WithholdOption = None,
    accept: AcceptOption = None,
    task: TaskOption = None,
    json: JsonOption = False,
    force: ForceOption = False,
) -> None:
    """Write what participants get: a task file, the data without private gold, a sample submission and instructions."""
    from harness.export.kit import export_kit

    path = export_kit(task, out, withhold=withhold or (), accept=accept or (), force=force)
    say_json({"format": 1, "path": str(path)}) if json else say(f"Kit, for participants: {path}")


@export.command()
def codabench(
    out: OutOption,
    withhold: WithholdOption = None,
    accept: AcceptOption = None,
    task: TaskOption = None,
    json: JsonOption = False,
    force: ForceOption = False,
) -> None:
    """Write a Codabench competition bundle, after rehearsing its scoring program. It holds the private gold."""
    from harness.export.codabench import export_codabench
    from harness.export.schedule import schedule, timestamp
    from harness.task.loading import load_task

    loaded = load_task(task)
    path = export_codabench(loaded, out, withhold=withhold or (), accept=accept or (), force=force)
    if json:
        say_json({"format": 1, "path": str(path)})
        return
    rows = [
        (
            period.name,
            timestamp(period.start) if loaded.phases else "now",
            timestamp(period.end) if period.end else "no end",
            ", ".join(track.name for track in period.tracks),
            "public" if period.public else "private",
            period.cap,
        )
        for period in schedule(loaded)
    ]
    say_table(["Phase", "From (UTC)", "To (UTC)", "Tracks", "Gold", "Submissions"], rows, right=(5,))
    say("\nRehearsed: in each phase the gold scores 1 and the sample submission is accepted.")
    released = [name for name in loaded.splits if name not in (withhold or ())]
    say(f"The kit gives participants these splits from the first day (see --withhold): {', '.join(released)}.")
    say(f"Bundle, to upload and never to share: {path}")


@export.command()
def kaggle(
    out: OutOption,
    track: TrackOption = None,
    public: Annotated[
        float, typer.Option("--public", metavar="SHARE", help="The share of the items on the public leaderboard.")
    ] = 0.3,
    accept: AcceptOption = None,
    task: TaskOption = None,
    seed: SeedOption = 0,
    json: JsonOption = False,
    force: ForceOption = False,
) -> None:
    """Write Kaggle's solution and sample files for one track, divided by class with each group on one side."""
    from harness.export.kaggle import export_kaggle

    path = export_kaggle(task, out, track=track, public=public, seed=seed, accept=accept or (), force=force)
    if json:
        say_json({"format": 1, "path": str(path)})
    else:
        say(f"Kaggle files: {path}\nShare test.csv and sample_submission.csv. solution.csv holds the gold.")
