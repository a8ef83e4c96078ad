"""Where a report goes, and what it leaves alone."""

import pytest

import harness
from tests.report.fields import make_field


def contents(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.fixture(scope="module")
def board(plain):
    return harness.leaderboard(task=plain.root)


def test_the_same_inputs_give_the_same_bytes(plain, board, tmp_path):
    harness.write_report(board, tmp_path)
    assert contents(tmp_path) == contents(plain.out)


def test_a_new_report_drops_its_stale_pages_and_nothing_else(tmp_path):
    make_field(tmp_path, [("stays", 0.9), ("goes", 0.7)])
    out = tmp_path / "reports"
    harness.write_report(harness.leaderboard(task=tmp_path), out)
    harness.write_report(harness.score(list("ab"), list("ab")), out)
    (out / "tracks/test/mine.html").write_text("mine")
    (tmp_path / "runs/entry1.csv").unlink()
    (tmp_path / "runs.csv").write_text("file,team,track\nruns/entry0.csv,stays,test\n")
    harness.write_report(harness.leaderboard(task=tmp_path), out)
    assert {page.name for page in out.glob("tracks/test/*.html")} == {"stays-entry0.html", "mine.html"}
    assert (out / "score.html").exists()


def test_a_page_of_the_users_is_replaced_only_by_force(board, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(harness.HarnessError, match="--force"):
        harness.write_report(board, tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == ["index.html"]
    assert harness.write_report(board, tmp_path, force=True).read_text(encoding="utf-8") != "mine"


@pytest.mark.parametrize("private", ["out", "out/gold", "other/../out/gold"])
def test_private_pages_are_refused_inside_the_report(board, tmp_path, private):
    with pytest.raises(harness.HarnessError, match="folder of its own"):
        harness.write_report(board, tmp_path / "out", private=tmp_path / private)
    assert contents(tmp_path) == {}


def test_swapping_the_two_folders_on_a_later_day_is_refused(plain, board, tmp_path):
    with pytest.raises(harness.HarnessError, match="holds a private report"):
        harness.write_report(board, plain.private)
    harness.write_report(board, tmp_path / "first", private=tmp_path / "second" / "gold")
    with pytest.raises(harness.HarnessError, match="holds a private report"):
        harness.write_report(board, tmp_path / "second")
    with pytest.raises(harness.HarnessError, match="folder of its own"):
        harness.write_report(board, tmp_path / "third", private=plain.out)


def test_a_file_is_no_folder_and_a_list_is_no_result(board, plain, tmp_path):
    with pytest.raises(harness.HarnessError, match="Name a folder"):
        harness.write_report(board, plain.root / "task.toml")
    with pytest.raises(harness.HarnessError, match="A list has no report"):
        harness.write_report([], tmp_path)
