"""The project works when it is installed, away from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_every_file_and_claims_no_name_that_teams_use(tmp_path):
    source = tmp_path / "source"
    for name in ("harness", "systems"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    files = {path.relative_to(source).as_posix() for path in source.glob("*/**/*") if path.is_file()}
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation"], cwd=source, check=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert packed == {name.replace("systems/", "harness_systems/", name.startswith("systems/")) for name in files}

    program = "import harness; print(harness.__file__); from harness.cli import main; main(['systems'])"
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env=environment, text=True)
    assert printed.startswith(str(tmp_path / "site"))
    assert "char-svm" in printed


def test_help_and_scoring_import_no_heavy_library(tmp_path):
    (tmp_path / "gold.txt").write_text("a\nb\n")
    program = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); from harness.cli import main; main()"
    for arguments, unwanted in (
        (["--help"], {"numpy", "rich"}),
        (["score", "gold.txt", "--gold", "gold.txt"], {"pandas", "scipy", "sklearn", "jinja2", "rich"}),
    ):
        printed = subprocess.check_output([sys.executable, "-c", program, *arguments], cwd=tmp_path, text=True)
        assert "typer" in printed.split()
        assert not unwanted & set(printed.split())
