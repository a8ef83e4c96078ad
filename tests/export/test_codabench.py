"""The bundle, held to the rules of Codabench's unpacker and worker."""

import ast
import io
import re
import sys
from datetime import datetime
from itertools import pairwise
from pathlib import Path

import pytest
import yaml
from PIL import Image

import harness
from harness.export.schedule import schedule, timestamp
from tests.export.hosting import Competition
from tests.export.tasks import PHASES, corpus, table, unzipped, workspace


def assert_the_platform_takes(competition):
    spec, files = competition.yaml, competition.files
    assert (spec["version"], spec["docker_image"]) == (2, "codalab/codalab-legacy:py312")
    assert 0 < len(spec["title"]) <= 256
    assert spec["enable_detailed_results"] is True
    assert "solutions" not in spec
    assert Image.open(io.BytesIO(files[spec["image"]])).format == "PNG"
    assert spec["pages"]
    assert all(files[name].strip() for name in [spec["terms"], *(page["file"] for page in spec["pages"])])

    assert len({task["index"] for task in spec["tasks"]}) == len(spec["tasks"])
    for task in spec["tasks"]:
        assert task["name"]
        assert not any("/" in name for name in unzipped(files[task["reference_data"]]))
        program = unzipped(files[task["scoring_program"]])
        command = "python3 /app/program/score.py /app/input /app/output"
        assert yaml.safe_load(program["metadata.yaml"]) == {"command": command}
        assert yaml.safe_load(program["metadata"]) == {"command": "python3 $program/score.py $input $output"}
        assert not any(re.search(r"/metadata(\.yaml)?$", name) for name in program)

    for phase in spec["phases"]:
        assert phase["name"]
        assert phase["tasks"]
        assert set(phase["tasks"]) <= {task["index"] for task in spec["tasks"]}
        assert min(phase["max_submissions"], phase["max_submissions_per_day"]) >= 1
        assert all(datetime.fromisoformat(phase[key]).tzinfo is None for key in ("start", "end") if key in phase)
        kit = unzipped(files[phase["starting_kit"]])
        for sample in (content for name, content in kit.items() if name.endswith(".zip")):
            assert not {"metadata", "metadata.yaml"} & set(unzipped(sample))
    for before, after in pairwise(spec["phases"]):
        assert before["start"] < before["end"] < after["start"]

    (board,) = spec["leaderboards"]
    assert len(board["title"]) <= 64
    assert len(board["key"]) <= 36
    assert board["submission_rule"] in ("Force_Best", "Force_Last", "Force_Latest_Multiple")
    assert [column["index"] for column in board["columns"]] == list(range(len(board["columns"])))
    assert len({column["key"] for column in board["columns"]}) == len(board["columns"])
    for column in board["columns"]:
        assert max(len(column["title"]), len(column["key"])) <= 36
        assert (column["precision"], column["sorting"]) == (4, "desc")


def assert_the_worker_takes(scored, competition):
    keys = [column["key"] for column in competition.yaml["leaderboards"][0]["columns"]]
    assert set(scored.output) == {"scores.json", "scores.txt", "detailed_results.html"}
    assert keys[0] in scored.scores
    assert set(scored.scores) <= set(keys)
    lines = [re.fullmatch(r"([^:\s]+): (-?\d\.\d+)", line) for line in scored.output["scores.txt"].splitlines()]
    assert {line[1]: float(line[2]) for line in lines} == pytest.approx(scored.scores, abs=1e-9)
    assert not re.search(r"src=|href=|url\(|@import|<script", scored.output["detailed_results.html"])


def sample_of(competition):
    return unzipped(competition.files["starting_kit.zip"])["sample/sample.zip"]


def test_the_bundle_follows_the_platforms_rules(hosted):
    competition = hosted.competition
    assert_the_platform_takes(competition)
    phases = [(p["name"], p["start"], p.get("end"), p["max_submissions"]) for p in competition.yaml["phases"]]
    assert phases == [
        ("Practice", "2027-01-10 00:00:00", "2027-02-28 23:59:59", 1000),
        ("Evaluation", "2027-03-01 10:30:00", None, 4),
    ]
    assert [column["key"] for column in competition.yaml["leaderboards"][0]["columns"]] == ["macro_f1"]
    for phase in (0, 1):
        assert_the_worker_takes(competition.submit(sample_of(competition), phase), competition)


def test_a_phase_with_public_gold_holds_no_private_gold(hosted, tmp_path):
    workspace(tmp_path / "task", extra=PHASES, gold_seed=2)
    other = unzipped(harness.export_codabench(tmp_path / "task", tmp_path / "b.zip").read_bytes())
    assert [name for name, content in hosted.competition.files.items() if other[name] != content] == [
        "reference_data_2.zip"
    ]


def test_long_and_awkward_names_fit_the_platform_in_one_open_phase(cli, write):
    long = "<script>: " + "very long " * 8
    toml = f"""
    title = "{"題 : # " * 80}"
    metric = {{ name = "macro_f1", labels = ["beta"], title = "{long}" }}
    splits.test.path = "t.csv"
    ranking = {{ show = ["accuracy", "f1_of_macro_pr"], select = "last" }}
    [tracks]
    "{long}a" = {{ split = "test" }}
    "{long}b" = {{ split = "test" }}
    mean = {{ split = "test" }}
    "日本" = {{ split = "test" }}
    """
    root = write({"task.toml": toml, "t.csv": table([{"id": row["id"], "label": row["label"]} for row in corpus()])})
    outcome = cli("export", "codabench", "--out", "bundle.zip")
    assert outcome.code == 0, outcome.err
    competition = Competition(root / "bundle.zip", root / "app", sys.executable)
    assert_the_platform_takes(competition)
    (phase,) = competition.yaml["phases"]
    assert ("end" in phase, phase["max_submissions"]) == (False, 10)
    assert competition.yaml["leaderboards"][0]["submission_rule"] == "Force_Last"
    scored = competition.submit(sample_of(competition))
    assert_the_worker_takes(scored, competition)
    assert len(scored.scores) == 1 + 4 * 3
    assert not any(b"<script>" in page for name, page in competition.files.items() if name.startswith("pages/"))


