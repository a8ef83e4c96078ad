"""What can be said only of all runs together: their order, copies, the limit per team, and identical runs."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from harness.output import digest
from harness.problems import Problem, listed, quoted
from harness.submission.runs import Inbox, Run, Skipped


@dataclass(frozen=True)
class Found:
    """A run, its place among its team's, and the archive that it came in."""

    run: Run
    order: tuple[Any, ...] = ()
    archive: Path | None = None


def settle(entries: Iterable[Found | Skipped], max_runs: int | None, *, copies: bool) -> Inbox:
    """Order the runs; with `copies`, count an archived copy once; then apply the limit and flag identical runs."""
    entries = list(entries)
    found = sorted((entry for entry in entries if isinstance(entry, Found)), key=lambda entry: entry.order)
    skipped = [entry for entry in entries if isinstance(entry, Skipped)]
    contents = {entry.run: _content(entry.run) for entry in found}
    originals = _originals(found, contents) if copies else {}
    for run, original in originals.items():
        problem = Problem("copy", "note", f"a copy of {quoted(original.file, 200)}, which counts in its place.")
        skipped.append(Skipped(run.file, problem, run.team))

    twins: dict[tuple[str, str], list[Run]] = {}
    runs = [entry.run for entry in found if entry.run not in originals]
    for run in runs:
        if run.valid and run.status != "withdrawn":
            twins.setdefault((run.track, contents[run]), []).append(run)
    sent: Counter[tuple[str, str]] = Counter()
    for n, run in enumerate(runs):
        if others := [twin.file for twin in twins.get((run.track, contents[run]), ()) if twin is not run]:
            message = f"the predictions are identical to those of {', '.join(others[:3])}."
            run = replace(run, problems=(*run.problems, Problem("identical-run", "note", message, count=len(others))))
        if run.valid and run.status == "ranked":  # an invalid run uses up nothing, as on hosting platforms
            sent[run.team, run.track] += 1
            if max_runs is not None and sent[run.team, run.track] > max_runs:
                message = f"{listed([run.team])} has more runs than max_runs = {max_runs}; only the first ones count."
                run = replace(
                    run, status="surplus", problems=(*run.problems, Problem("too-many-runs", "note", message))
                )
        runs[n] = run
    return Inbox(tuple(runs), tuple({entry.file: entry for entry in skipped}.values()))


def _content(run: Run) -> str:
    """A hash of the predictions, which packing into another format leaves as it is."""
    return digest(repr(run.problems).encode(errors="replace") if run.codes is None else run.codes.tobytes())


def _originals(found: list[Found], contents: dict[Run, str]) -> dict[Run, Run]:
    """Each archived copy's original: a loose run of the team, or the same file in an earlier archive.

    Equal runs side by side are separate runs, and so are separate uploads.
    """
    loose: dict[tuple[str, str, str], list[Run]] = {}
    whole: dict[str, set[tuple[str, str]]] = {}
    for entry in found:
        run = entry.run
        whole.setdefault(run.file, set()).add((run.track, contents[run]))
        if entry.archive is None:
            loose.setdefault((run.team.casefold(), run.track, contents[run]), []).append(run)
    originals = {}
    seen: Counter[object] = Counter()
    first: dict[object, Found] = {}
    for entry in (entry for entry in found if entry.archive is not None):
        run = entry.run
        key = (run.team.casefold(), run.track, contents[run])
        nth = seen[key, entry.archive]
        seen[key, entry.archive] += 1
        earlier = first.setdefault((key, nth, entry.order[:2], frozenset(whole[run.file])), entry)
        if nth < len(loose.get(key, ())):
            originals[run] = loose[key][nth]
        elif earlier is not entry:
            originals[run] = earlier.run
    return originals
