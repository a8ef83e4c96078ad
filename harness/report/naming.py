"""What a track's runs are called in tables, and where their pages are."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from harness.evaluation.results import RunResult
from harness.evaluation.standings import Leaderboard, TrackResult
from harness.report.model import Cell
from harness.report.text import slugs


@dataclass(frozen=True)
class NamedTrack:
    """A track's result with a stem for its files, and by each run's file its names and stem."""

    result: TrackResult
    stem: str
    short: dict[str, str]  # among the team's runs
    names: dict[str, str]  # the team, and the short name too where the leaderboard has the team twice
    stems: dict[str, str]

    @property
    def path(self) -> str:
        return f"tracks/{self.stem}.html"

    def run_path(self, run: RunResult) -> str:
        return f"tracks/{self.stem}/{self.stems[run.file]}.html"

    def run_cell(self, run: RunResult) -> Cell:
        """A row's heading, linked to the run's page."""
        return Cell(self.names[run.file], link=self.run_path(run))


def named_tracks(board: Leaderboard) -> list[NamedTrack]:
    """Every track, in the task's order."""
    return [_named(track, stem) for track, stem in zip(board.tracks.values(), slugs(board.tracks), strict=True)]


def short_names(runs: Sequence[RunResult]) -> dict[str, str]:
    """By file, a name that none of the team's other runs in the track has."""
    names = {run.file: _trimmed(run) for run in runs}
    uses = Counter((run.team, run.track, names[run.file]) for run in runs)
    namesakes: dict[tuple[str, str], set[str]] = {}
    for run in runs:
        if uses[run.team, run.track, names[run.file]] > 1:
            namesakes.setdefault((run.team, names[run.file]), set()).add(run.file)
    for files in namesakes.values():
        names |= _told_apart(files)
    return names


def _told_apart(files: set[str]) -> dict[str, str]:
    """Each path without the parts that all of them have: `exp1` for `runs/team/exp1/answer.csv`."""
    parts = {file: re.split("[/!]", file) for file in files}
    shared = set.intersection(*map(set, parts.values()))
    names = {file: "/".join(part for part in own if part not in shared) for file, own in parts.items()}
    return names if len(set(names.values()) - {""}) == len(files) else {file: file for file in files}


def full_name(run: RunResult, short: str) -> str:
    """`team: run`, or the run alone where its name starts with the team's."""
    return short if f"{short}-".startswith(f"{run.team}-") else f"{run.team}: {short}"


def _trimmed(run: RunResult) -> str:
    """The file's name without what a page says anyway: folders, extension, team and track."""
    stem = PurePosixPath(run.file.rpartition("!")[2] or run.file).stem
    stem = re.sub(f"^{re.escape(run.team)}[-_ ](?=.)", "", stem, flags=re.IGNORECASE)
    return re.sub(f"(?<=.)[-_ ]{re.escape(run.track)}$", "", stem, flags=re.IGNORECASE)


def _named(track: TrackResult, stem: str) -> NamedTrack:
    short, table = short_names(track.runs), track.table
    rows = Counter(run.team for run in table)
    full = {run.file: full_name(run, short[run.file]) for run in track.runs}
    names = full | {run.file: run.team for run in table if rows[run.team] == 1}
    files = sorted(full)  # not by rank, so that a run keeps its address when the ranking changes
    return NamedTrack(track, stem, short, names, dict(zip(files, slugs(full[file] for file in files), strict=True)))
