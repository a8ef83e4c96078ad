"""A complete Codabench competition bundle."""

import json
from collections.abc import Collection, Sequence
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from harness.export import scoresheet
from harness.export.board import scoresheets, submission_rule
from harness.export.destination import deliver, stage
from harness.export.kit import kit_files
from harness.export.pages import TEMPLATES, render_page
from harness.export.program import IMAGE, scoring_program
from harness.export.rehearsal import rehearse
from harness.export.release import release
from harness.export.schedule import Period, schedule, timestamp
from harness.export.scoresheet import DIGITS, Scoresheet
from harness.formats.writing import render_zip
from harness.progress import progress
from harness.report.text import one_line, shortened
from harness.task.loading import as_task
from harness.task.task import Task

_PAGES = {"overview": "Overview", "data": "Data", "submission": "Submission", "evaluation": "Evaluation"}


def export_codabench(
    task: Task | Path | str | None,
    out: Path | str,
    *,
    withhold: Collection[str] = (),
    accept: Collection[str] = (),
    force: bool = False,
) -> Path:
    """Rehearse the bundle, then write it as a `.zip` to upload, or as a folder. It holds the private gold.

    `withhold` and `accept` apply to the bundle's kit, as in `export_kit`. A withheld split is still scored.
    """
    task = as_task(task)
    files = {"starting_kit.zip": render_zip(kit_files(task, withhold, accept))}
    periods = schedule(task)
    sheets, program = scoresheets(task, periods), scoring_program()
    with TemporaryDirectory() as scratch, progress("Rehearsing phases", len(periods)) as advance:
        staged = stage(Path(scratch), program)
        for number, (period, sheet) in enumerate(zip(periods, sheets, strict=True), 1):
            # No folders here: some workers move the contents of a zip's first folder up to its root.
            reference = release(task, folder="", gold={track.split for track in period.tracks})
            reference[scoresheet.FILE] = json.dumps(asdict(sheet), indent=1).encode()
            rehearse(task, period, sheet, staged, reference)
            files[f"reference_data_{number}.zip"] = render_zip(reference)
            advance()
    phases = list(zip(periods, sheets, strict=True))
    for name in (*_PAGES, "terms"):
        files[f"pages/{name}.md"] = render_page(name, task, phases=phases, rule=submission_rule(task, periods))
    files["scoring_program.zip"] = render_zip(program)
    files["logo.png"] = (TEMPLATES / "logo.png").read_bytes()
    files["competition.yaml"] = yaml.safe_dump(_competition(task, periods, sheets), sort_keys=False).encode()
    return deliver(task, files, out, "codabench", force=force)


def _competition(task: Task, periods: Sequence[Period], sheets: Sequence[Scoresheet]) -> dict[str, object]:
    """It lists no `solutions`, which the platform would offer for download."""
    columns = {column.key: column.title for sheet in sheets for column in sheet.columns}
    return {
        "version": 2,
        "title": _name(task.title),
        "description": _name(task.note or task.title),
        "image": "logo.png",
        "terms": "pages/terms.md",
        "docker_image": IMAGE,
        "enable_detailed_results": True,
        "pages": [{"title": title, "file": f"pages/{name}.md"} for name, title in _PAGES.items()],
        "tasks": [
            {
                "index": index,
                "name": _name(period.name),
                "description": _name(f"{task.title}: {period.name}"),
                "scoring_program": "scoring_program.zip",
                "reference_data": f"reference_data_{index + 1}.zip",
            }
            for index, period in enumerate(periods)
        ],
        "phases": [_phase(index, period) for index, period in enumerate(periods)],
        "leaderboards": [
            {
                "title": "Results",
                "key": "results",
                "submission_rule": submission_rule(task, periods),
                "columns": [
                    {"title": title, "key": key, "index": index, "sorting": "desc", "precision": DIGITS}
                    for index, (key, title) in enumerate(columns.items())
                ],
            }
        ],
    }


def _phase(index: int, period: Period) -> dict[str, object]:
    """Dates are strings in UTC, since the platform cuts a YAML timestamp to midnight and overwrites an offset."""
    return {
        "index": index,
        "name": _name(period.name),
        "description": f"The gold of this phase is {'public' if period.public else 'private'}.",
        "start": timestamp(period.start),
        **({"end": timestamp(period.end)} if period.end else {}),
        "max_submissions": period.cap,
        "max_submissions_per_day": period.daily_cap,
        "starting_kit": "starting_kit.zip",
        "tasks": [index],
    }


def _name(text: str) -> str:
    return shortened(one_line(text).strip(), 256) or "Untitled"
