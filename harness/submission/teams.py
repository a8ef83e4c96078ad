"""Whose a file is, and its place among that team's runs, where no index says."""

import re
from dataclasses import dataclass
from posixpath import commonpath

from harness.formats.sources import natural_key
from harness.submission.arrivals import Arrival
from harness.submission.field import Order
from harness.submission.layout import name_pattern, parse, stem_of
from harness.task.task import Task

# How Codabench names the submissions in a download: by number, and on current servers by account too.
_DOWNLOAD = re.compile(r"(?:(\d+)_(.+?)_PhaseId\d+_\d{4}-\d\d-\d\d[_:]\d\d-\d\d_|ID_(\d+)_)(.*)", re.DOTALL)
_GENERIC = re.compile(r"(answer|submission|submit|res|result|prediction|pred|output|run|archive)s?[\W_]*\d*", re.I)


@dataclass(frozen=True)
class Naming:
    """A file's name, taken apart."""

    parts: tuple[str, ...]  # folders, archives and the file, without a platform's prefix
    folders: tuple[str, ...]  # those outside any team's own archive
    holder: str  # the file itself, or the team's archive that holds it
    account: str | None = None
    upload: int = 0

    @property
    def path(self) -> str:
        return "/".join(self.parts)


def naming(arrival: Arrival, inbox: str | None = None) -> Naming:
    """Take a name apart. With `inbox`, that folder of the outermost archive holds the teams."""
    outer = arrival.inner.removesuffix(f"!{arrival.member}") if arrival.member else arrival.inner
    parts = [*outer.split("/"), *filter(None, re.split("[/!]", arrival.member))]
    for n, part in enumerate(parts):
        if found := _DOWNLOAD.fullmatch(part):
            own = (found[4], *parts[n + 1 :])
            # Without an account, two uploads called `answer.zip` are not known to be one team's.
            account = found[2] or (stem_of(part) if _GENERIC.fullmatch(stem_of(found[4])) else None)
            return Naming(own, (), found[4], account, int(found[1] or found[3]))
    *folders, holder = (outer if inbox is None else arrival.member.split("!")[0].removeprefix(inbox)).split("/")
    return Naming(tuple(parts), tuple(folders), holder)


def inbox_folder(task: Task, members: list[str]) -> str | None:
    """Where in an archive the teams are, if its members lie in several folders or archives, as an inbox's do."""
    folder = commonpath([member.split("!")[0].rpartition("/")[0] for member in members] or [""])
    top = f"{folder}/" if folder else ""
    paths = [re.split("[/!]", member.removeprefix(top)) for member in members]
    tracks = {track.casefold() for track in task.tracks}
    teams = {next((part for part in path[:-1] if part.casefold() not in tracks), None) for path in paths}
    return top if len(teams - {None}) > 1 else None


def name_fields(task: Task, name: Naming) -> dict[str, str]:
    """What the task's patterns read in the names of the file and of its package."""
    tracks = tuple(task.tracks)
    packaged = parse(task.submission.package, name.holder, tracks) if name.holder != name.parts[-1] else {}
    return parse(name_pattern(task), name.parts[-1], tracks) | packaged


def team_of(task: Task, arrival: Arrival, name: Naming) -> str:
    """The manifest's team; else the account, the first folder that is not a track's, or the file's name."""
    tracks = {track.casefold() for track in task.tracks}
    folder = next((folder for folder in name.folders if folder.casefold() not in tracks), None)
    recorded = arrival.record.team if arrival.record else None
    if recorded and folder not in (None, recorded):
        from harness.output import safe_name

        recorded = recorded if safe_name(recorded) == folder else None  # the folder's name may be a safe spelling
    stem = stem_of(name.holder)
    return arrival.team or name.account or recorded or folder or name_fields(task, name).get("team") or stem


def order_of(task: Task, arrival: Arrival, name: Naming) -> Order:
    """What is known of a file's place among its team's."""
    number = float(arrival.number or name_fields(task, name).get("run") or "inf")
    package = arrival.inner.rpartition("!")[0] if arrival.member else ""
    return Order(0, name.upload, number, natural_key(stem_of(package)), natural_key(stem_of(arrival.inner)))
