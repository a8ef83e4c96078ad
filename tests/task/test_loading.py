"""The task file: defaults, and errors that name the key and the fix."""

import pytest

import harness

SPLITS = '[splits]\ntrain.path = "train.csv"\ndev.path = "dev.csv"\ntest.path = "test.csv"\n'
ROWS = "id,essay,L1,author,level,email\n1,One,b,x,low,p\n2,Two,a,,high,q\n"
DATA = '[data]\ntext = "essay"\nlabel = "L1"\ngroup = "author"\nslices = ["level"]\n'
FILES = {"train.csv": ROWS, "dev.csv": ROWS, "test.csv": ROWS.replace(",b,", ",c,")}


def test_the_defaults(write, monkeypatch):
    monkeypatch.chdir(write(FILES | {"task.toml": DATA + SPLITS, "a/b/c": ""}) / "a" / "b")
    task = harness.load_task()
    assert {name: track.metric.name for name, track in task.tracks.items()} == {"dev": "macro_f1", "test": "macro_f1"}
    assert task.labels(task.track("test")).names == ("a", "b", "c")
    assert [split.public for split in task.splits.values()] == [True, True, False]


def test_items_have_the_roles_names_and_no_private_or_undeclared_column(write):
    task = harness.load_task(write(FILES | {"task.toml": DATA + SPLITS}))
    assert task.items("train").to_dict("list") == {
        "id": ["1", "2"],
        "text": ["One", "Two"],
        "label": ["b", "a"],
        "group": ["x", "train item 2"],
        "level": ["low", "high"],
    }
    task = harness.load_task(write({"task.toml": DATA + 'private = ["level", "author"]\n' + SPLITS}))
    assert task.items("test").to_dict("list") == {"id": ["1", "2"], "text": ["One", "Two"], "group": ["1", "2"]}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_task_file_saved_on_windows_loads(write, encoding):
    text = f'title = "Café für alle"\nlabels = [0, 1]\n{SPLITS}'.replace("\n", "\r\n")
    task = harness.load_task(write({"task.toml": text.encode(encoding)}))
    assert (task.title, list(task.declared_labels)) == ("Café für alle", ["0", "1"])


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        ('metrc = "accuracy"', "", 'unknown key "metrc". Did you mean "metric"?'),
        ('metric = "macro-f1"', "", 'Did you mean "macro_f1"?'),
        ('[data]\nlable = "x"', "", 'unknown key "lable" in [data]. Did you mean "label"?'),
        ("format = 2", "", "Upgrade"),
        ("title = 3", "", "`title` must be a string"),
        ('labels = "a,b"', "", "`labels` must be a list"),
        ('labels = ["a", "a"]', "", "twice"),
        ('labels = ["a"]\nmetric = { name = "macro_f1", labels = ["b"] }', "", "not a label"),
        ("title = ", "", "not valid TOML"),
        ("", 'test.public = "false"', "`splits.test.public` must be true or false"),
        ("", 'extra = { gold = "g.csv" }', "`splits.extra.path` is missing"),
        ("", '[tracks]\nx.split = "tets"', 'Did you mean "test"?'),
        ("", '[submission]\nmissing = "ignore"', 'one of "reject", "wrong"'),
        ("", "[submission]\nmax_runs = true", "whole number"),
        ("", '[submission]\nname = "{teams}.csv"', 'Did you mean "team"?'),
        ("", '[submission]\nname = "../{team}.csv"', "plain relative name"),
        ("", '[ranking]\noverall = ["x"]', "no track"),
        ('[data]\nslices = ["level"]\nprivate = ["levle"]', "", 'Did you mean "level"?'),
        ('[data]\nslices = ["label"]', "", "systems would see the gold"),
        ('[data]\nlabel = "L1"\ngroup = "l1"', "", "systems would see the gold"),
    ],
)
def test_a_mistake_is_named(write, before, after, words):
    with pytest.raises(harness.HarnessError) as error:
        harness.load_task(write({"task.toml": f"{before}\n{SPLITS}{after}\n"}))
    assert words in str(error.value)
    assert "task.toml" in str(error.value)


def test_a_column_that_no_split_has_is_a_typo(write):
    task = harness.load_task(write(FILES | {"task.toml": DATA.replace("author", "auther") + SPLITS}))
    with pytest.raises(harness.HarnessError, match='Did you mean "author"'):
        task.items("train")
