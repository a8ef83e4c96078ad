"""`run --save` and `predict`."""

import json
import shutil
from pathlib import Path

import pytest

import harness
from tests.experiment import toy

SPEC = "baseline:classifier=logistic"
TEXTS = ["deword1 deword2, deword3", "jaword1 jaword2 jaword4"]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    for name, content in toy.files().items():
        (folder / name).write_text(content)
    return harness.run(SPEC, task=folder, track="test", save=True).runs[0]


def test_a_saved_model_repeats_its_run_with_probabilities(saved, cli):
    items = cli("predict", saved.model, saved.model.parents[1] / "test.csv", "--json").json["predictions"]
    assert [[item["id"], item["label"]] for item in items] == toy.read(saved.path).to_numpy().tolist()
    for item in items:
        shares = item["probabilities"]
        assert sum(shares.values()) == pytest.approx(1) and max(shares, key=shares.get) == item["label"]


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("new.txt", "\r\n".join(TEXTS) + "\r\n", ()),
        ("new.txt", "\n".join([TEXTS[0] + ", text, deword4", TEXTS[1]]), ()),
        ("new.csv", toy.as_csv([{"Text": text} for text in TEXTS]), ()),
        ("new.csv", toy.as_csv([{"n": n, "essay": text} for n, text in enumerate(TEXTS, 1)]), ()),
        ("new.tsv", f"text\tother\nx\t{TEXTS[0]}\nx\t{TEXTS[1]}\n", ("--text", "other")),
        ("new.json", json.dumps(TEXTS), ()),
        ("new.jsonl", "\n".join(json.dumps({"text": text}) for text in TEXTS), ()),
    ],
)
def test_new_texts_come_in_any_usual_file(saved, write, cli, name, content, options):
    folder = write({name: content})
    assert cli("predict", saved.model, name, "--out", "labels.csv", *options).code == 0
    assert toy.read(folder / "labels.csv")[["id", "label"]].to_numpy().tolist() == [["1", "de"], ["2", "ja"]]


def test_a_model_carries_its_plugin_away_from_the_workspace(workspace, tmp_path_factory):
    source = toy.plugin("mine", train="self.context = context", predict="from ._x import X; return [X] * len(items)")
    folder = workspace(mine=source, _x="X = 'fr'")
    model = harness.run("ensemble:members=mine", track="dev", save=True).runs[0].model
    moved = shutil.move(model, tmp_path_factory.mktemp("elsewhere"))
    shutil.rmtree(folder / "systems")
    assert harness.predict(moved, ["one", ""]).to_dataframe()["label"].tolist() == ["fr", "fr"]


def test_a_different_model_never_replaces_one_of_the_same_name(workspace):
    workspace()
    specs = ("random", "majority", "random")
    folders = [harness.run(spec, track="dev", name="mine", save=True).runs[0].model for spec in specs]
    assert [folder.name for folder in folders] == ["mine", "mine-2", "mine"]


def test_a_changed_default_never_replaces_a_model(workspace):
    for default, name in enumerate(["mine", "mine-2"]):
        workspace(mine=toy.plugin("mine", fields=f"n: int = {default}"))
        assert harness.run("mine", track="dev", save=True).runs[0].model.name == name


def test_a_save_that_stops_before_its_end_leaves_the_earlier_model_whole(workspace, monkeypatch):
    workspace(mine=toy.plugin("mine", train="self.old = 'de'", predict="return [self.old] * len(items)"))
    model = harness.run("mine", track="dev", save=True).runs[0].model
    workspace(mine=toy.plugin("mine", train="self.new = 'fr'", predict="return [self.new] * len(items)"))
    replace = Path.replace
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Path, "replace", lambda old, new: 1 / 0 if new.name == "model.json" else replace(old, new))
        harness.run("mine", track="dev", save=True)
    assert harness.predict(model, ["text"]).labels == ["de"]
    harness.run("mine", track="dev", save=True)
    assert harness.predict(model, ["text"]).labels == ["fr"]
    assert len(list(model.rglob("*.pickle"))) == 1


def test_naming_the_text_column_keeps_the_ids_and_json_has_numbers(saved, write, cli):
    folder = write({"new.csv": f"tweet_id,tweet\n91,{TEXTS[1]}\n"})
    assert cli("predict", saved.model, "new.csv", "--text", "tweet", "--out", "labels.json").code == 0
    (item,) = json.loads((folder / "labels.json").read_text())
    assert item["id"] == "91" and item["p_ja"] > 0.5


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"versions": {"python": "3.4.0"}}, "saved with python 3.4.0"),
        ({"versions": {"scikit-learn": "0.9.0"}}, "saved with scikit-learn 0.9.0"),
        ({"format": 2}, "no model that this version"),
        ({"sha256": "0"}, "damaged"),
    ],
)
def test_a_model_that_may_not_load_safely_is_refused(saved, write, cli, change, said):
    copy = shutil.copytree(saved.model, write({"new.txt": "text one"}) / "copy")
    described = json.loads((copy / "model.json").read_text())
    change = change | {"versions": described["versions"] | change.get("versions", {})}
    (copy / "model.json").write_text(json.dumps(described | change))
    outcome = cli("predict", copy, "new.txt")
    assert outcome.code == 1 and said in outcome.err
