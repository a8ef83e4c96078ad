import pandas as pd
import pytest

import harness
from tests.export.tasks import corpus, table, workspace


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def test_the_solution_has_the_gold_and_the_other_files_have_none(cli, tmp_path):
    rows = workspace(tmp_path)["test"]
    assert cli("export", "kaggle", "--out", "k").code == 0
    solution, sample, test = (read(tmp_path / f"k/{name}.csv") for name in ("solution", "sample_submission", "test"))
    assert [list(frame) for frame in (solution, sample, test)] == [
        ["id", "label", "Usage"],
        ["id", "label"],
        ["id", "text", "topic"],
    ]
    assert list(solution.id) == list(sample.id) == list(test.id) == [row["id"] for row in rows]
    assert list(solution.Usage == "Ignored") == [bool(row.get("excluded")) for row in rows]
    assert list(solution.label[solution.Usage != "Ignored"]) == [r["label"] for r in rows if not r.get("excluded")]
    assert set(sample.label) == {"alpha"}
    assert cli("validate", "k/sample_submission.csv").code == 0


@pytest.mark.parametrize("share", [0.2, 0.5])
def test_each_class_is_divided_in_proportion_and_no_author_is(real_task, tmp_path, share):
    harness.export_kaggle(real_task("cowsl2h"), tmp_path / "k", track="test", public=share)
    items = read(tmp_path / "k/solution.csv").merge(read(real_task("cowsl2h") / "test.csv"), on=["id", "label"])
    assert len(items) == 931
    assert items.groupby("author").Usage.nunique().max() == 1
    assert list((items.Usage == "Public").groupby(items.label).mean()) == pytest.approx([share] * 3, abs=0.02)


def test_the_seed_decides_the_division_and_items_without_ids_get_row_numbers(write):
    rows = [{"text": row["text"], "label": row["label"]} for row in corpus()]
    root = write({"task.toml": 'splits.test.path = "t.csv"', "t.csv": table(rows)})
    a, b, c = (read(harness.export_kaggle(root, root / "k", seed=seed) / "solution.csv") for seed in (1, 1, 2))
    assert list(a.Usage) == list(b.Usage) != list(c.Usage)
    assert list(a.id) == [str(n) for n in range(1, len(rows) + 1)]


@pytest.mark.parametrize(
    ("toml", "options", "cause"),
    [
        ("", ["--public", "30"], "between 0 and 1"),
        ('tracks = { a.split = "test", b.split = "test" }', [], "--track"),
        ('data.group = "site"', [], "too few items or groups"),
    ],
)
def test_a_division_that_cannot_be_made_says_why(cli, write, toml, options, cause):
    rows = [{"id": row["id"], "label": row["label"], "site": "one"} for row in corpus()]
    write({"task.toml": f'splits.test.path = "t.csv"\n{toml}', "t.csv": table(rows)})
    outcome = cli("export", "kaggle", "--out", "k", *options)
    assert outcome.code == 1
    assert cause in outcome.err
