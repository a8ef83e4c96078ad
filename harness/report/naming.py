"""What a track's runs are called in tables, and where their pages are."""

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
    short: dict[str, str]  # the file's name, without folders and extension where that is enough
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
    """By file, a name that no other run of the team has."""
    stems = {run.file: PurePosixPath(run.file.rpartition("!")[2] or run.file).stem for run in runs}
    uses = Counter((run.team, stems[run.file]) for run in runs)
    return {run.file: stems[run.file] if uses[run.team, stems[run.file]] == 1 else run.file for run in runs}


def _named(track: TrackResult, stem: str) -> NamedTrack:
    short = short_names(track.runs)
    rows = Counter(run.team for run in track.table)
    full = {
        run.file: short[run.file]
        if short[run.file].casefold().startswith(run.team.casefold())
        else f"{run.team}: {short[run.file]}"
        for run in track.runs
    }
    names = full | {run.file: run.team for run in track.table if rows[run.team] == 1}
    files = sorted(full)  # not by rank, so that a run keeps its address when the ranking changes
    return NamedTrack(track, stem, short, names, dict(zip(files, slugs(map(full.__getitem__, files)), strict=True)))
