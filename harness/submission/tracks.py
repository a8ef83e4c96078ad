"""Which tracks a file is for: by its papers, its name or its content, and never by a guess."""

from fnmatch import fnmatchcase

from harness.formats.readings import Readings
from harness.problems import Problem, listed
from harness.submission.alignment import Aligner
from harness.submission.arrivals import Arrival
from harness.submission.matching import Predictions
from harness.submission.teams import Naming, name_fields
from harness.task.spec import Track
from harness.task.task import Task


def named_tracks(task: Task, arrival: Arrival, name: Naming) -> list[Track]:
    """The tracks that a file's manifest or record names; else its `match` globs, its name's pattern or a folder."""
    tracks = list(task.tracks.values())
    if claimed := [track for track in tracks if track.name in arrival.tracks]:
        return claimed
    paths = {text.casefold() for text in (name.path, name.parts[-1], arrival.inner)}

    def matches(glob: str) -> bool:
        from_workspace = {arrival.file.casefold()} if "/" in glob else set()
        return any(fnmatchcase(path, glob.casefold()) for path in paths | from_workspace)

    globbed = [track for track in tracks if any(map(matches, track.match))]
    spelt = name_fields(task, name).get("track", "").casefold()
    folders = {part.casefold() for part in (*name.parts[:-1], arrival.path.parent.name)}
    by_name = [t for t in tracks if t.name.casefold() == spelt] or [t for t in tracks if t.name.casefold() in folders]
    return [track for track in globbed if track in by_name] or globbed or by_name


def looks_like_a_run(found: Predictions) -> bool:
    """Whether a file was meant as a run, valid or not."""
    return found.codes is not None or found.keyed >= 0.3 or found.labelled >= 0.3


def by_content(
    aligner: Aligner, readings: Readings, tracks: list[Track], allow: frozenset[str]
) -> tuple[dict[str, Predictions], Problem | None]:
    """Of some tracks, those that a file fits best; and the reason, if that does not settle it."""
    tried: dict[tuple[str, str, object], Predictions] = {}
    found = {}
    for track in tracks:
        key = (track.split, track.label, aligner.task.labels(track))
        tried[key] = found[track.name] = tried.get(key) or aligner.align(readings, track, allow)

    def rank(track: Track) -> tuple[bool, float]:
        return found[track.name].codes is not None, found[track.name].fit

    closest = max(tracks, key=rank)
    if not looks_like_a_run(found[closest.name]):
        message = "the file holds neither ids nor labels of any track."
        return {closest.name: found[closest.name]}, Problem("not-a-run", "error", message)
    # A track is served by the column that fits it, unless that column fits another track better.
    fitting = [
        track
        for track in tracks
        if rank(track) == rank(closest)
        or (
            track.split == closest.split
            and found[track.name].labelled >= 0.5
            and found[track.name].column != found[closest.name].column
        )
    ]
    rivals = [t for t in fitting if any(_indistinguishable(t, other, found) for other in fitting if other is not t)]
    if rivals:
        message = (
            f"the file fits the tracks {listed(track.name for track in rivals)}, which cannot be told apart. Name the "
            "track with --track, in the file's name or in the index."
        )
        return {closest.name: found[closest.name]}, Problem("ambiguous-track", "error", message)
    return {track.name: found[track.name] for track in fitting}, None


def _indistinguishable(one: Track, other: Track, found: dict[str, Predictions]) -> bool:
    """Whether serving both tracks would be a guess: not so for two columns, nor for two metrics of one column."""
    if one.split != other.split:
        return True
    if one.label != other.label:
        return found[one.name].column == found[other.name].column
    return one.metric == other.metric and one.labels == other.labels and not (one.match and one.match == other.match)
