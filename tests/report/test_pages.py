"""What the pages of a report say, against scikit-learn and published figures."""

import json
import re
from urllib.parse import unquote

import pytest
from sklearn.metrics import confusion_matrix, f1_score, precision_recall_fscore_support

import harness
from tests.report.fields import NOTE, Html, as_csv, make_field, read_csv

LABELS = ["de", "fr", "it"]


def macro_f1(written, file):
    return f1_score(written.gold, written.predictions[file], average="macro")


@pytest.mark.parametrize("page", ["index.html", "tracks/test.html"])
def test_the_leaderboard_has_each_teams_best_score_in_order(plain, page):
    scores = {
        team: macro_f1(plain, f"runs/entry{n}.csv") for n, team in enumerate(["alpha", "bravo", "charlie", "delta"])
    }
    rows = Html(plain.out / page).table("Rank", "Team")
    assert [row["Team"] for row in rows] == sorted(scores, key=scores.get, reverse=True)
    assert [float(row["Macro-F1"]) for row in rows] == pytest.approx(sorted(scores.values())[::-1], abs=5.1e-5)
    assert [(row["Rank"], row["Group"], row["Runs"]) for row in rows] == [
        ("1", "1", "2"), ("2", "2", "1"), ("3", "2", "1"), ("4", "3", "1"),
    ]  # fmt: skip


def test_the_answer_comes_before_the_table_and_groups_are_explained(plain):
    text = Html(plain.out / "index.html").text
    headline = json.loads((plain.out / "results.json").read_text())["tracks"]["test"]["headline"]
    assert "bravo" in headline
    assert text.index(headline) < text.index("Rank") < text.index("not separated from its leader")


def test_drawn_intervals_lie_where_the_axis_says(plain):
    source = (plain.out / "index.html").read_text(encoding="utf-8")
    (x0, v0), *_, (x1, v1) = [map(float, tick) for tick in re.findall(r'left:([\d.]+)%">([\d.]+)<', source)]
    marks = re.findall(r"--a:([\d.]+)%;--p:([\d.]+)%;--b:([\d.]+)%", source)
    drawn = [v0 + (float(x) - x0) * (v1 - v0) / (x1 - x0) for mark in marks for x in mark]
    rows = [row for row in read_csv(plain.out / "leaderboard.csv") if row["rank"]]
    assert drawn == pytest.approx([float(row[key]) for row in rows for key in ("low", "score", "high")], abs=1e-3)


def test_a_runs_page_has_scikit_learns_class_table_and_confusion_matrix(plain):
    page, predicted = Html(plain.out / "tracks/test/alpha-entry0.html"), plain.predictions["runs/entry0.csv"]
    rows = page.table("Precision", "Recall")
    expected = precision_recall_fscore_support(plain.gold, predicted)
    for heading, values in zip(["Precision", "Recall", "F1", "Support"], expected, strict=True):
        assert [float(row[heading]) for row in rows] == pytest.approx(values, abs=5.1e-4)
    matrix = [[int(row[label]) for label in LABELS] for row in page.table("Gold ↓ Predicted →")]
    assert matrix == confusion_matrix(plain.gold, predicted).tolist()


def test_a_difference_is_this_runs_score_minus_the_others(plain):
    rows = {row["Against"]: row for row in Html(plain.out / "tracks/test/alpha-entry0.html").table("Against")}
    for team, file in [("bravo", "runs/entry1.csv"), ("delta", "runs/entry3.csv")]:
        expected = macro_f1(plain, "runs/entry0.csv") - macro_f1(plain, file)
        low, high = json.loads(rows[team]["95% interval"].replace("−", "-").replace("+", ""))
        assert float(rows[team]["Difference"].replace("−", "-")) == pytest.approx(expected, abs=5.1e-5)
        assert low < expected < high


def test_the_significance_matrix_has_each_pair_in_its_cell(plain):
    rows = {row["Ahead ↓ Behind →"]: row for row in Html(plain.out / "tracks/test.html").table("Ahead ↓ Behind →")}
    teams = {row["file"]: row["team"] for row in read_csv(plain.out / "leaderboard.csv")}
    pairs = read_csv(plain.out / "pairs.csv")
    assert len(pairs) == 6
    for pair in pairs:
        p = float(pair["p_adjusted"])
        assert rows[teams[pair["a"]]][teams[pair["b"]]] == ("<0.001" if p < 0.001 else f"{p:.3f}")


