"""The phases of a hosted task, with every date, track and submission cap settled."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from harness.problems import HarnessError, quoted
from harness.task.spec import Phase, Track
from harness.task.task import Task

# Each score tells a little about private gold, so a phase that has any allows few submissions by default.
PRIVATE_CAP, PUBLIC_CAP = 10, 1000

_ALWAYS = Phase("Open", date(2000, 1, 1))
_SECOND = timedelta(seconds=1)


@dataclass(frozen=True)
class Period:
    """A phase as a platform runs it. Times are in UTC, and both ends are part of it."""

    name: str
    start: datetime
    end: datetime | None
    tracks: tuple[Track, ...]
    public: bool  # whether all its gold is public
    cap: int
    daily_cap: int


def schedule(task: Task) -> list[Period]:
    """The task's phases in order or, if it has none, one that is always open."""
    phases = task.phases or (_ALWAYS,)
    starts = [_moment(task, phase, phase.start, time.min) for phase in phases]
    periods = []
    for phase, start, following in zip(phases, starts, [*starts[1:], None], strict=True):
        end = following if phase.end is None else _moment(task, phase, phase.end, time.max)
        if end is not None and following is not None and end > following:
            raise _fault(
                task,
                phase,
                f"ends at {timestamp(end)} UTC, after the next one starts at {timestamp(following)}. A date without a "
                "time counts as that whole day. List the phases in order, without overlap.",
            )
        if end is not None and end == following:  # Codabench wants a gap between phases
            end -= _SECOND
        if end is not None and end <= start:
            raise _fault(task, phase, "ends before it starts. List the phases in order, and check their dates.")
        tracks = _tracks(task, phase)
        public = all(task.splits[track.split].public for track in tracks)
        periods.append(Period(phase.name, start, end, tracks, public, *_caps(task, phase, len(tracks), public=public)))
    return periods


def timestamp(moment: datetime) -> str:
    """`2027-03-01 23:59:59`."""
    return moment.replace(tzinfo=None).isoformat(" ", "seconds")


def _moment(task: Task, phase: Phase, value: datetime | date | str, hour: time) -> datetime:
    """A date stands for its first or last second, and a time without an offset is in UTC."""
    if isinstance(value, str):
        try:
            value = date.fromisoformat(value) if len(value) <= len("2027-03-01") else datetime.fromisoformat(value)
        except ValueError:
            raise _fault(
                task, phase, f"has the date {quoted(str(value))}. Write 2027-03-01 or 2027-03-01T12:00:00Z."
            ) from None
    moment = value if isinstance(value, datetime) else datetime.combine(value, hour)
    return moment.replace(microsecond=0, tzinfo=moment.tzinfo or UTC).astimezone(UTC)


def _tracks(task: Task, phase: Phase) -> tuple[Track, ...]:
    tracks = [task.track(name) for name in dict.fromkeys(phase.tracks or task.tracks)]
    scorable = tuple(track for track in tracks if task.gold(track) is not None)
    if not scorable or (phase.tracks and len(scorable) < len(tracks)):
        blind = next(track for track in tracks if track not in scorable)
        raise _fault(task, phase, f"cannot score the track {quoted(blind.name)}, which has no gold. Add its gold.")
    return scorable


def _caps(task: Task, phase: Phase, tracks: int, *, public: bool) -> tuple[int, int]:
    """Submissions for each participant, in all and per day. Left unsaid, the platform would allow 100 and 5."""
    if any(cap is not None and cap < 1 for cap in (phase.max_submissions, phase.max_submissions_per_day)):
        raise _fault(task, phase, "allows no submission. Its caps must be 1 or more.")
    rules = task.submission
    uploads = tracks if "{track}" in rules.package else 1
    cap = phase.max_submissions or (PUBLIC_CAP if public else (rules.max_runs or PRIVATE_CAP) * uploads)
    return cap, phase.max_submissions_per_day or cap


def _fault(task: Task, phase: Phase, what: str) -> HarnessError:
    return HarnessError(f"{task.file}: the phase {quoted(phase.name)} {what}")
