from collections import Counter
from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import harness
from tests.corpus.made import LABELS, essays, read, sentence, table


def splits_of(folder):
    task = harness.load_task(folder)
    return {name: task.items(name, gold=True) for name in task.splits}


def files_of(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def corpus(write):
    """A corpus as collected: sorted by label, with the label in its ids and its authors' names."""
    rows = sorted(essays(240, weights=[4, 2, 1]), key=lambda row: row["label"])
    for row in rows:
        row.update(id=f"{row['label']}-{row['id']}", author=f"{row['label']}-{row['author']}", country=row["label"][:2])
        row["level"] = "low" if len(row["text"]) % 2 else "high"
    write({"corpus.csv": table(rows)})
    return rows


def test_splits_are_stratified_author_disjoint_and_pass_the_audit(cli, corpus, tmp_path):
    assert cli("split", "corpus.csv", "--out", "task").code == 0
    made, totals = splits_of(tmp_path / "task"), Counter(row["label"] for row in corpus)
    for name, share in {"train": 0.75, "dev": 0.125, "test": 0.125}.items():
        for label in LABELS:
            assert abs((made[name].label == label).sum() - share * totals[label]) <= 2
    assert sum(items.group.nunique() for items in made.values()) == 240
    assert harness.audit(tmp_path / "task").findings == ()


def test_the_private_map_leads_back_to_every_item(corpus, tmp_path):
    harness.split(tmp_path / "corpus.csv", tmp_path / "task")
    original = {row["id"]: row for row in corpus}
    back = {row["id"]: row for row in read(tmp_path / "task/private/map.csv")}
    assert len(back) == len(corpus)
    for name, items in splits_of(tmp_path / "task").items():
        for item in items.itertuples():
            entry = back[item.id]
            source = original[entry["original_id"]]
            assert (item.text, item.label, item.prompt) == (source["text"], source["label"], source["prompt"])
            assert (entry["split"], entry["group"], entry["original_group"]) == (name, item.group, source["author"])


def test_the_test_file_has_no_gold_no_original_name_and_no_private_column(cli, corpus, tmp_path):
    cli("split", "corpus.csv", "--private", "level")
    assert list(read(tmp_path / "data/test.csv")[0]) == ["id", "author", "prompt", "text"]
    assert not any(label in (tmp_path / "data/test.csv").read_text() for label in LABELS)
    assert set(harness.load_task(tmp_path).data("test").slices["level"]) == {"low", "high"}


def test_the_same_seed_gives_the_same_files_and_another_does_not(cli, corpus, tmp_path):
    for folder, seed in (("a", 0), ("b", 0), ("c", 1)):
        cli("split", "corpus.csv", "--out", f"{folder}/task", "--seed", seed)
    assert files_of(tmp_path / "a") == files_of(tmp_path / "b") != files_of(tmp_path / "c")


def test_the_shuffle_cannot_be_replayed_from_the_seed_and_the_sizes(cli, write, corpus, tmp_path):
    write({"other.csv": table([row | {"text": row["text"] + "."} for row in corpus])})
    cli("split", "corpus.csv", "--out", "a")
    cli("split", "other.csv", "--out", "b")
    first, second = (read(tmp_path / name / "private/map.csv") for name in "ab")
    assert sum(a["id"] == b["id"] for a, b in zip(first, second, strict=True)) < 10


def test_a_held_out_prompt_is_unseen_and_so_are_its_authors(cli, corpus, tmp_path):
    done = cli("split", "corpus.csv", "--hold-out", "work")
    made = splits_of(tmp_path)
    assert set(made["test-topic"].prompt) == {"work"}
    assert all("work" not in set(made[name].prompt) for name in ("train", "dev", "test"))
    assert set(made["test-topic"].group).isdisjoint([*made["train"].group, *made["dev"].group])
    left = [row for row in read(tmp_path / "private/map.csv") if row["left_out"]]
    assert len(left) == len(corpus) - sum(map(len, made.values()))
    assert f"{len(left)} items left out" in done.err
    assert harness.audit(tmp_path).findings == ()


def test_test_keeps_its_share_of_a_topic_whose_authors_also_wrote_the_held_out_one(write, tmp_path):
    rows = essays(240)
    for row in rows:
        if int(row["author"][1:]) < 60:
            row["prompt"] = (
                "held" if any(r["author"] == row["author"] and r["prompt"] == "twin" for r in rows) else "twin"
            )
    harness.split(write({"corpus.csv": table(rows)}) / "corpus.csv", tmp_path, sizes=[75, 25], hold_out=["held"])
    made = splits_of(tmp_path)
    for topic in ("twin", "city", "food", "work"):
        train, test = ((made[name].prompt == topic).sum() for name in ("train", "test"))
        assert test / (train + test) == pytest.approx(0.25, abs=0.05)
    assert len(made["test-topic"]) == (made["test"].prompt == "twin").sum()


def test_other_spellings_of_an_author_or_a_held_out_prompt_do_not_slip_through(write, tmp_path):
    rows = essays(120)
    for row in rows[::2]:
        row.update(author=row["author"].upper(), prompt=row["prompt"].title() + ".")
    harness.split(write({"corpus.csv": table(rows)}) / "corpus.csv", tmp_path, hold_out="work")
    assert set(splits_of(tmp_path)["test-topic"].prompt) == {"work", "Work."}
    back = [row for row in read(tmp_path / "private/map.csv") if row["split"]]
    homes = {(row["original_group"].lower(), row["split"].partition("-")[0]) for row in back}
    assert len(homes) == 120


def test_labels_are_renamed_merged_and_dropped(cli, corpus, tmp_path):
    totals = Counter(row["label"] for row in corpus)
    cli("split", "corpus.csv", "--out", "a", "--rename", "Hindi=Asian", "--rename", "Korean=Asian")
    cli("split", "corpus.csv", "--out", "b", "--drop", "Polish")
    cli("split", "corpus.csv", "--out", "c", "--keep", "Hindi", "--keep", "Korean")
    a, b, c = (Counter(x for items in splits_of(tmp_path / name).values() for x in items.label) for name in "abc")
    assert a == {"Asian": totals["Hindi"] + totals["Korean"], "Polish": totals["Polish"]}
    assert b == c == {"Hindi": totals["Hindi"], "Korean": totals["Korean"]}


def test_balancing_keeps_n_of_each_class_on_each_topic_and_names_a_shortfall(cli, corpus, tmp_path):
    assert "Not balanced" not in cli("split", "corpus.csv", "--balance", 12).err
    cells = Counter(
        pair for items in splits_of(tmp_path).values() for pair in zip(items.label, items.prompt, strict=True)
    )
    assert list(cells.values()) == [12] * 9
    assert "Polish on city" in cli("split", "corpus.csv", "--balance", 60, "--out", "short").err


def test_copies_and_near_copies_of_a_text_stay_in_one_split(write, tmp_path):
    chance = Random(0)
    rows = [{"label": chance.choice(LABELS), "text": sentence(chance, 30)} for _ in range(200)]
    rows += rows[:50] + [row | {"text": row["text"] + " again"} for row in rows[50:100]]
    harness.split(write({"corpus.csv": table(rows)}) / "corpus.csv", tmp_path / "task")
    assert harness.audit(tmp_path / "task").findings == ()


def test_a_boilerplate_text_does_not_chain_the_authors_together(write, tmp_path):
    rows = [row | {"text": "[deleted]"} if row["prompt"] == "city" else row for row in essays(120)]
    made = harness.split(write({"corpus.csv": table(rows)}) / "corpus.csv", tmp_path / "task", sizes=[50, 50])
    assert all(abs(size.items - 120) <= 6 for size in made.splits)


def test_an_id_column_that_is_the_writer_is_taken_for_the_group(write, tmp_path):
    rows = [{"id": row["author"], "l1": row["label"], "essay": row["text"]} for row in essays(60)]
    write({"csv/a.csv": table(rows[:50]), "csv/b.csv": table(rows[50:])})
    harness.split(tmp_path / "csv/*.csv", tmp_path / "task")
    back = read(tmp_path / "task/private/map.csv")
    assert len({(row["original_group"], row["split"]) for row in back}) == 60
    assert sum(map(len, splits_of(tmp_path / "task").values())) == 120


def test_an_author_column_is_recognised_under_any_name(cli, write, tmp_path):
    rows = [{"id": r["id"], "Verfasser": r["author"], "Ort": r["prompt"]} | r for r in essays(60)]
    write({"corpus.csv": table(rows, ["id", "Ort", "Verfasser", "label", "text"])})
    assert 'the same "Verfasser" were kept together' in cli("split", "corpus.csv").err
    assert len({(row["original_group"], row["split"]) for row in read(tmp_path / "private/map.csv")}) == 60
    assert "split one by one" in cli("split", "corpus.csv", "--group", "", "--out", "loose").err


def test_a_folder_per_label_is_a_corpus(cli, write, tmp_path):
    rows = essays(30)
    write({f"texts/{row['label']}/{row['id']}.txt": row["text"] for row in rows} | {"texts/README": "About this."})
    assert cli("split", "texts", "--sizes", "train=3,a=1,b=1").code == 0
    made = splits_of(tmp_path)
    assert list(made) == ["train", "a", "b"]
    assert {p for items in made.values() for p in zip(items.text, items.label, strict=True)} == {
        (row["text"], row["label"]) for row in rows
    }


def test_a_task_file_describes_a_corpus_and_passes_on_its_heading(cli, write, corpus, tmp_path):
    heading = 'title = "Say \\"hi\\""\nlanguage = "en"\nlabels = { HI = "Hindi", KO = "Korean" }\nmetric = "accuracy"\n'
    layout = '[splits.all]\npath = "corpus.csv"\ngroup = "author"\nwhere = { label = ["Hindi", "Korean"] }\n'
    write({"corpus.toml": heading + layout})
    assert cli("split", "corpus.toml").code == 0
    task = harness.load_task(tmp_path)
    assert (task.title, task.language, task.metric.name) == ('Say "hi"', "en", "accuracy")
    assert task.declared_labels == {"HI": "Hindi", "KO": "Korean"}
    assert set(task.items("train").label) == {"HI", "KO"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--drop", "Polsh"], 'Did you mean "Polish"?'),
        (["--rename", "French=FR"], 'no "French"'),
        (["--rename", "Hindi=korean"], "differ only in spelling"),
        (["--hold-out", "sport"], 'no "sport"'),
        (["--group", "writer"], 'no column "writer"'),
        (["--slice", "levl"], 'Did you mean "level"?'),
        (["--slice", "label"], "cannot be a slice"),
        (["--group", "label"], "--label"),
        (["--group", "country"], "too few groups"),
        (["--keep", "Hindi"], "fewer than two labels"),
        (["--sizes", "100"], "two or three"),
        (["--sizes", "80,-20"], "positive"),
        (["--sizes", "most,some"], "write numbers"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(cli, corpus, tmp_path, options, message):
    done = cli("split", "corpus.csv", "--out", "task", *options)
    assert done.code != 0
    assert message in done.err
    assert not (tmp_path / "task").exists()


def test_earlier_splits_are_never_replaced(cli, corpus, tmp_path):
    cli("split", "corpus.csv")
    before = files_of(tmp_path)
    again = cli("split", "corpus.csv", "--seed", 1)
    assert (again.code, files_of(tmp_path)) == (1, before)
    assert "never replaced" in again.err


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(st.integers(1, 12), min_size=3, max_size=15), min_size=2, max_size=4), st.integers(0, 99))
def test_a_class_with_three_authors_is_in_all_three_splits(tmp_path_factory, authors_by_class, seed):
    chance, folder = Random(seed), tmp_path_factory.mktemp("split")
    rows = [
        {"author": f"{label}-{author}", "label": f"class {label}", "text": sentence(chance)}
        for label, authors in enumerate(authors_by_class)
        for author, texts in enumerate(authors)
        for _ in range(texts)
    ]
    (folder / "corpus.csv").write_text(table(rows))
    harness.split(folder / "corpus.csv", folder, seed=seed)
    made = splits_of(folder).values()
    assert [items.label.nunique() for items in made] == [len(authors_by_class)] * 3
    assert sum(items.group.nunique() for items in made) == sum(map(len, authors_by_class))
    assert sum(map(len, made)) == len(rows)
