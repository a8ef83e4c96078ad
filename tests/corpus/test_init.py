import io
import json

import pandas as pd
import pytest

import harness
from tests.corpus.made import LABELS, essays, table

TRAIN, TEST = essays(30, seed=1), essays(12, seed=2, first=100)
PLAIN = ["id", "text", "label"]


def renamed(rows, **names):
    return [{new: row[old] for old, new in names.items()} for row in rows]


def workbook(rows):
    buffer = io.BytesIO()
    pd.DataFrame(rows).to_excel(buffer, index=False)
    return buffer.getvalue()


def check(folder, *, ids=True, gold=True):
    """The task reads the fixtures' rows as they are."""
    task = harness.load_task(folder)
    assert list(task.declared_labels) == LABELS
    for name, rows in (("train", TRAIN), ("test", TEST)):
        items = task.items(name, gold=name == "train" or gold)
        for column in ["text", *["id"] * ids, *["label"] * (name == "train" or gold)]:
            assert list(items[column]) == [row[column] for row in rows]
    assert (task.gold(task.track("test")) is not None) == gold
    return task


FORMS = {
    "a.csv": table,
    "a.tsv": lambda rows: table(rows, PLAIN, "\t"),
    "a.jsonl": lambda rows: "".join(json.dumps(row) + "\n" for row in rows),
    "a.xlsx": workbook,
    "odd.csv": lambda rows: table(renamed(rows, label="Mother tongue", id='Nr. "x"', text="Aufsatz"), separator=";"),
    "bare.tsv": lambda rows: table(rows, PLAIN, "\t", header=False),
    "gold.csv": lambda rows: table(renamed(rows, id="id", text="text", label="gold")),
    "swapped.tsv": lambda rows: table(rows, ["text", "id", "label"], "\t", header=False),
    "bare.csv": lambda rows: table(rows, ["label", "id", "text"], header=False),
}


@pytest.mark.parametrize("name", FORMS)
def test_ordinary_files_work_unedited(cli, write, tmp_path, name):
    write({f"train/{name}": FORMS[name](TRAIN), f"test/{name}": FORMS[name](TEST)})
    assert cli("init", "task", "--train", f"train/{name}", "--test", f"test/{name}").code == 0
    check(tmp_path / "task")


@pytest.mark.parametrize("train", ["a.csv", "odd.csv", "bare.tsv"])
@pytest.mark.parametrize("test", FORMS)
def test_splits_may_each_have_their_own_form(write, tmp_path, train, test):
    write({f"train/{train}": FORMS[train](TRAIN), f"test/{test}": FORMS[test](TEST)})
    harness.init(tmp_path, train=tmp_path / "train" / train, test=tmp_path / "test" / test)
    check(tmp_path)


def test_an_author_column_is_the_group_and_a_prompt_column_a_slice(cli, write, tmp_path):
    write({"train.csv": table(TRAIN), "test.csv": table(TEST)})
    cli("init", "--train", "train.csv", "--test", "test.csv", "--title", 'A "B"\\', "--language", "de")
    task = check(tmp_path)
    assert (task.splits["test"].group, task.splits["test"].slices) == ("author", ("prompt",))
    assert (task.title, task.language) == ('A "B"\\', "de")


@pytest.mark.parametrize(
    "blind",
    [
        table(TEST, ["id", "text"]),
        table(TEST, ["id", "prompt", "text"]),
        table(TEST, ["id", "prompt", "text"], header=False),
        table([row | {"label": "X"} for row in TEST], PLAIN),
        table([row | {"label": "?"} for row in TEST], PLAIN, header=False),
        table([row | {"label": ""} for row in TEST], PLAIN),
    ],
    ids=range(6),
)
@pytest.mark.parametrize("header", [True, False])
def test_a_blind_test_file_has_no_gold(cli, write, tmp_path, blind, header):
    write({"train.csv": table(TRAIN, PLAIN, header=header), "test.csv": blind})
    assert "has no gold" in cli("init", "--train", "train.csv", "--test", "test.csv").err
    check(tmp_path, gold=False)


@pytest.mark.parametrize(
    "gold",
    [
        table(TEST[::-1], ["id", "label"]),
        table(renamed(TEST[::-1], id="id", label="L1")),
        table(TEST[::-1], ["id", "label"], "\t", header=False),
        "".join(row["label"] + "\n" for row in TEST),
    ],
    ids=range(4),
)
def test_gold_may_be_apart(cli, write, tmp_path, gold):
    train = table(renamed(TRAIN, id="id", text="text", label="native_language"))
    write({"train.csv": train, "test.csv": table(TEST, ["id", "text"]), "gold.txt": gold})
    assert cli("init", "--train", "train.csv", "--test", "test.csv", "--gold", "gold.txt").code == 0
    check(tmp_path)


