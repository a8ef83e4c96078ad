"""The demo: a synthetic task, the bundled systems' runs on it, and its leaderboard."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from harness.corpus.synthetic import write_demo_workspace
from harness.evaluation.ranking import rank_inbox
from harness.evaluation.standings import Leaderboard
from harness.experiment.discovery import systems
from harness.experiment.failures import Failure
from harness.experiment.running import run
from harness.report.writing import write_report
from harness.submission.inbox import collect
from harness.task.loading import load_task

if TYPE_CHECKING:
    import pandas as pd

SYSTEMS = ("char-cnn", "ensemble", "ann", "baseline", "majority")  # the slowest first, so that the cores end together
_FLOOR = "majority"


@dataclass(frozen=True)
class Demo:
    """The demo's leaderboard, the main page of its report, and the systems that are not on it."""

    leaderboard: Leaderboard
    report: Path
    left_out: tuple[Failure, ...]  # for want of an optional library
    failures: tuple[Failure, ...]

    def to_dataframe(self) -> "pd.DataFrame":
        """The leaderboard's rows."""
        return self.leaderboard.to_dataframe()

    def _repr_html_(self) -> str:
        return self.leaderboard._repr_html_()


def demo(folder: Path | str = "harness-demo", *, seed: int = 0, force: bool = False) -> Demo:
    """Make the demo's workspace in a folder, run the bundled systems that are installed, and write the report."""
    task = load_task(write_demo_workspace(folder, seed, force=force))
    catalogue = systems(task)
    obstacles = {name: obstacle for name in SYSTEMS if (obstacle := catalogue.find(name).obstacle)}
    experiment = run([name for name in SYSTEMS if name not in obstacles], task=task, seed=seed, force=force)
    # An index could say this too, but would then keep the user's own runs off the leaderboard until they were listed.
    inbox = collect(task)
    runs = tuple(replace(own, status="baseline") if own.team == _FLOOR else own for own in inbox.runs)
    board = rank_inbox(task, replace(inbox, runs=runs), seed=seed)
    report = write_report(board, Path(folder) / "reports", force=force)
    return Demo(board, report, tuple(Failure(*pair) for pair in obstacles.items()), experiment.failures)
