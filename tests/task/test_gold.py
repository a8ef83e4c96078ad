"""Gold is read as generously as runs are, and never wrongly."""

import csv

import pandas as pd
import pytest

import harness
from harness.task.loading import gold_task
from tests.submission.field import GOLD, IDS, LABELS, TEXTS, table
from tests.submission.test_reading import workbook

FRAME = pd.DataFrame({"id": IDS, "text": TEXTS, "label": GOLD})
CLEAN = FRAME.to_csv(index=False)
BLIND = FRAME.drop(columns="label").to_csv(index=False)
INLINE = {
    "CSV": CLEAN,
    "bare quotes in TSV": table(IDS, TEXTS, GOLD, header="id\ttext\tlabel", sep="\t"),
    "quoted TSV": FRAME.to_csv(index=False, sep="\t"),
    "unquoted commas": table(IDS, TEXTS, GOLD, header="id,text,label"),
    "semicolons": FRAME.to_csv(index=False, sep=";", quoting=csv.QUOTE_ALL).encode("cp1252"),
    "UTF-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "a title and empty rows": "Test set,,\n\n" + CLEAN.replace("TA\n", "TA\n,,\n\n"),
    "another case of header": CLEAN.replace("id,text,label", " ID ,Text,LABEL"),
    "a pandas index": FRAME.to_csv(),
    "two files end to end": FRAME[:5].to_csv(index=False) + FRAME[5:].to_csv(index=False),
    "xlsx": workbook(FRAME, startrow=1),
    "JSON": FRAME.to_json(orient="records"),
    "JSON columns": FRAME.to_json(),
    "JSON Lines": FRAME.to_json(orient="records", lines=True),
}


def gold_of(task):
    gold = task.gold(task.track())
    return gold and [gold.labels.names[code] for code in gold.codes]


def task_of(write, files, keys="", data="", labels=""):
    toml = f'{labels}[data]\n{data}\n[splits.test]\npath = "test.csv"\n{keys}\n'
    return harness.load_task(write(files | {"task.toml": toml}))


@pytest.mark.parametrize("kind", INLINE)
def test_a_split_is_read_however_it_was_saved(write, kind):
    task = task_of(write, {"test.csv": INLINE[kind]})
    assert task.items("test", gold=True)[["id", "text", "label"]].to_dict("list") == FRAME.to_dict("list")


@pytest.mark.parametrize("kind", INLINE)
def test_a_gold_file_alone_is_a_task(write, kind):
    task = gold_task(write({"gold.csv": INLINE[kind]}) / "gold.csv")
    assert (gold_of(task), task.data("gold").ids) == (GOLD, IDS)


@pytest.mark.parametrize(
    ("content", "ids"),
    [
        (table(GOLD), None),
        (table(GOLD, header="label"), None),
        (table(TEXTS, GOLD, sep="\t"), None),
        (table(IDS, GOLD), IDS),
        ("# the truth\n#\n" + table(GOLD, IDS, sep=" "), IDS),
        (table(IDS, GOLD, header="Aufsatz;Sprache", sep=";"), IDS),
    ],
)
def test_a_gold_file_needs_no_header_that_we_know(write, content, ids):
    task = gold_task(write({"gold.txt": content}) / "gold.txt")
    assert (gold_of(task), task.data("gold").ids) == (GOLD, ids)


def test_a_gold_file_with_two_label_columns_asks_which(write):
    path = write({"gold.csv": table(IDS, GOLD[::-1], GOLD, header="id,coarse,fine")}) / "gold.csv"
    with pytest.raises(harness.HarnessError, match="--label"):
        gold_task(path)
    assert gold_of(gold_task(path, label="fine")) == GOLD


@pytest.mark.parametrize("head", ["", "text\tlabel\n", "# remark\n"])
def test_without_a_header_surplus_separators_belong_to_the_text(write, head):
    texts = [text.replace(" ", "\t", n % 3) for n, text in enumerate(TEXTS)]
    files = {"test.csv": head + table(texts, GOLD, sep="\t")}
    task = task_of(write, files, data='columns = ["text", "label"]\ncomment = "#"')
    assert (task.data("test").texts, gold_of(task)) == (texts, GOLD)


def test_quotes_that_happen_to_pair_up_swallow_no_rows(write):
    files = {"test.csv": '"Opens\tBE\nMiddle\tHI\nCloses"\tTA\n'}
    assert gold_of(task_of(write, files, data='columns = ["text", "label"]')) == ["BE", "HI", "TA"]


@pytest.mark.parametrize(
    "content",
    [
        table(IDS[::-1], GOLD[::-1], header="id,label"),
        table(GOLD[::-1], range(11, -1, -1), sep="\t"),
        table(IDS[::-1], GOLD[::-1], header="essay,language"),
        table(IDS[::-1], GOLD[::-1], header="essay,label"),
        table(GOLD),
        table(GOLD, header="label"),
    ],
)
def test_gold_apart_is_joined_by_id_or_else_by_position(write, content):
    assert gold_of(task_of(write, {"test.csv": BLIND, "gold.csv": content}, 'gold = "gold.csv"')) == GOLD


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (table(IDS[1:], GOLD[1:]), "no gold label"),
        (table([*IDS, "x"], [*GOLD, "BE"]), 'gold.csv:13: "x" is no id'),
        (table([*IDS, IDS[0]], [*GOLD, "HI"]), "occurs again"),
        (table(GOLD[1:]), "11 rows for 12 items"),
        (table([f"x{key}" for key in IDS], GOLD, header="key,label"), "no column holds the ids"),
    ],
)
def test_gold_that_does_not_line_up_is_an_error(write, content, words):
    with pytest.raises(harness.HarnessError, match=words):
        gold_of(task_of(write, {"test.csv": BLIND, "gold.csv": content}, 'gold = "gold.csv"'))


