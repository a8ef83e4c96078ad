import json

import harness
from harness.corpus.synthetic import write_demo_workspace
from harness.experiment import choices


def files_of(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_demo_data_is_clean_and_its_second_test_has_unseen_prompts(tmp_path):
    task = harness.load_task(write_demo_workspace(tmp_path))
    assert harness.audit(task).findings == ()
    train, test, unseen = (task.items(name) for name in ("train", "test", "test-topic"))
    assert train.label.nunique() == 6
    assert set(test.prompt) == set(train.prompt)
    assert set(unseen.prompt).isdisjoint(train.prompt)


def test_the_seed_decides_the_workspace(tmp_path):
    for folder, seed in (("a", 0), ("b", 0), ("c", 1)):
        write_demo_workspace(tmp_path / folder, seed)
    assert files_of(tmp_path / "a") == files_of(tmp_path / "b")
    assert (tmp_path / "a/data/test.csv").read_bytes() != (tmp_path / "c/data/test.csv").read_bytes()


def test_the_demo_leaves_another_task_alone(cli, write, tmp_path):
    before = files_of(write({"mine/task.toml": "# mine"}))
    assert cli("demo", "mine").code == 1
    assert files_of(tmp_path) == before


def test_the_demo_works_without_torch_and_twice(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(choices, "_is_installed", lambda module: module != "torch")
    first = cli("demo")
    assert first.code == 0
    assert "char-cnn is left out. It needs torch." in first.err
    assert first.out.splitlines()[-2].endswith("index.html")
    assert "harness init" in first.out.splitlines()[-1]

    reports = tmp_path / "harness-demo/reports"
    pages = [*reports.rglob("*.html"), *reports.rglob("*.md")]
    assert len(pages) > 10
    assert [page for page in pages if "data is synthetic" not in page.read_text(encoding="utf-8")] == []

    tracks = json.loads((reports / "results.json").read_text())["tracks"]
    assert [run["team"] for track in tracks.values() for run in track["runs"] if not run["valid"]] == ["made-up-newts"]
    seen, unseen = ({run["team"]: run for run in tracks[name]["runs"]} for name in ("test", "test-topic"))
    assert seen["majority"]["rank"] is None
    assert seen["ann"]["score"] > seen["baseline"]["score"] + 0.05
    for system in ("baseline", "ann", "ensemble"):
        assert seen[system]["score"] - 0.1 > unseen[system]["score"] > unseen["majority"]["score"]

    again = cli("demo")
    assert (again.code, again.out) == (0, first.out)
