"""`validate`, `score`, `compare` and `leaderboard` on the command line."""

import json

import pytest

from tests.evaluation.fields import csv, labels, macro_f1, noisy, workspace

GOLD = labels(120)
GOOD, FAIR = noisy(GOLD, 0.9, 1), noisy(GOLD, 0.3, 2)


@pytest.fixture
def root(tmp_path):
    return workspace(tmp_path, GOLD, {"good/1": GOOD, "fair/1": FAIR, "odd/1": ["a secret sentence", *GOOD[1:]]})


def test_score_prints_the_contracts_json(cli, root):
    outcome = cli("score", "runs/good/1.csv", "--json")
    (run,) = outcome.json["runs"]
    assert (outcome.code, outcome.json["format"], outcome.err) == (0, 1, "")
    head = {
        "file": "runs/good/1.csv",
        "team": "good",
        "track": "test",
        "valid": True,
        "items": 120,
        "metric": "macro_f1",
    }
    assert {key: run[key] for key in head} == head
    assert run["interval"][0] < run["score"] == run["metrics"]["macro_f1"] == pytest.approx(macro_f1(GOLD, GOOD))
    assert set(run["classes"]["a"]) == {"precision", "recall", "f1", "support"}
    assert run["confusion"]["rows"][0][1] == ((GOLD == "a") & (GOOD == "b")).sum()
    assert "seed:0" in run["signature"] and "seed:7" in cli("score", "runs/good/1.csv", "--json", "--seed", 7).out


def test_validate_gives_no_scores_and_an_invalid_run_fails_both_commands(cli, root):
    outcome = cli("validate", "runs/good/1.csv", "--json")
    assert outcome.code == 0 and set(outcome.json["runs"][0]) == {"file", "team", "track", "valid", "items", "problems"}
    for command in ("validate", "score"):
        outcome = cli(command, "runs/odd/1.csv", "--json")
        (run,) = outcome.json["runs"]
        assert (outcome.code, run["valid"], "score" in run) == (1, False, False)
        assert "a secret sentence" in run["problems"][0]["message"]
        assert outcome.err.startswith("runs/odd/1.csv:2: error:")
    assert cli("validate", "runs").code == 1


def test_a_gold_file_takes_the_place_of_a_task(cli, root):
    (root / "task.toml").unlink()
    outcome = cli("score", "runs/good/1.csv", "--gold", "test.csv", "--metric", "accuracy")
    assert outcome.code == 0 and f"Accuracy {(GOLD == GOOD).mean():.4f}" in outcome.out
    assert "--gold" in cli("score", "runs/good/1.csv").err


def test_a_blind_split_can_be_validated_but_not_scored(cli, tmp_path):
    blind = {"test.csv": csv({"id": [f"item{n}" for n in range(120)]})}
    workspace(tmp_path, GOLD, {"good/1": GOOD}, top='labels = ["a", "b", "c"]', files=blind)
    assert cli("validate", "runs/good/1.csv").code == 0
    for command in (["score", "runs/good/1.csv"], ["leaderboard"], ["compare", *["runs/good/1.csv"] * 2]):
        outcome = cli(*command)
        assert outcome.code == 1 and "has no gold" in outcome.err


def test_score_writes_a_report_and_prototext_on_request(cli, root):
    assert cli("score", "runs/good/1.csv", "--out", "page", "--prototext", "out/evaluation.prototext").code == 0
    assert (root / "page/score.html").exists() and not (root / "reports").exists()
    assert f'key: "accuracy"\n  value: "{(GOLD == GOOD).mean()}"' in (root / "out/evaluation.prototext").read_text()
    assert cli("score", "runs/odd/1.csv", "--prototext", "none.prototext").code == 1
    assert not (root / "none.prototext").exists()


def test_compare(cli, root):
    assert (
        "runs/good/1.csv is better than runs/fair/1.csv (p < 0.001)"
        in cli("compare", "runs/fair/1.csv", "runs/good/1.csv").out
    )
    result = cli("compare", "runs/fair/1.csv", "runs/good/1.csv", "--json").json
    assert result["difference"] == pytest.approx(macro_f1(GOLD, FAIR) - macro_f1(GOLD, GOOD))
    assert result["interval"][0] < result["difference"] < result["interval"][1] < 0
    assert result["classes"]["a"]["only_b"] == ((GOLD == "a") & (GOOD == "a") & (FAIR != "a")).sum()
    outcome = cli("compare", "runs/good/1.csv", "runs/odd/1.csv")
    assert outcome.code == 1 and "runs/odd/1.csv:2: error:" in outcome.err
    assert "one file on each side" in cli("compare", "runs/good/1.csv", "runs").err


def test_a_leaderboard_with_an_invalid_run_is_done_and_keeps_its_details_to_stderr(cli, root):
    outcome = cli("leaderboard", "--json")
    assert outcome.code == 0 and outcome.json == json.loads((root / "reports/results.json").read_text())
    runs = outcome.json["tracks"]["test"]["runs"]
    assert [(r["team"], r["rank"], r["rank_group"]) for r in runs] == [
        ("good", 1, 1),
        ("fair", 2, 2),
        ("odd", None, None),
    ]
    assert set(outcome.json["tracks"]["test"]["pairs"][0]) == {"a", "b", "difference", "interval", "p", "p_adjusted"}
    assert "a secret sentence" in outcome.err and "a secret sentence" not in outcome.out


def test_a_drafted_index_is_obeyed_and_never_overwritten(cli, root):
    assert "good is the clear winner" in cli("leaderboard", "--write-index", "draft.csv").out
    edited = (root / "draft.csv").read_text().replace(",good,", ",Renamed,")
    (root / "draft.csv").write_text(edited)
    assert cli("leaderboard", "--write-index", "draft.csv", "--force").code == 1
    assert (root / "draft.csv").read_text() == edited
    assert "Renamed is the clear winner" in cli("leaderboard", "--index", "draft.csv").out


def test_a_private_folder_inside_the_report_is_refused_before_anything_is_written(cli, root):
    assert cli("leaderboard", "--private", "reports/private").code == 1
    assert not (root / "reports").exists()