def test_the_program_is_the_projects_own_source_with_all_that_it_imports(hosted):
    program = unzipped(hosted.competition.files["scoring_program.zip"])
    own = {name: content for name, content in program.items() if name.startswith("harness/")}
    carried = {name.split("/")[0] for name in program if name.endswith("/__init__.py")}
    for name, content in own.items():
        assert content == (Path(harness.__file__).parents[1] / name).read_bytes()
        for node in ast.walk(ast.parse(content)) if name != "harness/__init__.py" else ():
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            for module in [node.module] if isinstance(node, ast.ImportFrom) else names:
                path, top = module.replace(".", "/"), module.split(".")[0]
                if top == "harness":
                    assert f"{path}.py" in own or f"{path}/__init__.py" in own, f"{name} imports {module}"
                elif (name, top) != ("harness/progress.py", "rich"):  # only on a terminal
                    assert top in {*sys.stdlib_module_names, *carried, "numpy", "pandas"}, f"{name} imports {module}"
    assert not any(name.endswith((".so", ".pyd", ".pyc")) for name in program)
    licensed = {name.split("/")[1] for name in program if name.startswith("licences/")}
    assert licensed == carried - {"harness"} | {"shared-task-harness"}


def test_the_rehearsal_stops_a_task_whose_gold_cannot_score_1(cli, write):
    toml = """
    labels = ["alpha", "beta", "gamma", "delta"]
    metric = { name = "macro_f1", labels = ["delta"] }
    splits.test.path = "t.csv"
    """
    root = write({"task.toml": toml, "t.csv": table([{"id": row["id"], "label": row["label"]} for row in corpus()])})
    outcome = cli("export", "codabench", "--out", "bundle.zip")
    assert (outcome.code, (root / "bundle.zip").exists()) == (1, False)
    assert "the gold itself scores 0, not 1" in outcome.err


def test_the_rehearsal_stops_a_task_whose_track_is_only_in_the_zips_name(cli, tmp_path):
    rules = """
    [tracks]
    open.split = "test"
    closed.split = "test"
    [submission]
    name = "answer.csv"
    package = "{team}-{track}.zip"
    manifest = false
    """
    workspace(tmp_path, extra=rules)
    outcome = cli("export", "codabench", "--out", "bundle.zip")
    assert outcome.code == 1
    assert "the sample submission was rejected" in outcome.err
    assert "cannot be told apart" in outcome.err


def test_a_run_cannot_have_the_name_of_a_programs_file(cli, write):
    toml = 'splits.test.path = "t.csv"\nsubmission.name = "metadata"'
    write({"task.toml": toml, "t.csv": table([{"id": row["id"], "label": row["label"]} for row in corpus()])})
    assert "Change `submission.name`" in cli("export", "codabench", "--out", "bundle.zip").err


def phases_of(tmp_path, toml):
    workspace(tmp_path, extra=toml)
    periods = schedule(harness.load_task(tmp_path))
    return [(timestamp(p.start), p.end and timestamp(p.end), p.cap, p.daily_cap) for p in periods]


@pytest.mark.parametrize("end", ["", 'end = "2027-03-01T01:00:00+01:00"'])
def test_a_phase_hands_over_a_second_before_the_next(tmp_path, end):
    toml = f"""
    [submission]
    max_runs = 3
    [[phases]]
    name = "a"
    start = "2027-02-01"
    {end}
    [[phases]]
    name = "b"
    start = 2027-03-01T00:00:00
    end = 2027-03-01
    max_submissions_per_day = 2
    """
    assert phases_of(tmp_path, toml) == [
        ("2027-02-01 00:00:00", "2027-02-28 23:59:59", 3, 3),
        ("2027-03-01 00:00:00", "2027-03-01 23:59:59", 3, 2),
    ]


@pytest.mark.parametrize(
    ("first", "cause"),
    [
        ("start = 2027-02-01\nend = 2027-03-01", "after the next one starts"),
        ("start = 2027-04-01", "ends before it starts"),
        ('start = "1 February"', "Write 2027-03-01"),
        ("start = 2027-02-01\nmax_submissions = 0", "1 or more"),
    ],
)
def test_a_faulty_phase_is_named_with_the_cause(cli, tmp_path, first, cause):
    workspace(tmp_path, extra=f'[[phases]]\nname = "a"\n{first}\n[[phases]]\nname = "b"\nstart = 2027-03-01')
    outcome = cli("export", "codabench", "--out", "bundle.zip")
    assert outcome.code == 1
    assert 'the phase "a"' in outcome.err
    assert cause in outcome.err


def test_a_task_without_gold_cannot_be_hosted(cli, write):
    write({"task.toml": 'labels = ["a", "b"]\nsplits.test.path = "t.csv"', "t.csv": "id,text\n1,x\n2,y\n"})
    assert "has no gold" in cli("export", "codabench", "--out", "bundle.zip").err
