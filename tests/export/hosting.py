"""A bundle's scoring program, run as Codabench's compute worker runs it."""

import io
import json
import os
import shlex
import shutil
import subprocess
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml

from tests.export.tasks import unzipped, zipped


def container_python():
    """An interpreter with the pinned image's packages and no others."""
    if not (path := os.environ.get("HARNESS_CONTAINER_PYTHON")):
        reason = "set HARNESS_CONTAINER_PYTHON to a Python 3.12 with only the packages of Codabench's image"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    return str(Path(path).absolute())


@dataclass
class Scored:
    code: int
    log: str
    output: dict[str, str]

    @property
    def scores(self):
        assert self.code == 0, self.log
        return json.loads(self.output["scores.json"])


class Competition:
    """An uploaded bundle. `app` stands for the container's /app."""

    def __init__(self, bundle, app, python):
        self.files, self.app, self.python = unzipped(bundle.read_bytes()), app, python
        self.yaml = yaml.safe_load(self.files["competition.yaml"])

    def submit(self, upload, phase=0):
        """Score a zip, or files to be zipped."""
        (index,) = self.yaml["phases"][phase]["tasks"]
        task = next(task for task in self.yaml["tasks"] if task["index"] == index)
        for folder in ("input", "output"):
            shutil.rmtree(self.app / folder, ignore_errors=True)
            (self.app / folder).mkdir(parents=True)
        if not (self.app / "program").exists():
            self._extract(self.files[task["scoring_program"]], "program")
        self._extract(self.files[task["reference_data"]], "input/ref")
        self._extract(upload if isinstance(upload, bytes) else zipped(upload), "input/res")
        python, *arguments = shlex.split(yaml.safe_load((self.app / "program/metadata.yaml").read_bytes())["command"])
        assert python == "python3"
        done = subprocess.run(
            [self.python, *(argument.replace("/app", str(self.app), 1) for argument in arguments)],
            cwd=self.app / "program",
            env={"PYTHONUNBUFFERED": "1", "OPENBLAS_NUM_THREADS": "1", "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")},
            capture_output=True,
            check=False,
        )
        output = {path.name: path.read_text(encoding="utf-8") for path in (self.app / "output").iterdir()}
        return Scored(done.returncode, (done.stdout + done.stderr).decode(), output)

    def _extract(self, data, folder):
        (self.app / folder).mkdir(exist_ok=True)
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            archive.extractall(self.app / folder)
