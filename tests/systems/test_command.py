"""`command`: a system in another program."""

import shlex
import sys

import pytest

import harness
from tests.experiment import toy

PYTHON = f"{shlex.quote(sys.executable)} -S"
PROGRAM = """
import csv, json, sys
step, kind, table, model = sys.argv[1:5]
with open(table, encoding="utf-8", newline="") as file:
    if kind == "jsonl":
        rows = list(map(json.loads, file))
    else:
        rows = list(csv.DictReader(file, **({"delimiter": "\\t", "quoting": csv.QUOTE_NONE} if kind == "tsv" else {})))
if step == "train":
    json.dump({row["text"].split()[-1]: row["label"] for row in rows}, open(model + "/words", "w"))
else:
    assert "label" not in rows[0]
    words = json.load(open(model + "/words"))
    out = open(sys.argv[5], "w") if sys.argv[5:] else None
    print(*(words[row["text"].split()[-1]] for row in rows), sep="\\n", file=out)
"""


@pytest.mark.parametrize(("kind", "output"), [("csv", "{output}"), ("tsv", ""), ("jsonl", "{output}")])
def test_a_program_trains_predicts_and_is_saved(write, monkeypatch, kind, output):
    rows = [{"label": label, "text": f'"a,\tb\n$(c) {{model}} ü\u2028 {label}word'} for label in toy.LABELS]
    task = '[splits]\ntrain.path = "train.csv"\ntest.path = "test.csv"'
    files = {
        "task.toml": task,
        "train.csv": toy.as_csv(rows),
        "test.csv": toy.as_csv(rows[::-1]),
        "my tool.py": PROGRAM,
    }
    monkeypatch.chdir(write(files))
    lines = f"train={PYTHON} 'my tool.py' train {kind} {{train}} {{model}},"
    lines += f"predict={PYTHON} 'my tool.py' predict {kind} {{input}} {{model}} {output}"
    [run] = harness.run(f"command:{lines},format={kind}", name="tool", save=True).runs
    assert run.result.score == 1 and run.path.name == "tool-tool-test.csv"
    assert harness.predict(run.model, ["so frword"]).labels == ["fr"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("./no-such-program {input}", "cannot start ./no-such-program"),
        (f"{PYTHON} -c 'raise OSError(\"its own words\")'", "(?s)ended with status 1.*OSError: its own words"),
        (f"{PYTHON} -c pass {{output}}", "wrote nothing"),
        ("tool 'open", "no closing quotation"),
    ],
)
def test_a_program_that_fails_gives_a_clear_error(line, said):
    with pytest.raises(harness.HarnessError, match=said):
        harness.Context().train(f"command:predict={line}", toy.items()).predict(toy.items())
