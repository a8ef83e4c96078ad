"""`run`: its files, records and names."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from types import SimpleNamespace

import pandas as pd
import pytest
from sklearn.metrics import f1_score

import harness
from tests.experiment import toy


def record(path):
    return json.loads(path.with_name(path.name + ".record.json").read_text())


def test_a_system_trains_once_and_each_track_gets_a_scored_file(workspace, cli):
    folder = workspace(echo=toy.ECHO.replace("pass", "log(trained=len(items)); print('noise')"))
    runs = cli("run", "echo", "--json").json["runs"]
    assert toy.logged(folder) == [{"trained": 54}]
    assert [run["file"] for run in runs] == ["runs/echo/echo-echo-dev.csv", "runs/echo/echo-echo-test.csv"]
    gold = toy.read(folder / "test.csv")
    expected = [text.split()[-1][:2] for text in gold["text"]]
    assert toy.read(folder / runs[1]["file"]).to_dict("list") == {"id": list(gold["id"]), "label": expected}
    assert runs[1]["score"] == pytest.approx(f1_score(gold["label"], expected, average="macro"))


def test_the_record_says_how_a_run_was_made(workspace):
    workspace()
    made = record(harness.run("baseline:c=0.5", track="test", train="train,dev", seed=3).runs[0].path)
    assert (made["system"], made["parameters"]["c"], made["seed"]) == ("baseline", 0.5, 3)
    assert made["train"] == list(made["data"]) == ["train", "dev"]
    assert made["seconds"] > 0 and made["memory_mb"] > 10 and not made["outside_data"]
    assert [word for word in made["top_features"]["ja"] if word.startswith("jaword")]
    assert {"python", "harness", "scikit-learn"} <= set(made["versions"])


def test_another_setting_seed_or_training_data_never_replaces_a_run(workspace):
    workspace()
    variants = [{}, {"seed": 1}, {"train": "train,dev"}]
    paths = [harness.run("random", track="test", **variant).runs[0].path for variant in variants]
    paths.append(harness.run("random:strategy=stratified", track="test").runs[0].path)
    before = [path.read_bytes() for path in paths]
    assert len(set(paths)) == 4 and before[0] != before[1]
    assert harness.run("random", track="test").runs[0].path == paths[0]
    assert [path.read_bytes() for path in paths] == before


def test_a_setting_kept_under_another_name_and_a_new_name_each_get_their_own_run(workspace):
    class Constant:
        def __init__(self, answer="de"):
            self._answer = answer

        def train(self, items, context):
            pass

        def predict(self, items):
            return [self._answer] * len(items)

    workspace()
    calls = [("fr", "mine"), ("ja", "mine"), ("ja", "mine"), ("ja", "other")]
    paths = [harness.run(Constant(answer), track="dev", team="us", name=name).runs[0].path for answer, name in calls]
    assert [path.stem for path in paths] == ["us-mine-dev", "us-mine-2-dev", "us-mine-2-dev", "us-other-dev"]


@pytest.mark.parametrize(
    "reorder",
    [
        "items.sort_values('text', inplace=True)",
        "items.sort_values('text', inplace=True, ignore_index=True)",
        "items = items.sort_values('text').set_index('id')",
    ],
)
def test_answers_follow_items_that_were_sorted_in_place_or_indexed_by_id(workspace, reorder):
    workspace(
        echo=toy.ECHO, mine=toy.plugin("mine", predict=f"{reorder}; return items.text.str.split().str[-1].str[:2]")
    )
    plain, reordered = harness.run(["echo", "mine"], track="dev").runs
    assert reordered.path.read_text() == plain.path.read_text()


def test_any_other_index_is_ignored_and_a_shuffled_one_is_remarked_on():
    model = SimpleNamespace(predict=lambda items: pd.Series(["de", "fr"], index=[1, 0]))
    with pytest.warns(UserWarning, match="by position"):
        assert harness.Context(labels=toy.LABELS).predict(model, toy.items().head(2)) == ["de", "fr"]


def test_a_fault_in_top_features_does_not_lose_the_run(workspace):
    workspace(mine=toy.plugin("mine") + "    def top_features(self):\n        return ['word']\n")
    assert harness.run("mine", track="dev").runs[0].result.valid


def test_an_edited_run_is_replaced_only_by_force(workspace, cli):
    path = workspace() / "runs/us/us-mine-dev.csv"
    arguments = ("run", "majority", "--track", "dev", "--team", "us", "--as", "mine")
    cli(*arguments)
    path.write_text("mine")
    assert cli(*arguments).code == 1 and path.read_text() == "mine"
    assert cli(*arguments, "--force").code == 0 and path.read_text().startswith("id,label")


def test_a_split_that_was_trained_on_is_never_predicted(workspace, cli):
    workspace()
    assert [run["track"] for run in cli("run", "majority", "--train", "train,dev", "--json").json["runs"]] == ["test"]
    assert "never predicts" in cli("run", "majority", "--train", "train,dev", "--track", "dev").err
    assert "private" in cli("run", "majority", "--train", "train,test").err


def test_a_blind_split_gets_a_valid_run_without_a_score(workspace, write, cli):
    workspace()
    write({"test.csv": toy.as_csv([{k: v for k, v in row.items() if k != "label"} for row in toy.essays("test", 9)])})
    run = cli("run", "majority", "--track", "test", "--json").json["runs"][0]
    assert run["valid"] and "score" not in run
    assert "majority-majority-test.csv" in cli("run", "majority").out


def test_seeds_give_a_run_each_with_their_mean_and_spread(workspace):
    workspace()
    result = harness.run("random", track="test", seeds=3, seed=5)
    scores = result.to_dataframe().set_index("seed")["score"]
    assert list(scores.index) == [5, 6, 7] and scores.nunique() > 1
    assert (result.over_seeds[0].mean, result.over_seeds[0].spread) == pytest.approx((scores.mean(), scores.std()))


def test_tracks_with_their_own_label_columns_get_a_model_each_and_share_a_file(workspace):
    tracks = '[tracks]\nl1 = { split = "test" }\nnotes = { split = "test", label = "note" }\n'
    task = toy.TASK.replace('labels = ["de", "fr", "ja"]', "") + tracks + '[submission]\nname = "answer.csv"'
    workspace(task)
    first, second = harness.run("majority").runs
    assert first.path == second.path
    assert toy.read(first.path).iloc[0].to_dict() == {"id": "test0", "label": "de", "note": "note-de"}


def test_the_tracks_asked_for_never_change_what_a_model_is_told(workspace):
    tracks = '[tracks]\na = { split = "dev", metric = "accuracy" }\nb = { split = "test" }'
    folder = workspace(toy.TASK + tracks, spy=toy.SPY)
    harness.run("spy", track="a")
    harness.run("spy", track="b")
    assert [entry["metric"] for entry in toy.logged(folder)] == ["macro_f1", "macro_f1"]


def test_a_track_with_fewer_classes_trains_on_those_alone(workspace, write):
    tracks = '[tracks]\nall = { split = "dev" }\npair = { split = "test", labels = ["fr", "ja"] }'
    folder = workspace(toy.TASK + tracks, spy=toy.SPY)
    write({"test.csv": toy.as_csv([row for row in toy.essays("test", 9) if row["label"] != "de"])})
    assert harness.run("spy", track="pair").runs[0].result.valid
    assert set(toy.logged(folder)[0]["train"]["label"]) == {"fr", "ja"}


def test_python_takes_instances_classes_and_pipelines_and_leaves_them_untrained(workspace):
    from sklearn.dummy import DummyClassifier

    @harness.system("constant")
    @dataclass
    class Constant:
        answer: str = "fr"

        def train(self, items, context):
            self.trained = True

        def predict(self, items):
            return [self.answer] * len(items)

    workspace()
    instance = Constant("ja")
    result = harness.run([instance, Constant, DummyClassifier(strategy="constant", constant="de")], track="dev")
    assert [run.system for run in result.runs] == ["constant:answer=ja", "constant", "pipeline"]
    assert [set(toy.read(run.path)["label"]) for run in result.runs] == [{"ja"}, {"fr"}, {"de"}]
    assert not hasattr(instance, "trained") and "constant:answer=ja" in result._repr_html_()


def test_a_script_needs_no_main_guard(workspace, write):
    folder = workspace()
    write({"script.py": toy.plugin("own") + "log(ran=1)\nprint(harness.run(Mine(), track='dev').runs[0].result.valid)"})
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, check=False)
    assert (done.stdout, done.stderr, toy.logged(folder)) == (f"True{os.linesep}", "", [{"ran": 1}])
