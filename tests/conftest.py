"""Fixtures that every test may use."""

import json
import os
import shutil
import tarfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

DATA = Path(os.environ.get("HARNESS_DATA", Path(__file__).parents[2] / "shared" / "data"))


@pytest.fixture(scope="session")
def real_task(tmp_path_factory):
    """`real_task("arct")`: the folder of a real task, shared between tests, so send any output elsewhere."""
    if not DATA.is_dir():
        reason = f"no real data at {DATA}; set HARNESS_DATA to their folder"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    copies = tmp_path_factory.mktemp("real")

    def folder(name):
        if not (copies / name).exists():
            if (DATA / name).is_dir():
                shutil.copytree(DATA / name, copies / name, copy_function=shutil.copyfile)
            else:
                with tarfile.open(DATA / f"{name}.tar.xz") as archive:
                    archive.extractall(copies, filter="data")
            for path in [copies / name, *(copies / name).rglob("*")]:
                path.chmod(0o755 if path.is_dir() else 0o644)
        return copies / name

    return folder


@pytest.fixture
def write(tmp_path):
    """`write({"a/b.csv": "text or bytes"})` makes files under a temporary folder and returns the folder."""

    def make(files, root=tmp_path):
        for name, content in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return root

    return make


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """`cli("score", "run.csv", cwd=folder)` runs the command line in this process; a traceback fails the test."""
    from harness.cli import main

    def call(*arguments, cwd=tmp_path):
        monkeypatch.chdir(cwd)
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return Outcome(stopped.value.code or 0, *capsys.readouterr())

    return call