def test_texts_and_labels_may_be_in_line_aligned_files(cli, write, tmp_path):
    for name, rows in (("train", TRAIN), ("test", TEST)):
        write({f"{name}_{column}.txt": "".join(row[column] + "\n" for row in rows) for column in ("text", "label")})
    options = "--train train_text.txt --train-gold train_label.txt --test test_text.txt --gold test_label.txt"
    assert cli("init", *options.split()).code == 0
    check(tmp_path, ids=False)


def test_a_folder_per_label_and_a_flat_blind_folder(cli, write, tmp_path):
    write({f"train/{row['label']}/{row['id']}.txt": row["text"] for row in TRAIN} | {"train/.DS_Store": b"\0"})
    write({f"test/{row['id']}.txt": row["text"] for row in TEST})
    assert cli("init", "--train", "train", "--test", "test").code == 0
    task = harness.load_task(tmp_path)
    train = task.items("train")
    assert set(zip(train.text, train.label, strict=True)) == {(row["text"], row["label"]) for row in TRAIN}
    assert set(task.items("test").text) == {row["text"] for row in TEST}


def test_a_doubtful_label_column_must_be_named(cli, write, tmp_path):
    for name, rows in (("train", TRAIN), ("test", TEST)):
        write({f"{name}.csv": table(renamed(rows, id="id", text="text", label="tongue", prompt="genre"))})
    assert "--label" in cli("init", "--train", "train.csv", "--test", "test.csv").err
    assert not (tmp_path / "task.toml").exists()
    cli("init", "--train", "train.csv", "--test", "test.csv", "--label", "tongue")
    check(tmp_path)


def test_the_columns_of_a_file_without_a_header_are_named_by_place(cli, write, tmp_path):
    for name, rows in (("train", TRAIN), ("test", TEST)):
        write({f"{name}.tsv": table(rows, ["id", "label", "prompt", "author", "text"], "\t", header=False)})
    files = ["--train", "train.tsv", "--test", "test.tsv"]
    assert '"column 2"' in cli("init", *files).err
    assert cli("init", *files, "--label", "column 2", "--group", "column 4", "--text", "column 5").code == 0
    assert list(check(tmp_path).items("test").group) == [row["author"] for row in TEST]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([row | {"label": str(LABELS.index(row["label"]))} for row in TEST], "none of the first split's"),
        ([*TEST, TEST[0]], "occurs again"),
        ([TEST[0] | {"label": ""}, *TEST[1:]], "test.csv:2: there is no gold label"),
    ],
)
def test_files_that_would_not_work_are_refused(cli, write, tmp_path, rows, message):
    write({"train.csv": table(TRAIN), "test.csv": table(rows)})
    done = cli("init", "--train", "train.csv", "--test", "test.csv")
    assert (done.code, (tmp_path / "task.toml").exists()) == (1, False)
    assert message in done.err


def test_a_rare_spelling_of_a_label_is_no_class_of_its_own(cli, write, tmp_path):
    first = TRAIN[0] | {"label": TRAIN[0]["label"].upper()}
    write({"train.csv": table([first, *TRAIN[1:]]), "test.csv": table(TEST)})
    done = cli("init", "--train", "train.csv", "--test", "test.csv", "--json")
    assert "is read as" in done.err
    assert list(done.json["splits"][0]["classes"]) == LABELS
    check(tmp_path)


def test_a_label_of_one_item_is_pointed_out(cli, write):
    write({"train.csv": table([TRAIN[0] | {"label": "Hindy"}, *TRAIN[1:]]), "test.csv": table(TEST)})
    assert 'only one item has the label "Hindy"' in cli("init", "--train", "train.csv", "--test", "test.csv").err


def test_nothing_is_overwritten(cli, write, tmp_path):
    write({"train.csv": table(TRAIN), "test.csv": table(TEST), "systems/example.py": "# mine"})
    cli("init", "--train", "train.csv", "--test", "test.csv")
    before = (tmp_path / "task.toml").read_text()
    assert cli("init", "--train", "test.csv", "--test", "train.csv").code == 1
    assert (tmp_path / "task.toml").read_text() == before
    assert (tmp_path / "systems/example.py").read_text() == "# mine"


def test_the_example_system_runs(cli, write):
    write({"train.csv": table(TRAIN), "test.csv": table(TEST)})
    cli("init", "--train", "train.csv", "--test", "test.csv")
    assert cli("run", "example").code == 0
    assert cli("score", "runs/example/example-example-test.csv", "--json").json["runs"][0]["items"] == len(TEST)
