"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

TaskOption = Annotated[
    Path | None, typer.Option("--task", metavar="PATH", help="The task file. Default: the nearest task.toml upwards.")
]
TrackOption = Annotated[str | None, typer.Option("--track", metavar="TRACK", help="The track's name.")]
SeedOption = Annotated[int, typer.Option("--seed", metavar="N", min=0, max=2**31 - 1, help="Seed for all chance.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON in place of a table.")]
ForceOption = Annotated[
    bool, typer.Option("--force", help="Also replace files that the harness did not write, or that were edited.")
]
