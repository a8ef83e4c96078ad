"""The scoring program's steps, as they run on a platform's worker.

Participants read all that it prints and writes, and a failed upload costs them nothing. So an upload is accepted or
rejected before any gold is read, a rejected one gets no figure, and an accepted one is scored once in each track.
"""

import json
import sys
from dataclasses import replace
from pathlib import Path

import dacite

from harness.evaluation.display import rounded
from harness.evaluation.judging import judge_of
from harness.evaluation.results import Scores
from harness.export import scoresheet
from harness.export.feedback import results_page
from harness.export.scoresheet import DIGITS, Scoresheet
from harness.problems import HarnessError, listed, quoted
from harness.submission.inbox import check
from harness.submission.runs import Inbox, Run
from harness.task.loading import load_task
from harness.task.task import Task


def main() -> None:
    """Score the upload in `INPUT/res` against `INPUT/ref`, and write the results into `OUTPUT`."""
    source, output = map(Path, sys.argv[1:3])
    sheet = dacite.from_dict(Scoresheet, json.loads((source / "ref" / scoresheet.FILE).read_bytes()))
    task = load_task(source / "ref")
    try:
        runs = _accepted(task, sheet, source / "res")
    except HarnessError as error:
        _log(f"Rejected: {error} Nothing was scored.", error=True)
        sys.exit(1)
    try:
        scores = {track: _measured(task, run) for track, run in runs.items()}
    except Exception as error:  # its message and its traceback may quote gold
        _log(f"The reference data could not be used ({type(error).__name__}). Please tell the organisers.", error=True)
        sys.exit(1)

    figures = sheet.fill(scores)
    digits = 10 if sheet.public else DIGITS
    output.mkdir(parents=True, exist_ok=True)
    for name, text in {
        "scores.json": json.dumps(figures),
        "scores.txt": "".join(f"{key}: {rounded(value, digits)}\n" for key, value in figures.items()),
        "detailed_results.html": results_page(sheet, figures, scores),
    }.items():
        (output / name).write_bytes(text.encode())
    # The log is shown live, even of an upload that the platform goes on to fail, so it has no figure.
    _log("Scored. The figures are on the leaderboard and in the detailed results.")


def _accepted(task: Task, sheet: Scoresheet, upload: Path) -> dict[str, Run]:
    """The run that counts in each track, after printing the problems that `harness validate` would."""
    blind = replace(task, splits={name: replace(split, gold=None, exclude=None) for name, split in task.splits.items()})
    inbox = check(blind, upload, track=sheet.tracks[0] if len(sheet.tracks) == 1 else None)
    prefix = task.relative(upload) + "/"
    inbox = Inbox(
        tuple(replace(run, file=_own_name(run.file, prefix)) for run in inbox.runs),
        tuple(replace(other, file=_own_name(other.file, prefix)) for other in inbox.skipped),
    )
    # A message may quote a split's ids and texts, and those of another phase may not be released yet.
    current = {task.tracks[track].split for track in sheet.tracks}
    found = [
        (run.file, problem if task.tracks[run.track].split in current else replace(problem, message=problem.summary))
        for run in inbox.runs
        for problem in run.problems
    ]
    for file, problem in dict.fromkeys([*found, *((other.file, other.problem) for other in inbox.skipped)]):
        _log(problem.located(file), error=True)
    if not all(run.valid for run in inbox.runs):
        raise HarnessError("the upload has the errors above, which `harness validate` finds too.")
    if any(other.problem.kind == "ambiguous-track" for other in inbox.skipped):
        raise HarnessError("a file could be for several tracks. Put the track in its name, or use `harness pack`.")

    chosen = {}
    for track in sheet.tracks:
        if entered := [run for run in inbox.runs if run.track == track][: task.submission.max_runs]:
            chosen[track] = entered[-1 if task.ranking.select == "last" else 0]
    if not chosen:
        raise HarnessError(f"the upload has no run for this phase's tracks: {listed(sheet.tracks)}.")
    for run in inbox.runs:
        if run is chosen.get(run.track):
            _log(f"{run.file}: accepted for the track {quoted(run.track)}.")
        else:
            why = "an upload is scored once in each track" if run.track in chosen else "this phase does not have it"
            _log(f"{run.file}: valid, but not scored for the track {quoted(run.track)}: {why}.")
    return chosen


def _own_name(file: str, prefix: str) -> str:
    return file.removeprefix(prefix) if file.startswith(prefix) else "the upload"


def _measured(task: Task, run: Run) -> Scores:
    judge = judge_of(task, task.tracks[run.track], seed=0)
    assert judge is not None
    return judge.yardstick.measure(judge.predictions(run), interval=False)


def _log(line: str, *, error: bool = False) -> None:
    """One line of UTF-8 whatever the container's locale, and whatever a file is called."""
    text = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)
    (sys.stderr if error else sys.stdout).buffer.write(text.encode() + b"\n")
