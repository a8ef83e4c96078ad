"""`demo`."""

from pathlib import Path
from typing import Annotated

import typer

from harness.cli.console import say, say_json, warn
from harness.cli.options import ForceOption, JsonOption, SeedOption


def demo(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The workspace to make.")] = Path("harness-demo"),
    seed: SeedOption = 0,
    json: JsonOption = False,
    force: ForceOption = False,
) -> None:
    """Make a small synthetic task, run the bundled systems on it, and write its leaderboard. Needs no network."""
    import warnings

    from harness import demonstration
    from harness.cli import scoreboard
    from harness.experiment.failures import SystemFailedWarning

    with warnings.catch_warnings(action="ignore", category=SystemFailedWarning):  # told below, without a source line
        shown = demonstration.demo(folder, seed=seed, force=force)
    for absent in shown.left_out:
        warn(f"{absent.system} is left out. {absent.message}")
    for failure in shown.failures:
        warn(f"error: {failure}")
    warn("One made-up run is invalid on purpose, to show what a team is told:")
    scoreboard.warn_of_field(shown.leaderboard)
    say_json(shown.leaderboard.to_json()) if json else scoreboard.show_leaderboard(shown.leaderboard)
    tell = warn if json else say
    tell(f"\nReport: {shown.report}")
    tell("To start on your own data: harness init my-task --train train.csv --test test.csv")
    raise typer.Exit(1 if shown.failures else 0)
