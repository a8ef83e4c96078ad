"""The default report is safe to publish; the private one has the items; a team's sheet has only that team."""

import json
import re

import pytest
from pypdf import PdfReader

import harness
from harness.output import digest
from tests.report.fields import Html, as_csv, item_id, item_text, make_field, read_csv

# Any item's id, any part of its text that is its own, or any author.
ITEMS = re.compile(r"doc\d{7}|quux\d+z|Secret sentence|writer\d+w")


def everything(folder):
    """Each file's name and text."""
    for file in folder.rglob("*"):
        if file.suffix == ".pdf":
            yield file.name + PdfReader(file).pages[0].extract_text()
        elif file.is_file():
            yield file.name + file.read_text(encoding="utf-8")


def found(pattern, folder):
    return {match for text in everything(folder) for match in re.findall(pattern, text)}


def add_record(run, **fields):
    record = {"format": 1, "sha256": digest(run.read_bytes()), **fields}
    run.with_name(run.name + ".record.json").write_text(json.dumps(record))


@pytest.fixture(scope="module")
def leaky(tmp_path_factory):
    """A field in which every way for an item to get out is tried, and slices are by author."""
    root = tmp_path_factory.mktemp("leaky")
    teams = [("careful", 0.9), ("sentences", 0.5), ("strangers", 0.5), ("pardoned", 0.7), ("recorded", 0.8)]
    _, predictions = make_field(root, teams, authors=10)  # 30 items each: enough items, but one group
    runs = {
        1: [(item_id(n), item_text(n)) for n in range(300)],
        2: [(item_id(n // 2) + "x" * (n % 3 == 0), "de") for n in range(300)],
        3: [(item_id(n), label if n % 5 else item_text(n)) for n, label in enumerate(predictions["runs/entry3.csv"])],
    }
    for number, rows in runs.items():
        (root / f"runs/entry{number}.csv").write_text(as_csv([("id", "label"), *rows]), newline="")
    index = [(f"runs/entry{n}.csv", team, "test", "unknown" * (n == 3)) for n, (team, _) in enumerate(teams)]
    (root / "runs.csv").write_text(as_csv([("file", "team", "track", "allow"), *index]), newline="")
    add_record(
        root / "runs/entry4.csv",
        system="svm",
        parameters={"c": 0.5, "model": f"{root}/my models/bert", "words": "C:\\Users\\someone\\list.txt", "hub": "a/b"},
        outside_data=True,
        cv={"metric": "macro_f1", "score": 0.8765, "spread": 0.02, "folds": 10},
        top_features={"de": ["Berlin", item_text(4), item_id(5), f"word {item_id(6)}"], item_text(7): ["x"]},
    )
    harness.write_report(harness.leaderboard(task=root), root / "reports", private=root / "private")
    return root


def test_the_default_report_holds_no_text_id_author_or_absolute_path(leaky):
    assert len(Html(leaky / "reports/index.html").table("Reason")) == 2
    assert "No class" in Html(leaky / "reports/tracks/test/pardoned-entry3.html").text
    assert found(ITEMS, leaky / "reports") == set()
    assert found(f"{re.escape(leaky.parent.name)}|my models|someone", leaky / "reports") == set()


def test_the_same_search_finds_all_of_them_in_the_private_report(leaky):
    assert {item_id(299), "quux299z", "writer9w"} <= found(ITEMS, leaky / "private")


def test_score_and_compare_publish_no_item_either(leaky, tmp_path):
    runs = [leaky / f"runs/entry{number}.csv" for number in range(5)]
    harness.write_report(harness.score_run(leaky / "runs", task=leaky), tmp_path)
    harness.write_report(harness.compare(runs[0], runs[4], task=leaky), tmp_path)
    assert "Berlin" in Html(tmp_path / "score.html").text
    assert found(ITEMS, tmp_path) == set()


def test_the_default_report_cannot_tell_which_item_has_which_gold(tmp_path):
    """Give two items of one slice each other's gold and predictions: only the gold's hash may change."""
    make_field(tmp_path, [("a", 0.9), ("b", 0.7), ("c", 0.5)])
    task = tmp_path / "task.toml"
    task.write_text(task.read_text().replace("macro_f1", "accuracy"))
    harness.write_report(harness.leaderboard(task=tmp_path), tmp_path / "before")
    gold = [row["label"] for row in read_csv(tmp_path / "test.csv")]
    other = next(number for number in range(100) if gold[number] != gold[0])
    for file in [tmp_path / "test.csv", *tmp_path.glob("runs/*")]:
        rows = read_csv(file)
        rows[0]["label"], rows[other]["label"] = rows[other]["label"], rows[0]["label"]
        file.write_text(as_csv([rows[0], *(row.values() for row in rows)]), newline="")
    harness.write_report(harness.leaderboard(task=tmp_path), tmp_path / "after")

    def words(folder):
        pages = (file for file in sorted(folder.rglob("*")) if file.suffix in (".html", ".md", ".tex"))
        # Resampled intervals move a little with the order of the items.
        return [re.sub(r"\[[^]]*]|\b[0-9a-f]{8,}\b", "", page.read_text(encoding="utf-8")) for page in pages]

    assert words(tmp_path / "before") == words(tmp_path / "after")


def test_a_runs_page_shows_its_record(leaky):
    page = Html(leaky / "reports/tracks/test/recorded-entry4.html")
    assert page.table("Features") == [{"Class": "de", "Features": "“Berlin”"}]
    assert re.search(r"Macro-F10\.\d{4} 95% interval \[.*?]Cross-validated0\.8765 ± 0\.020 over 10 folds", page.text)
    assert "c=0.5, model=…/bert, words=…/list.txt, hub=a/b" in page.text
    assert "recorded outside data" in Html(leaky / "reports/index.html").text


def test_an_absurd_record_stops_nothing(tmp_path):
    make_field(tmp_path, [("a", 0.9)])
    cv = {"metric": "macro_f1", "score": 1e300, "spread": -1e300}
    add_record(
        tmp_path / "runs/entry0.csv", system="\ud800odd\x1b", seconds=10**400, cv=cv, top_features={"de": ["\0"]}
    )
    harness.write_report(harness.leaderboard(task=tmp_path), tmp_path / "out", private=tmp_path / "private")
    text = Html(tmp_path / "out/tracks/test/a-entry0.html").text
    assert "\\ud800odd\\x1b" in text and "Cross-validat" not in text


def test_a_teams_sheet_shows_nothing_of_another_team(tmp_path):
    make_field(tmp_path, [("alpha", 0.9), ("bravo", 0.5), ("charlie", 0.5)])
    (tmp_path / "runs/entry1.csv").write_bytes((tmp_path / "runs/entry0.csv").read_bytes())
    harness.write_report(harness.leaderboard(task=tmp_path), tmp_path / "out", private=tmp_path / "among-others")
    (tmp_path / "runs.csv").write_text("file,team,track\nruns/entry1.csv,bravo,test\n")
    for number in (0, 2):
        (tmp_path / f"runs/entry{number}.csv").unlink()
    harness.write_report(harness.leaderboard(task=tmp_path), tmp_path / "out", private=tmp_path / "alone")
    sheet, alone = (tmp_path / folder / "teams/bravo.html" for folder in ("among-others", "alone"))
    assert sheet.read_bytes() == alone.read_bytes()
    assert Html(sheet).table("Status")[0]["Run"] == "entry1"
    assert Html(sheet).links == [] and not ITEMS.search(Html(sheet).text)


def test_the_error_browser_lists_exactly_each_cells_items(plain):
    page = Html(plain.private / "tracks/test/alpha-entry0.errors.html")
    cells = re.findall(r"(\w\w) taken for (\w\w): ", page.text)
    lists = [table[1:] for table in page.tables if table[0] == ["Item", "Text"]]
    pairs = list(zip(plain.gold, plain.predictions["runs/entry0.csv"], strict=True))
    expected = {
        cell: [[item_id(n), item_text(n)] for n, pair in enumerate(pairs) if pair == cell]
        for cell in pairs
        if cell[0] != cell[1]
    }
    assert dict(zip(cells, lists, strict=True)) == expected


def test_the_item_that_every_run_gets_wrong_is_listed_with_its_gold(plain):
    rows = {row["Item"]: row for row in Html(plain.private / "tracks/test.doubtful.html").table("Runs wrong")}
    row = rows[item_id(0)]
    assert (row["Gold"], row["Taken for"]) == (plain.gold[0], plain.predictions["runs/entry0.csv"][0])
    assert (row["Runs wrong"], row["Text"]) == ("4", item_text(0))
    items = read_csv(plain.private / "tracks/test.items.csv")
    assert [row["runs/entry2.csv"] for row in items] == plain.predictions["runs/entry2.csv"]
