"""Where an export goes: into one zip, or into a folder."""

from collections.abc import Mapping
from pathlib import Path

from harness.formats.writing import render_zip
from harness.output import publish, write_output
from harness.problems import HarnessError
from harness.submission.arrivals import own_files
from harness.task.task import Task


def deliver(task: Task, files: Mapping[str, bytes], out: Path | str, *, force: bool) -> Path:
    """Write a zip if the path ends in `.zip`, else a folder."""
    out = Path(out)
    if out.suffix.lower() == ".zip":
        write_output(out, render_zip(files), force=force)
    elif any(file.is_relative_to(out.resolve()) for file in own_files(task)):
        raise HarnessError(f"{out}: this folder holds the task's own files. Export to a folder of its own.")
    elif out.is_file():
        raise HarnessError(f"{out}: this is a file. Name a folder, or a file that ends in .zip.")
    else:
        publish(out, files, owner="export", force=force)
    return out


def stage(folder: Path, files: Mapping[str, bytes]) -> Path:
    """Put files in a scratch folder, to read them as their recipient will."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder
