"""The published figures of real shared tasks come out."""

import csv
from decimal import Decimal
from functools import cache

import pytest

import harness
from harness.evaluation.display import rounded

WRONG_SPLIT = "runs/suki/suki-suki-close-none-run1.txt"  # published as 7.11%, but made for the other test set
TYPOS = {
    ("runs/RuG/rug_coarse_2.txt", "precision_pct:OFFENSE"): "53.59",
    ("runs/RuG/rug_fine_1.txt", "macro_recall_pct"): "35.36",
}


@cache
def board_of(folder):
    return harness.leaderboard(folder).to_json()


def published(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def figure(run, name):
    name, _, label = name.partition(":")
    if "rank" in name:
        return run["rank"]
    value = (run["classes"][label] if label else run["metrics"])[name.removesuffix("_pct")]
    return 100 * value if name.endswith("_pct") else value


def disagreements(folder, board):
    """The published figures that a board does not give to the digits published, and how many were compared."""
    runs = {
        (name, run["file"].partition("!")[0]): run for name, track in board["tracks"].items() for run in track["runs"]
    }
    rows = [row for row in published(folder / "official.tsv") if row["run"] != WRONG_SPLIT]
    wrong = []
    for row in rows:
        run, value = runs[row["track"], row["run"]], TYPOS.get((row["run"], row["metric"]), row["value"])
        if row["metric"] == "team_rank_dense":  # the team's rank, whichever of two equal runs carries it
            run = next(r for (t, _), r in runs.items() if (t, r["team"]) == (row["track"], run["team"]) and r["rank"])
        ours = rounded(figure(run, row["metric"]), -Decimal(value).as_tuple().exponent)
        if ours != value:
            wrong.append((*row.values(), ours))
    return wrong, len(rows)


@pytest.mark.parametrize(
    ("name", "figures"), [("arct", 44), ("dsl2015", 67), ("germeval2018", 46), ("germeval2021", 36), ("inli2018", 38)]
)
def test_every_published_figure(real_task, name, figures):
    assert disagreements(real_task(name), board_of(real_task(name))) == ([], figures)


def test_dsl2015_without_its_index(real_task, tmp_path):
    folder = real_task("dsl2015")
    task = (folder / "task.toml").read_text().replace('"gold/', f'"{folder.as_posix()}/gold/')
    (tmp_path / "task.toml").write_text(task)
    board = harness.leaderboard(tmp_path, folder / "runs").to_json()
    for run in (run for track in board["tracks"].values() for run in track["runs"]):
        run["file"] = run["file"][run["file"].rindex("runs/") :]
    assert disagreements(folder, board) == ([], 67)
    for result in (board, board_of(folder)):
        runs = [run for track in result["tracks"].values() for run in track["runs"]]
        invalid = [(run["file"], run["problems"][0]["kind"], "score" in run) for run in runs if not run["valid"]]
        assert (len(runs), invalid) == (46, [(WRONG_SPLIT, "wrong-split", False)])


def test_the_published_p_values_of_arct(real_task):
    pairs = board_of(real_task("arct"))["tracks"]["main"]["pairs"]
    ours = {frozenset((pair["a"], pair["b"])): pair["p"] for pair in pairs}
    rows = published(real_task("arct") / "official_pvalues.tsv")
    assert len(rows) == len(ours) == 231
    for row in rows:
        p = ours[frozenset((row["run_a"], row["run_b"]))]
        assert p == pytest.approx(float(row["published_approx_randomisation_p"]), abs=0.02)
        assert p == pytest.approx(float(row["exact_mcnemar_p_recomputed"]), abs=1e-6)


def test_both_confusion_matrices_of_inli2018(real_task):
    sk, folder = pytest.importorskip("sklearn.metrics"), real_task("inli2018")
    runs = board_of(folder)["tracks"]["test"]["runs"]
    assert len(runs) == 2
    for run in runs:
        gold, predicted = (
            dict(map(str.split, (folder / f).read_text().splitlines())) for f in ("gold.tsv", run["file"])
        )
        expected = sk.confusion_matrix(list(gold.values()), [predicted[key] for key in gold]).tolist()
        assert run["confusion"] == {"labels": ["BE", "HI", "KA", "MA", "TA", "TE"], "rows": expected, "other": [0] * 6}