def test_the_heat_map_and_the_slices_hold_each_runs_own_figures(plain):
    page, predicted = Html(plain.out / "tracks/test.html"), plain.predictions["runs/entry3.csv"]
    heat = next(row for row in page.table(*LABELS) if row["Run"] == "delta")
    assert [float(heat[x]) for x in LABELS] == pytest.approx(f1_score(plain.gold, predicted, average=None), abs=5.1e-3)
    row = next(row for row in page.table("prompt 1 (100)") if row["Run"] == "delta")
    expected = f1_score(plain.gold[100:200], predicted[100:200], average="macro")
    assert float(row["prompt 1 (100)"]) == pytest.approx(expected, abs=5.1e-4)


def test_every_page_shows_the_tasks_note(plain):
    pages = [*plain.out.rglob("*.html"), *plain.private.rglob("*.html")]
    assert len(pages) > 15
    assert [page for page in pages if NOTE not in Html(page).text] == []
    others = [*plain.out.rglob("*.md"), *plain.out.rglob("*.tex")]
    assert [file for file in others if "The data is synthetic" not in file.read_text(encoding="utf-8")] == []


def test_every_link_leads_to_a_file_of_the_same_report(hostile):
    for folder in (hostile.out, hostile.private):
        links = [(page, link) for page in folder.rglob("*.html") for link in Html(page).links]
        assert len(links) > 30
        for page, link in links:
            path, _, anchor = map(unquote, link.partition("#"))
            target = (page.parent / path).resolve() if path else page
            assert target.is_file() and target.is_relative_to(folder), (page, link)
            assert not anchor or f'id="{anchor}"' in target.read_text(encoding="utf-8")


def test_dsl2015s_overview_has_its_winner_and_its_invalid_run(real_task, tmp_path):
    page = Html(harness.write_report(harness.leaderboard(task=real_task("dsl2015")), tmp_path))
    assert page.table("Verdict")[0] | {"Verdict": ""} == {
        "Track": "closed-a", "First": "MAC", "Score": "0.9554", "Metric": "Accuracy", "Verdict": "",
    }  # fmt: skip
    invalid = page.table("Reason")
    assert len(invalid) == 1
    assert "suki-suki-close-none-run1.txt" in invalid[0]["File"] and "another split" in invalid[0]["Reason"]


def test_baselines_pardons_and_withdrawn_runs_follow_the_index(tmp_path):
    make_field(tmp_path, [("a", 0.9), ("b", 0.7), ("c", 0.5), ("d", 0.5)])
    (tmp_path / "runs.csv").write_text(
        "file,team,track,status,allow,note\n"
        "runs/entry0.csv,first,test,,missing,resent by mail\n"
        "runs/entry1.csv,floor,test,baseline,,\n"
        "runs/entry2.csv,second,test,,,\n"
        "runs/entry3.csv,quitter,test,withdrawn,,\n"
    )
    page = Html(harness.write_report(harness.leaderboard(task=tmp_path), tmp_path / "out"))
    assert [(row["Rank"], row["Team"]) for row in page.table("Group")] == [
        ("1", "first"),
        ("–", "floor"),
        ("2", "second"),
    ]
    assert "pardoned: missing; resent by mail" in page.text and "floor baseline" in page.text
    files = [file for file in (tmp_path / "out").rglob("*") if file.is_file()]
    assert [file for file in files if re.search(rb"quitter|entry3", file.read_bytes())] == []


def test_with_200_classes_the_matrix_shows_30_and_loses_no_item(tmp_path):
    make_field(tmp_path, [("solo", 0.6)], labels=[f"class {n}" for n in range(200)], items=2000)
    harness.write_report(harness.leaderboard(task=tmp_path), tmp_path / "out")
    page = Html(tmp_path / "out/tracks/test/solo-entry0.html")
    matrix = page.table("Other classes")
    assert len(page.table("Precision")) == len(read_csv(tmp_path / "out/classes.csv")) == 200
    assert [sum(map(int, [*row.values()][1:])) for row in matrix] == [10] * 30


