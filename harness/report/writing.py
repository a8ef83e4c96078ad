"""Writing any result's report."""

from importlib import import_module
from pathlib import Path

from harness.output import publish
from harness.problems import HarnessError
from harness.report.model import Report

# A result's type -> the function in this package that makes its Report. Each is imported only when it is needed.
_REPORTS = {
    "Leaderboard": "leaderboard.leaderboard_report",
}


def write_report(result: object, out: str | Path, *, private: str | Path | None = None, force: bool = False) -> Path:
    """Write a result's report into the folder `out`, and return its main page.

    Pages that quote items or gold are written only if `private` names a folder for them, outside `out`.
    """
    kind = type(result).__name__
    if kind not in _REPORTS:
        raise HarnessError(f"A {kind} has no report. These results have one: {', '.join(_REPORTS)}.")
    module, function = _REPORTS[kind].split(".")
    report: Report = getattr(import_module(f"harness.report.{module}"), function)(result)
    publish(Path(out), report.files, owner=f"report:{module}", force=force)
    return Path(out) / next(iter(report.files))
