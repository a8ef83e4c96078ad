"""What can be said only of all runs together: their order, copies, the limit per team, and identical runs."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from math import inf
from pathlib import Path

from harness.output import digest
from harness.problems import Problem, listed, quoted
from harness.submission.runs import Inbox, Run, Skipped


@dataclass(frozen=True)
class Order:
    """What is known of a run's place among its team's, weightiest first."""

    line: int = 0  # in the index
    upload: int = 0
    number: float = inf
    package: list[tuple[int, str]] = field(default_factory=list)
    name: list[tuple[int, str]] = field(default_factory=list)


@dataclass(frozen=True)
class Found:
    """A run, its place among its team's, and the archive that it came in."""

    run: Run
    order: Order = field(default_factory=Order)
    archive: Path | None = None


def in_order(found: list[Found]) -> list[Found]:
    """Each team's runs in their order. Where numbers repeat, each package counted from 1, so packages go in turn."""
    numbers = Counter((f.run.team, f.run.track, f.order.upload, f.order.number) for f in found if f.order.number < inf)
    restarted = {key[:2] for key, count in numbers.items() if count > 1}

    def key(entry: Found) -> tuple[object, ...]:
        order = entry.order
        package = order.package if (entry.run.team, entry.run.track) in restarted else []
        return order.line, order.upload, package, order.number, order.name

    return sorted(found, key=key)


def settle(entries: Iterable[Found | Skipped], max_runs: int | None, *, indexed: bool) -> Inbox:
    """Order the runs, apply the limit and flag identical runs. Without an index, also merge spellings and copies."""
    entries = list(entries)
    found = [entry for entry in entries if isinstance(entry, Found)]
    found = in_order(found if indexed else _one_spelling(found))
    skipped = [entry for entry in entries if isinstance(entry, Skipped)]
    contents = {entry.run: _content(entry.run) for entry in found}
    originals = _originals(found, contents) if not indexed else {}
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


def _one_spelling(found: list[Found]) -> list[Found]:
    """Teams whose names differ only in case are one team, under a spelling with capitals if there is one."""
    spellings = {team.casefold(): team for team in sorted({entry.run.team for entry in found}, reverse=True)}
    return [replace(entry, run=replace(entry.run, team=spellings[entry.run.team.casefold()])) for entry in found]


def _content(run: Run) -> str:
    """A hash of the predictions, which packing into another format leaves as it is."""
    return digest(repr(run.problems).encode(errors="replace") if run.codes is None else run.codes.tobytes())


def _originals(found: list[Found], contents: dict[Run, str]) -> dict[Run, Run]:
    """Each archived copy's original: a loose run of the team, or the same file in an archive of the same name.

    Equal runs side by side are separate runs, and so are those of separate uploads and packages.
    """
    loose: dict[tuple[str, str, str], list[Run]] = {}
    whole: dict[str, set[tuple[str, str]]] = {}
    for entry in found:
        run = entry.run
        whole.setdefault(run.file, set()).add((run.track, contents[run]))
        if entry.archive is None:
            loose.setdefault((run.team, run.track, contents[run]), []).append(run)
    originals = {}
    seen: Counter[object] = Counter()
    first: dict[object, Found] = {}
    for entry in (entry for entry in found if entry.archive is not None):
        run = entry.run
        key = (run.team, run.track, contents[run])
        nth = seen[key, entry.archive]
        seen[key, entry.archive] += 1
        earlier = first.setdefault(
            (key, nth, entry.order.upload, repr(entry.order.package), frozenset(whole[run.file])), entry
        )
        if nth < len(loose.get(key, ())):
            originals[run] = loose[key][nth]
        elif earlier is not entry:
            originals[run] = earlier.run
    return originals
