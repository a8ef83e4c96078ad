"""`run --save` and `predict`."""

import json
import shutil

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
