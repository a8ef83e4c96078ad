"""Where an export goes: into one zip, or into a folder."""

from collections.abc import Mapping
from pathlib import Path

from harness.formats.writing import render_zip
from harness.output import owners, publish, write_output
from harness.problems import HarnessError
from harness.submission.arrivals import own_files
from harness.task.task import Task


def deliver(task: Task, files: Mapping[str, bytes], out: Path | str, kind: str, *, force: bool) -> Path:
    """Write a zip if the path ends in `.zip`, else a folder."""
    out = Path(out)
    if out.suffix.lower() == ".zip":
        write_output(out, render_zip(files), force=force)
    elif any(file.is_relative_to(out.resolve()) for file in own_files(task)):
        raise HarnessError(f"{out}: this folder holds the task's own files. Export to a folder of its own.")
    elif out.is_file():
        raise HarnessError(f"{out}: this is a file. Name a folder, or a file that ends in .zip.")
    elif not force and (others := {owner for owner in owners(out) if owner.startswith("export ")} - {f"export {kind}"}):
        # A kit is for participants, and the other exports hold the gold.
        raise HarnessError(f"{out}: this folder holds the output of `harness {min(others)}`. Export to another.")
    else:
        publish(out, files, owner=f"export {kind}", force=force)
    return out


def stage(folder: Path, files: Mapping[str, bytes]) -> Path:
    """Put files in a scratch folder, to read them as their recipient will."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder
