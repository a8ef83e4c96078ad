"""Runs as they were found, and the files that are none."""

from dataclasses import dataclass
from typing import Literal

from harness.problems import Problem
from harness.scoring.metrics import Codes
from harness.submission.record import Record

Status = Literal["ranked", "baseline", "late", "withdrawn", "surplus"]


@dataclass(frozen=True, eq=False)
class Run:
    """One team's predictions for one track."""

    file: str
    team: str
    track: str
    codes: Codes | None  # one per item of the split, -1 for no class; None if the run is invalid
    problems: tuple[Problem, ...] = ()
    status: Status = "ranked"  # `surplus` is past `max_runs`
    allow: frozenset[str] = frozenset()
    note: str = ""
    record: Record | None = None
    location: str = ""  # the absolute form of `file`, which is never published

    @property
    def valid(self) -> bool:
        return self.codes is not None


@dataclass(frozen=True)
class Skipped:
    """A file that is no run of any track, and why."""

    file: str
    problem: Problem
    team: str | None = None


@dataclass(frozen=True)
class Inbox:
    """Every file that was looked at. A team's runs are in their order."""

    runs: tuple[Run, ...]
    skipped: tuple[Skipped, ...] = ()
