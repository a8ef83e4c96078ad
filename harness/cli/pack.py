"""`harness pack`."""

from pathlib import Path
from typing import Annotated

import typer

from harness.cli.console import say, say_json, warn_problems
from harness.cli.options import ForceOption, JsonOption, TaskOption, TrackOption


def pack(
    runs: Annotated[list[Path], typer.Argument(metavar="RUN", help="Run files or folders, numbered in this order.")],
    team: Annotated[str, typer.Option(metavar="NAME", help="The team's name.")],
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="The zip, or a folder for it. Default: the current folder.")
    ] = None,
    description: Annotated[
        str, typer.Option(metavar="TEXT", help="A few words on the systems, for the manifest.")
    ] = "",
    track: TrackOption = None,
    task: TaskOption = None,
    as_json: JsonOption = False,
    force: ForceOption = False,
) -> None:
    """Validate runs, then write the package that the task asks for."""
    from harness.submission import packing
    from harness.submission.inbox import check
    from harness.task.loading import load_task

    loaded = load_task(task)
    inbox = check(loaded, runs, track=track)
    for run in inbox.runs:
        warn_problems(run.file, run.problems if run.valid else ())
    for entry in inbox.skipped:
        warn_problems(f"{entry.file} (left out)", [entry.problem])
    paths = packing.pack(loaded, inbox, team=team, out=out, description=description, force=force)
    if as_json:
        say_json({"format": 1, "packages": list(map(str, paths))})
    else:
        say("\n".join(map(str, paths)))
