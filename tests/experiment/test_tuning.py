"""`tune`: its ranking, and that it never looks at a test split."""

import shlex

import pytest
from sklearn.metrics import f1_score

import harness
from tests.experiment import toy

GRID = ("--grid", "vocabulary=2,5,none", "--grid", "classifier=svm,naive-bayes")


def test_the_winners_command_gives_the_winners_score_on_dev(workspace, cli):
    folder = workspace()
    result = cli("tune", "baseline:c=0.5", *GRID, "--json").json
    scores = [setting["score"] for setting in result["settings"]]
    assert len(scores) == 6 and scores == sorted(scores, reverse=True) and scores[0] > scores[-1]
    assert (result["on"], result["null_accuracy"]) == ("dev", pytest.approx(1 / 3))
    run = cli(*shlex.split(result["command"])[1:], "--track", "dev", "--json").json["runs"][0]
    labels = (toy.read(folder / name)["label"] for name in ("dev.csv", run["file"]))
    assert "c=0.5" in run["system"] and scores[0] == pytest.approx(f1_score(*labels, average="macro"))
    curves = (folder / "reports/tune/figures/tune-vocabulary.svg").read_text()
    assert "classifier=svm" in curves and "classifier=naive-bayes" in curves and ">none<" in curves


def test_by_cross_validation_it_agrees_with_cv(workspace):
    workspace()
    tuned = harness.tune("baseline", {"vocabulary": [3, 20]}, folds=3)
    alone = harness.cv(tuned.best.system, folds=3)
    assert tuned.on == "cv" and tuned.best.folds == alone.systems[0].folds
    assert list(tuned.to_dataframe()["vocabulary"]) == [20, 3]


@pytest.mark.parametrize("dev", ['dev.path = "dev.csv"', 'dev = { path = "dev.csv", public = false }', ""])
def test_no_item_with_private_gold_is_ever_predicted(workspace, cli, dev):
    folder = workspace(toy.TASK.replace('dev.path = "dev.csv"', dev), spy=toy.SPY.replace('."""', '."""; n: int = 0'))
    (folder / "test.csv").unlink()
    assert cli("tune", "spy", "--grid", "n=1", "--track", "test").code == 0
    predicted = {key.rstrip("0123456789") for given in toy.logged(folder) for key in given["predict"]["id"]}
    assert predicted == ({"dev"} if dev.startswith("dev.path") else {"train"})


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (("--grid", "c=1", "--on", "test"), "never on a test split"),
        (("--grid", "c=1", "--on", "dev"), "public gold"),
        (("--grid", "c"), "KEY=V1,V2"),
        (("--grid", "c=1,many"), 'c must be a number, not "many"'),
        (("--grid", "vocab=1"), 'Did you mean "vocabulary"?'),
    ],
)
def test_a_bad_request_gives_a_clear_error(workspace, cli, options, said):
    workspace(toy.TASK.replace('dev.path = "dev.csv"', 'dev = { path = "dev.csv", public = false }'))
    outcome = cli("tune", "baseline", *options)
    assert outcome.code == 1 and said in outcome.err


def test_a_failing_setting_leaves_the_others_ranked(workspace, cli):
    workspace(frail=toy.plugin("frail", train="1 / self.n", fields="n: int = 1"))
    outcome = cli("tune", "frail", "--grid", "n=0,2")
    assert outcome.code == 1 and "frail:n=0 failed" in outcome.err and "harness run frail:n=2" in outcome.out
