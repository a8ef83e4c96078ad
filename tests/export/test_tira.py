import re

import pytest
from sklearn.metrics import accuracy_score, f1_score

from tests.export.tasks import guesses, run_file, workspace


def test_score_writes_one_quoted_measure_for_each_figure(cli, tmp_path):
    rows = workspace(tmp_path)["dev"]
    gold, labels = [row["label"] for row in rows], guesses(rows, 0)
    (tmp_path / "run.csv").write_bytes(run_file(rows, labels))
    assert cli("score", "run.csv", "--prototext", "evaluation.prototext").code == 0
    text, block = (
        (tmp_path / "evaluation.prototext").read_text(),
        r'measure \{\s*key: "(\w+)"\s*value: "([^"]+)"\s*\}\s*',
    )
    assert re.fullmatch(f"({block})+", text)
    measures = {key: float(value) for key, value in re.findall(block, text)}
    assert measures["macro_f1"] == pytest.approx(f1_score(gold, labels, average="macro"))
    assert measures["accuracy"] == pytest.approx(accuracy_score(gold, labels))
