"""The exported program under the pinned image's Python and packages, without this project installed."""

import csv
import io
import json
import subprocess

import openpyxl
import pytest

import harness
from tests.export.hosting import Competition, container_python
from tests.export.tasks import guesses, run_file

IMAGE = {"numpy": "1.26.4", "pandas": "2.2.3", "scipy": "1.11.4", "scikit-learn": "1.5.1"}


def test_the_container_has_the_images_packages_and_none_of_ours(tmp_path):
    code = (
        "import sys, json, importlib.metadata as m;"
        "print(json.dumps([sys.version_info[:2], {d.name.lower(): d.version for d in m.distributions()}]))"
    )
    done = subprocess.run([container_python(), "-I", "-c", code], cwd=tmp_path, capture_output=True, check=True)
    version, packages = json.loads(done.stdout)
    assert version == [3, 12]
    assert IMAGE.items() <= packages.items()
    assert not {"shared-task-harness", "chardet", "dacite", "openpyxl", "jinja2", "typer"} & set(packages)


@pytest.mark.parametrize(("name", "step"), [("arct", 8), ("germeval2021", 2), ("dsl2015", 16)])
def test_real_runs_score_as_harness_score_scores_them(cli, real_task, tmp_path, name, step):
    python, root = container_python(), real_task(name)
    competition = Competition(harness.export_codabench(root, tmp_path / "bundle.zip"), tmp_path / "app", python)
    with (root / "runs.csv").open(newline="", encoding="utf-8") as index:
        files = list(dict.fromkeys(row["file"].split("!")[0] for row in csv.DictReader(index)))
    for path in (root / file for file in files[::step]):
        runs = cli("score", path, "--json", cwd=root).json["runs"]
        upload = path.read_bytes() if path.suffix == ".zip" else {path.name: path.read_bytes()}
        scores = competition.submit(upload).scores
        expected = {"accuracy" if name == "arct" else run["track"]: run["score"] for run in runs}
        assert expected
        assert {key: value for key, value in scores.items() if key != "mean"} == pytest.approx(expected, abs=5.0001e-5)


def test_the_carried_libraries_read_spreadsheets_and_other_encodings(hosted, tmp_path):
    competition = Competition(hosted.bundle, tmp_path / "app", container_python())
    rows = hosted.splits["test"]
    clean = run_file(rows, guesses(rows, 0))
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in csv.reader(clean.decode().splitlines()):
        book.active.append(row)
    book.save(saved)
    expected = hosted.competition.submit({"run.csv": clean}, 1).scores
    for upload in ({"run.xlsx": saved.getvalue()}, {"résultats/run.csv": clean.decode().encode("utf-16")}):
        assert competition.submit(upload, 1).scores == expected
