"""One file as runs of teams on tracks: by the index's rows for it, or by its own papers, name and content."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from harness.formats.sources import Unreadable
from harness.problems import Problem
from harness.submission.alignment import Aligner, read
from harness.submission.arrivals import Arrival
from harness.submission.field import Found
from harness.submission.index import Listing
from harness.submission.matching import Predictions
from harness.submission.runs import Run, Skipped
from harness.submission.teams import Naming, naming, order_of, team_of
from harness.submission.tracks import by_content, looks_like_a_run, named_tracks
from harness.task.spec import Track

UNLISTED = Problem("not-in-index", "note", "the index does not list this file, so it is not ranked.")

# Even if a file of these kinds holds nothing, it was sent as a run. Descriptions come as .txt, .pdf and .doc.
_DATA_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".xlsx", ".zip", ".gz", ".tgz", ".tar")


def place(
    aligner: Aligner,
    arrival: Arrival,
    name: Naming,
    only: Track | None = None,
    *,
    insist: bool = False,
    allow: frozenset[str] = frozenset(),
) -> list[Found | Skipped]:
    """A file's runs, or why it has none. With `insist` it is a run whatever it holds, if only an invalid one."""
    task = aligner.task
    team = team_of(task, arrival, name)
    named = named_tracks(task, arrival, name)
    if only and not insist and named and only not in named:
        return [Skipped(arrival.file, Problem("no-track", "note", "the file is for another track."), team)]
    tracks = [only] if only else named or list(task.tracks.values()) or [task.track()]
    is_claimed = any(track.name in arrival.tracks for track in tracks)
    extension = arrival.file.lower()
    was_sent_as_run = is_claimed or (len(tracks) == 1 and extension.endswith(_DATA_SUFFIXES))

    readings = read(arrival.source)
    doubt: Problem | None = None
    if isinstance(readings, Problem):
        doubt = readings
        aligned = {track.name: Predictions(None, (readings,)) for track in (tracks if is_claimed else tracks[:1])}
    elif len(tracks) == 1 or is_claimed:
        aligned = {t.name: aligner.explained(readings, t, aligner.align(readings, t, allow)) for t in tracks}
        if not any(map(looks_like_a_run, aligned.values())):
            doubt = Problem("not-a-run", "error", "the file holds neither ids nor labels of any track.")
    else:
        aligned, doubt = by_content(aligner, readings, tracks, allow)
        if doubt and doubt.kind == "ambiguous-track":
            aligned = {track: Predictions(None, (doubt, *found.problems)) for track, found in aligned.items()}
    has_a_row_per_item = any(found.coverage == 1 for found in aligned.values()) and len(tracks) == 1
    if doubt and not (insist or was_sent_as_run or has_a_row_per_item):
        is_aside = doubt.kind in ("not-a-run", "unreadable") and not extension.endswith(_DATA_SUFFIXES)
        return [Skipped(arrival.file, replace(doubt, severity="note") if is_aside else doubt, team)]
    order = order_of(task, arrival, name)
    location = f"{arrival.path}!{arrival.member}" if arrival.member else str(arrival.path)
    run = partial(Run, arrival.file, team, record=arrival.record, location=location)
    archive = arrival.path if arrival.member else None
    return [
        Found(run(track, own.codes, arrival.problems + own.problems), order, archive) for track, own in aligned.items()
    ]


def place_listed(
    aligner: Aligner, name: str, contents: Iterable[Arrival], listings: list[Listing]
) -> list[Found | Skipped]:
    """The runs of a file that the index lists. A row that names a whole archive stands for the runs inside it."""
    entries: list[Found | Skipped] = []
    served: set[Listing] = set()
    elsewhere: list[Arrival] = []  # named for another track than the index says
    for arrival in contents:
        exact = [listing for listing in listings if listing.member == arrival.member]
        around = [x for x in listings if not x.member or arrival.member.startswith(x.member + "!")]
        placed = {listing: _as_listed(aligner, arrival, listing, insist=bool(exact)) for listing in exact or around}
        runs = [(listing, entry) for listing, own in placed.items() for entry in own if isinstance(entry, Found)]
        served.update(listing for listing, _ in runs)
        skipped = [entry for own in placed.values() for entry in own if isinstance(entry, Skipped)]
        entries += [entry for _, entry in runs] or skipped[:1] or [Skipped(arrival.file, UNLISTED)]
        if not runs and skipped and skipped[0].problem.kind == "no-track":
            elsewhere.append(arrival)
    for listing in (listing for listing in listings if listing not in served):
        file = name + f"!{listing.member}" * bool(listing.member)
        reason = (
            "the archive has no such member." if listing.member else "it has no run for this track. List a.zip!member."
        )
        is_overruled = len(elsewhere) == 1 and not served and not listing.member
        arrival = (
            elsewhere[0] if is_overruled else Arrival(Unreadable(file, reason), listing.path, listing.member, file)
        )
        entries = [entry for entry in entries if not (isinstance(entry, Skipped) and entry.file == arrival.file)]
        entries += _as_listed(aligner, arrival, listing, insist=True)
    return entries


def _as_listed(aligner: Aligner, arrival: Arrival, listing: Listing, *, insist: bool) -> list[Found | Skipped]:
    track = aligner.task.track(listing.track) if listing.track else None
    entries = place(aligner, arrival, naming(arrival), track, insist=insist, allow=listing.allow)
    for n, entry in enumerate(entries):
        if isinstance(entry, Found):
            team = listing.team or entry.run.team
            run = replace(entry.run, team=team, status=listing.status, allow=listing.allow, note=listing.note)
            entries[n] = replace(entry, run=run, order=replace(entry.order, line=listing.line))
    return entries
