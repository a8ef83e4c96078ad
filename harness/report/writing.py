"""Writing any result's report."""

from importlib import import_module
from pathlib import Path

from harness.output import publish
from harness.problems import HarnessError
from harness.report.model import PRIVATE_MARKER, Report

# A result's type -> the function in this package that makes its Report. Each is imported only when it is needed.
_REPORTS = {
    "Exploration": "explore.exploration_report",
    "Comparison": "single.comparison_report",
    "CrossValidation": "cv_page.cv_report",
    "Leaderboard": "leaderboard.leaderboard_report",
    "RunResults": "single.runs_report",
    "Scores": "single.scores_report",
    "Tuning": "tune_page.tune_report",
}


def write_report(result: object, out: str | Path, *, private: str | Path | None = None, force: bool = False) -> Path:
    """Write a result's report into the folder `out`, and return its main page.

    Pages that quote items or gold are written only if `private` names a folder for them, outside `out`.
    """
    kind, out = type(result).__name__, Path(out)
    if kind not in _REPORTS:
        raise HarnessError(f"A {kind} has no report. These results have one: {', '.join(_REPORTS)}.")
    if private is not None and kind != "Leaderboard":
        raise HarnessError(f"Only a leaderboard has a private report, and this is a {kind}. Leave `private` out.")
    check_folders(out, None if private is None else Path(private))
    page = _write(_REPORTS[kind], result, out, force)
    if private is not None:
        _write("private.private_report", result, Path(private), force)
    return page


def check_folders(out: Path, private: Path | None) -> None:
    """Refuse folders that would let private pages be published with a report."""
    for folder in (out, private):
        if folder is not None and folder.is_file():
            raise HarnessError(f"{folder} is a file, and a report is a folder of files. Name a folder.")
    if marker := next(out.rglob(PRIVATE_MARKER), None):
        raise HarnessError(
            f"{marker.parent} holds a private report, which would be published with this one. "
            "Move it, or write elsewhere."
        )
    if private is None:
        return
    if private.resolve().is_relative_to(out.resolve()) or (private / "leaderboard.md").exists():
        raise HarnessError(
            f"{private} is in a report that is meant to be published, and private pages show gold labels. "
            "Give --private a folder of its own, outside the report."
        )


def _write(maker: str, result: object, folder: Path, force: bool) -> Path:
    module, function = maker.split(".")
    report: Report = getattr(import_module(f"harness.report.{module}"), function)(result)
    publish(folder, report.files, owner=f"report:{function}", force=force)
    return folder / next(iter(report.files))
