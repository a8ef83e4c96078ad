"""`cv`: its folds, figures and report."""

import json
from collections import Counter

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import confusion_matrix, f1_score
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict, cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import harness
from tests.experiment import toy


def test_the_figures_are_scikit_learns_on_stratified_group_folds(workspace, cli):
    workspace()
    outcome = cli("cv", "baseline:classifier=naive-bayes,stop_words=keep", "--folds", "3", "--seed", "4", "--json")
    items, peer = toy.items(), make_pipeline(TfidfVectorizer(), MultinomialNB())
    given = (peer, list(items.text), list(items.label))
    folds = {"cv": StratifiedGroupKFold(3, shuffle=True, random_state=4), "groups": list(items.group)}
    scores, pooled = cross_val_score(*given, scoring="f1_macro", **folds), cross_val_predict(*given, **folds)
    [ours] = outcome.json["systems"]
    assert ours["folds"] == pytest.approx(list(scores))
    assert (ours["mean"], ours["spread"]) == pytest.approx((scores.mean(), np.std(scores, ddof=1)))
    assert ours["pooled"]["score"] == pytest.approx(f1_score(items.label, pooled, average="macro"))
    assert ours["pooled"]["confusion"]["rows"] == confusion_matrix(items.label, pooled).tolist()


@pytest.mark.parametrize("private", ['["level"]', '["level", "author"]'])
def test_folds_keep_authors_together_even_where_hooks_may_not_see_them(workspace, private):
    folder = workspace(toy.TASK.replace('["level"]', private), spy=toy.SPY)
    harness.cv("spy", folds=6)
    author = {row["id"]: row["author"] for row in toy.essays("train", 18)}
    given = toy.logged(folder)
    assert sorted(key for fold in given for key in fold["predict"]["id"]) == sorted(author)
    for fold in given:
        assert not {author[key] for key in fold["train"]["id"]} & {author[key] for key in fold["predict"]["id"]}
        assert Counter(fold["train"]["label"]) == dict.fromkeys(toy.LABELS, 15)


def test_by_prompt_holds_out_the_topic_and_its_authors_other_essays(workspace):
    folder = workspace(spy=toy.SPY)
    result = harness.cv("spy", by="prompt")
    assert list(result.to_dataframe().index) == ["city", "food", "work"]
    given = toy.logged(folder)
    assert sorted(key for fold in given for key in fold["predict"]["id"]) == sorted(toy.items()["id"])
    for fold in given:
        assert len(set(fold["predict"]["prompt"])) == 1
        assert not any(set(fold["train"][column]) & set(fold["predict"][column]) for column in ("prompt", "group"))


def test_ignoring_groups_flatters_a_system_that_learns_authors_and_says_so(workspace, cli):
    train = "self.known = {text.split()[2]: label for text, label in zip(items['text'], items['label'])}"
    predict = "return [self.known.get(text.split()[2], 'de') for text in items['text']]"
    workspace(memoriser=toy.plugin("memoriser", train=train, predict=predict))
    honest, flattered = (cli("cv", "memoriser", "--folds", "6", "--json", *x) for x in ((), ("--ignore-groups",)))
    assert honest.json["systems"][0]["mean"] == pytest.approx(1 / 6) and "optimistic" not in honest.err
    assert flattered.json["systems"][0]["mean"] > 0.9 and "optimistic" in flattered.err


def test_without_a_group_the_figure_is_called_optimistic(workspace, cli):
    folder = workspace(toy.TASK.replace('group = "author"', ""))
    outcome = cli("cv", "majority")
    assert "declares no group" in outcome.err and "declares no group" in (folder / "reports/cv/cv.md").read_text()
    assert [line.split()[0] for line in outcome.out.splitlines()[12:16]] == ["10", "Mean", "Standard", "Pooled"]


@pytest.mark.parametrize(
    ("options", "said"),
    [(("--by", "promt"), 'Did you mean "prompt"?'), (("--folds", "19"), "18 values of author, too few for 19 folds")],
)
def test_folds_that_cannot_be_made_give_a_clear_error(workspace, cli, options, said):
    workspace()
    outcome = cli("cv", "majority", *options)
    assert outcome.code == 1 and said in outcome.err


def test_a_runs_record_gets_the_matching_score_whichever_came_first(workspace, write):
    workspace()
    write({"test.csv": toy.as_csv(toy.essays("test", 9, prompts=("travel",)))})
    earlier = harness.run(["baseline", "baseline:c=0.1"], track="dev").runs
    by_author, by_prompt = (harness.cv("baseline", folds=3, by=by).systems[0].mean for by in (None, "prompt"))
    assert by_author != by_prompt
    records = [json.loads(run.path.with_name(f"{run.path.name}.record.json").read_text()) for run in earlier]
    assert records[0]["cv"]["score"] == by_author and records[1]["cv"] is None
    assert [run.result.cross_validated for run in harness.run("baseline").runs] == [by_author, by_prompt]
    assert harness.run("baseline", train="train,dev").runs[0].cross_validated is None


def test_the_report_has_the_tables_and_no_item(workspace, cli):
    folder = workspace(named=toy.plugin("named", fields="x: str = ''"))
    cli("cv", "majority", "named:x=<b>|", "--folds", "3")
    page, markdown = ((folder / "reports/cv" / name).read_text() for name in ("index.html", "cv.md"))
    assert "named:x=&lt;b&gt;|" in page and "x=<b>" not in page
    assert "| Mean |" in markdown and markdown.count("Confusion matrix") == 2
    for file in (folder / "reports/cv").rglob("*.*"):
        assert not any(secret in file.read_text() for secret in ("sigtrain", "train-author", str(folder)))