@pytest.mark.parametrize("placeholder", ["X", "BE", ""])
def test_a_placeholder_is_not_taken_for_gold(write, placeholder):
    assert gold_of(task_of(write, {"test.csv": FRAME.assign(label=placeholder).to_csv()}, labels=LABELS)) is None


@pytest.mark.parametrize(
    ("change", "labels", "words"),
    [
        (("TA\n", "Tamul\n"), LABELS, 'test.csv:4: unknown gold label "Tamul"'),
        (("TA\n", "ta\n"), "", "differ only in spelling"),
        (("TA\n", "\n"), "", "test.csv:4: there is no gold label"),
        (("TA\n", "TA,oops\n"), "", "test.csv:4: the row has too many cells"),
        (("id,text,label\n", ""), "", "columns"),
    ],
)
def test_a_fault_in_the_gold_is_an_error_with_its_line(write, change, labels, words):
    with pytest.raises(harness.HarnessError, match=words):
        gold_of(task_of(write, {"test.csv": CLEAN.replace(*change, 1)}, labels=labels))


@pytest.mark.parametrize(("data", "dropped"), [("", "00000\n00002\n"), ('id = ""', "1\n3")])
def test_excluded_items_are_not_scored_and_need_no_gold(write, data, dropped):
    files = {"test.csv": CLEAN.replace("TA\n", "\n", 1), "out.txt": dropped}
    assert gold_of(task_of(write, files, 'exclude = "out.txt"', data)) == [GOLD[1], *GOLD[3:]]


@pytest.mark.parametrize("header", ["tweet_id,label", None])
def test_gold_apart_is_joined_by_ids_that_the_task_file_does_not_name(write, header):
    files = {"test.csv": BLIND.replace("id,", "tweet_id,", 1), "gold.csv": table(IDS[::-1], GOLD[::-1], header=header)}
    assert gold_of(task_of(write, files, 'gold = "gold.csv"')) == GOLD


def test_a_stances_target_is_not_taken_for_its_label(write):
    path = write({"gold.csv": table(IDS, ["x", "y"] * 6, GOLD, header="ID,Target,Stance")}) / "gold.csv"
    with pytest.raises(harness.HarnessError, match="--label"):
        gold_task(path)


@pytest.mark.parametrize("labels", [["very good", "very bad"], ["Cause(e1,e2)", "Cause(e2,e1)"]])
def test_one_label_a_line_may_hold_spaces_and_commas(write, labels):
    assert gold_of(gold_task(write({"gold.txt": table(labels * 3)}) / "gold.txt")) == labels * 3


def test_a_label_for_each_item_is_a_misread_file(write):
    with pytest.raises(harness.HarnessError, match="its own label"):
        gold_of(gold_task(write({"gold.txt": table(IDS, GOLD, sep="::")}) / "gold.txt"))


SUBTASKS = {
    "train.csv": "id,text,hate,irony\n1,one,0,1\n2,two,1,0\n3,three,1,1\n",
    "a.csv": "id,text\n4,four\n5,five\n",
    "b.csv": "id,text\n6,six\n7,seven\n",
    "gold-a.csv": "5,0\n4,1\n",
    "gold-b.csv": "6,0\n7,1\n",
}


@pytest.mark.parametrize(("in_split", "in_track"), [("", ', label = "irony"'), (', label = "irony"', "")])
def test_each_subtask_has_its_own_headerless_gold_and_trains_on_its_own_column(write, in_split, in_track):
    text = f"""
        data.label = "hate"
        [splits]
        train.path = "train.csv"
        a = {{ path = "a.csv", gold = "gold-a.csv" }}
        b = {{ path = "b.csv", gold = "gold-b.csv" {in_split} }}
        [tracks]
        a = {{ split = "a" }}
        b = {{ split = "b" {in_track} }}
    """
    task = harness.load_task(write(SUBTASKS | {"task.toml": text}))
    assert [task.gold(track).codes.tolist() for track in task.tracks.values()] == [[1, 0], [0, 1]]
    assert [task.label_column(track, "train") for track in task.tracks.values()] == ["hate", "irony"]


def test_the_field_id_in_a_text_files_name_is_the_id_column(write):
    text = 'data = { id = "taker", text_file = "essays/{id}.txt" }\nsplits.test.path = "test.csv"'
    files = {"task.toml": text, "test.csv": "taker,label\n1,a\n2,b\n", "essays/1.txt": "one", "essays/2.txt": "two"}
    assert harness.load_task(write(files)).items("test")["text"].tolist() == ["one", "two"]