def test_a_metric_over_some_classes_is_not_shown_as_the_plain_one(tmp_path):
    gold, predicted = list("aabbccc"), list("abbbcca")
    (tmp_path / "task.toml").write_text(
        'metric = { name = "macro_f1", labels = ["a", "b"], title = "F-avg" }\n'
        '[splits]\ntest.path = "test.csv"\n[ranking]\nshow = ["macro_f1"]\noverall = ["test"]\n'
    )
    (tmp_path / "runs").mkdir()
    for name, labels in [("test.csv", gold), ("runs/solo.csv", predicted)]:
        (tmp_path / name).write_text(as_csv([("id", "label"), *enumerate(labels)]), newline="")
    overview = Html(harness.write_report(harness.leaderboard(task=tmp_path), tmp_path / "out"))
    expected = {
        title: f"{f1_score(gold, predicted, labels=labels, average='macro'):.4f}"
        for title, labels in [("F-avg", ["a", "b"]), ("Macro-F1", None)]
    }
    metrics = {row["Metric"]: row["Score"] for row in Html(tmp_path / "out/tracks/test/solo.html").table("Metric")}
    assert expected.items() <= metrics.items() and expected.items() <= overview.table("Group")[0].items()
    assert overview.table("Mean")[0]["Mean"] == expected["F-avg"]


def test_a_teams_runs_of_one_file_name_are_told_apart(tmp_path):
    make_field(tmp_path, [("a", 0.9), ("a", 0.5)])
    (tmp_path / "runs.csv").unlink()
    for number, folder in enumerate(["second try", "first try"]):
        (tmp_path / "runs/owls" / folder).mkdir(parents=True)
        (tmp_path / f"runs/entry{number}.csv").rename(tmp_path / "runs/owls" / folder / "answer.csv")
    page = Html(harness.write_report(harness.leaderboard(task=tmp_path, all_runs=True), tmp_path / "out"))
    assert [row["Run"] for row in page.table("Group")] == ["owls: second try", "owls: first try"]


def test_a_track_whose_only_run_is_invalid_still_gets_its_pages(tmp_path):
    make_field(tmp_path, [("solo", 0.6)])
    (tmp_path / "runs/entry0.csv").write_text("id,label\nnobody,de\n")
    board = harness.leaderboard(task=tmp_path)
    harness.write_report(board, tmp_path / "out", private=tmp_path / "private")
    assert Html(tmp_path / "out/tracks/test.html").table("Reason")[0]["File"] == "runs/entry0.csv"
    assert "The run is invalid." in Html(tmp_path / "private/teams/solo.html").text


def test_score_writes_a_runs_report(plain, cli, tmp_path):
    assert cli("score", "runs/entry0.csv", "--out", tmp_path, cwd=plain.root).code == 0
    rows = read_csv(tmp_path / "tables/score.test.confusion.csv")
    expected = confusion_matrix(plain.gold, plain.predictions["runs/entry0.csv"]).tolist()
    assert [[int(row[label]) for label in LABELS] for row in rows] == expected
    assert f"{macro_f1(plain, 'runs/entry0.csv'):.4f}" in Html(tmp_path / "score.html").text


def test_a_comparison_has_a_report(plain, tmp_path):
    comparison = harness.compare(plain.root / "runs/entry0.csv", plain.root / "runs/entry1.csv", task=plain.root)
    page = Html(harness.write_report(comparison, tmp_path))
    triples = list(zip(plain.gold, *(plain.predictions[f"runs/entry{n}.csv"] for n in (0, 1)), strict=True))
    only_a = [sum(gold == label == a != b for gold, a, b in triples) for label in LABELS]
    assert [int(row["Only A right"]) for row in page.table("Only A right")] == only_a
    assert "runs/entry1.csv is better than runs/entry0.csv" in page.text


def test_plain_sequences_have_a_report(tmp_path):
    page = Html(harness.write_report(harness.score(list("aabb"), list("abbb")), tmp_path))
    assert [(row["a"], row["b"]) for row in page.table("a", "b")] == [("1", "1"), ("0", "2")]
