import csv
import json
import random
import tomllib

import pytest

import harness
from tests.export.tasks import LABELS, corpus, everything, guesses, run_file, table, workspace


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def verdicts(cli, path, folder):
    outcome = cli("validate", path, "--json", cwd=folder)
    return [(run["track"], run["valid"], run["problems"]) for run in outcome.json["runs"]]


def test_a_kit_has_the_public_gold_and_the_declared_columns(cli, tmp_path):
    splits = workspace(tmp_path / "task")
    assert cli("export", "kit", "--out", "../kit", cwd=tmp_path / "task").code == 0
    for name, rows in splits.items():
        columns = ["id", "text", "topic"] + ["label"] * (name != "test")
        assert rows_of(tmp_path / f"kit/data/{name}.csv") == [{key: row[key] for key in columns} for row in rows]
    assert tomllib.loads((tmp_path / "kit/task.toml").read_text())["labels"] == LABELS
    assert cli("validate", "sample", cwd=tmp_path / "kit").code == 0
    assert "no gold" in cli("score", "sample/sample-constant-test.csv", cwd=tmp_path / "kit").err


def test_a_kit_is_the_same_whatever_the_private_gold_groups_slices_and_exclusions(tmp_path):
    kits, golds = [], []
    for seed in (1, 2):
        golds.append([row["label"] for row in workspace(tmp_path / str(seed), gold_seed=seed)["test"]])
        kits.append(harness.export_kit(tmp_path / str(seed), tmp_path / f"{seed}.zip").read_bytes())
    assert golds[0] != golds[1]
    assert kits[0] == kits[1]
    for name, content in everything(kits[0]).items():
        for word in ("secret", "writer", "third", tmp_path.name):
            assert word not in name + content.decode()


def test_no_label_column_of_any_track_is_released_even_as_a_private_slice(write, tmp_path):
    chance = random.Random(0)
    rows = [{"text": row["text"], "fine": chance.choice(["f1", "f2", "f3"])} for row in corpus()]
    rows = [row | {"coarse": "c1" if row["fine"] == "f1" else "c2"} for row in rows]
    toml = """
    data = { slices = ["coarse"], private = ["coarse"] }
    splits.test.path = "t.csv"
    tracks = { one = { split = "test", label = "coarse" }, two = { split = "test", label = "fine" } }
    """
    harness.export_kit(write({"task.toml": toml, "t.csv": table(rows)}), tmp_path / "kit")
    lines = (tmp_path / "kit/data/test.jsonl").read_text().splitlines()
    assert list(map(json.loads, lines)) == [{"text": row["text"]} for row in rows]
    kit = harness.load_task(tmp_path / "kit")
    assert [kit.labels(track).names for track in kit.tracks.values()] == [("c1", "c2"), ("f1", "f2", "f3")]


@pytest.mark.parametrize("export", ["kit", "codabench", "kaggle"])
def test_a_leak_is_refused_by_every_export(cli, write, export):
    rows = sorted(({key: row[key] for key in ("id", "text", "label")} for row in corpus()), key=lambda r: r["label"])
    root = write({"task.toml": 'splits.test.path = "t.csv"', "t.csv": table(rows)})
    outcome = cli("export", export, "--out", "out")
    assert (outcome.code, (root / "out").exists()) == (1, False)
    assert "--accept sorted:test:rows" in outcome.err


def test_a_leak_is_released_only_under_its_own_name(cli, write):
    rows = [{"id": f"{row['label']}-{row['id']}", "text": row["text"], "label": row["label"]} for row in corpus()]
    root = write({"task.toml": 'splits.test.path = "t.csv"', "t.csv": table(sorted(rows, key=lambda r: r["label"]))})
    assert "no leak is named" in cli("export", "kit", "--out", "kit", "--accept", "all").err
    assert "spells:test:id" in cli("export", "kit", "--out", "kit", "--accept", "sorted:test:rows").err
    assert not (root / "kit").exists()
    assert cli("export", "kit", "--out", "kit", "--accept", "sorted:test:rows", "--accept", "spells:test:id").code == 0


def layouts():
    rows = corpus()[:40]
    ids, texts, labels = ([row[key] for row in rows] for key in ("id", "text", "label"))
    odd = ['a "b", c\nd', "", "x\r\ny\rz", " pad\t", "#hash", "text", "=1+1", "日本語", *texts[8:]]
    marked = [f"#{key}" for key in ids]
    yield pytest.param(
        'path = "f", pattern = "{id}.{label}.txt"',
        {f"f/{row['id']}.{row['label']}.txt": row["text"] for row in rows},
        sorted(ids),
        [text for _, text in sorted(zip(ids, texts, strict=True))],
        id="fields in file names",
    )
    yield pytest.param(
        'path = "f", xml = { text = "body", label = "l1" }',
        {f"f/{row['id']}.xml": f"<d><l1>{row['label']}</l1><body>{row['text']}</body></d>" for row in rows},
        [f"{key}.xml" for key in sorted(ids)],
        [text for _, text in sorted(zip(ids, texts, strict=True))],
        id="xml",
    )
    yield pytest.param(
        'path = "i.csv", columns = ["id", "label"], text_file = "f/{id}"',
        {"i.csv": "".join(f"{row['id']},{row['label']}\n" for row in rows)} | {f"f/{r['id']}": r["text"] for r in rows},
        ids,
        texts,
        id="index and text files",
    )
    yield pytest.param(
        'path = "t.txt", columns = ["text"], gold = "g.txt"',
        {"t.txt": "\n".join(texts), "g.txt": "\n".join(labels)},
        None,
        texts,
        id="line-aligned",
    )
    yield pytest.param(
        'path = "g.txt", columns = ["label"]', {"g.txt": "\n".join(labels)}, None, None, id="labels alone"
    )
    yield pytest.param(
        'path = "t.jsonl", comment = "#"',
        {
            "t.jsonl": "\n".join(
                json.dumps({"label": a, "id": b, "text": c}) for a, b, c in zip(labels, marked, odd, strict=True)
            )
        },
        marked,
        odd,
        id="awkward ids and texts",
    )
    yield pytest.param(
        'path = "t.jsonl"',
        {"t.jsonl": "\n".join(json.dumps({"label": a, "text": b}) for a, b in zip(labels, odd, strict=True))},
        None,
        odd,
        id="awkward texts alone",
    )


@pytest.mark.parametrize(("split", "files", "ids", "texts"), list(layouts()))
def test_every_layout_becomes_a_plain_table_of_the_same_items(cli, write, split, files, ids, texts):
    root = write({"task.toml": f"splits.test = {{ {split} }}", **files})
    assert cli("export", "kit", "--out", "kit").code == 0
    items = harness.load_task(root / "kit").data("test")
    assert (items.ids, items.texts, items.labels, len(items)) == (ids, texts, {}, 40)
    assert not any(label in path.read_text("utf-8") for path in (root / "kit/data").iterdir() for label in LABELS)
    assert cli("score", "kit/sample/sample.zip", "--json").json["runs"][0]["items"] == 40


@pytest.mark.parametrize("rules", ["", '[submission]\nmissing = "wrong"\ncolumns = { key = "id", guess = "label" }'])
def test_the_kit_and_the_leaderboard_agree_on_every_file(cli, write, tmp_path, rules):
    rows = workspace(tmp_path / "task", extra=rules)["test"]
    harness.export_kit(tmp_path / "task", tmp_path / "kit")
    labels = guesses(rows, 0)
    scored = [(row, label) for row, label in zip(rows, labels, strict=True) if not row.get("excluded")]
    runs = {
        "clean": run_file(rows, labels),
        "upper": run_file(rows, map(str.upper, labels)),
        "renamed": run_file(rows, labels).replace(b"id,label", b"key,guess"),
        "unknown": run_file(rows, ["delta", *labels[1:]]),
        "repeated": run_file([*rows, rows[0]], [*labels, "beta"]),
        "unexcluded": run_file(*zip(*scored, strict=True)),
        "echo": table([{"text": row["text"], "label": "beta"} for row in rows]),
        "shifted": table([{"text": row["text"], "label": "beta"} for row in [*rows[1:], rows[0]]]),
    }
    write({f"inbox/{name}/{name}-x-test.csv": content for name, content in runs.items()})
    board = cli("leaderboard", "../inbox", "--json", cwd=tmp_path / "task").json["tracks"]["test"]["runs"]
    checked = cli("validate", "../inbox", "--json", cwd=tmp_path / "kit").json["runs"]
    expected = {name: name in ("clean", "upper", "renamed", "echo") for name in runs} | {"unexcluded": bool(rules)}
    assert {run["team"]: run["valid"] for run in board} == {run["team"]: run["valid"] for run in checked} == expected


@pytest.mark.parametrize("name", ["arct", "germeval2018", "germeval2021"])
def test_a_kit_finds_the_same_problems_in_real_runs(cli, real_task, tmp_path, name):
    harness.export_kit(real_task(name), tmp_path / "kit")
    own = verdicts(cli, real_task(name) / "runs", real_task(name))
    assert any(valid for _, valid, _ in own)
    assert verdicts(cli, real_task(name) / "runs", tmp_path / "kit") == own


def test_a_kit_keeps_the_order_of_label_columns_for_runs_without_a_header(cli, write):
    chance = random.Random(0)
    lines = "".join(f"{row['id']},{chance.choice('01')},{chance.choice('01')}\n" for row in corpus())
    toml = """
    splits.test = { path = "t.csv", columns = ["id", "b", "a"] }
    tracks = { a = { split = "test", label = "a" }, b = { split = "test", label = "b" } }
    """
    root = write({"task.toml": toml, "t.csv": lines, "run.csv": lines})
    assert cli("export", "kit", "--out", "kit").code == 0
    assert {(row["a"], row["b"]) for row in rows_of(root / "kit/data/test.csv")} == {("XXX", "XXX")}
    assert cli("pack", "../run.csv", "--team", "t", cwd=root / "kit").code == 0
    assert {run["track"]: run["score"] for run in cli("score", "kit/t.zip", "--json").json["runs"]} == {"a": 1, "b": 1}


def test_public_gold_scores_in_the_kit_as_it_does_for_the_organiser(cli, write):
    rows = [{key: row[key] for key in ("id", "text", "label")} for row in corpus()]
    toml = """
    labels = { A = "First", beta = "Second", gamma = "Third" }
    metric = { name = "credit", table = { A = { beta = 0.5 } } }
    splits.dev = { path = "t.csv", exclude = "x.txt", rename = { alpha = "A" } }
    """
    guess = [label.replace("alpha", "First") for label in guesses(rows, 0)]
    root = write({"task.toml": toml, "t.csv": table(rows), "x.txt": rows[3]["id"], "run.csv": run_file(rows, guess)})
    assert cli("export", "kit", "--out", "kit").code == 0
    (own,), (team,) = (cli("score", root / "run.csv", "--json", cwd=cwd).json["runs"] for cwd in (root, root / "kit"))
    assert (team["items"], team["score"], team["signature"]) == (len(rows) - 1, own["score"], own["signature"])


def test_a_withheld_split_is_released_later(cli, tmp_path):
    test = workspace(tmp_path)["test"]
    assert cli("export", "kit", "--out", "early.zip", "--withhold", "test").code == 0
    early = b"".join(everything((tmp_path / "early.zip").read_bytes()).values()).decode()
    assert "[tracks.dev]" in early
    assert not any(row["id"] in early or row["text"] in early for row in test)
    assert 'Did you mean "test"' in cli("export", "kit", "--out", "kit", "--withhold", "tset").err


def test_a_private_column_cannot_leave_through_the_sample(cli, tmp_path):
    workspace(tmp_path, extra='[submission]\ncolumns = ["id", "secret_level", "label"]')
    outcome = cli("export", "kit", "--out", "kit")
    assert (outcome.code, (tmp_path / "kit").exists()) == (1, False)
    assert "secret_level" in outcome.err


@pytest.mark.parametrize("out", [".", "..", "secret_store"])
def test_a_kit_is_never_written_among_the_gold(cli, tmp_path, out):
    workspace(tmp_path / "task")
    before = sorted(tmp_path.rglob("*"))
    outcome = cli("export", "kit", "--out", out, "--force", cwd=tmp_path / "task")
    assert (outcome.code, sorted(tmp_path.rglob("*"))) == (1, before)


def test_an_edited_kit_is_not_overwritten(cli, tmp_path):
    workspace(tmp_path)
    assert [cli("export", "kit", "--out", "kit").code for _ in range(2)] == [0, 0]
    (tmp_path / "kit/README.md").write_text("mine")
    assert "--force" in cli("export", "kit", "--out", "kit").err
    assert (tmp_path / "kit/README.md").read_text() == "mine"


def test_names_stay_text_in_paths_and_instructions(cli, write):
    rows = [{"id": row["id"], "label": row["label"].replace("alpha", "<i>|`")} for row in corpus()]
    root = write({"task.toml": 'title = "<b>A&B</b>"\nsplits."../<x>".path = "t.csv"', "t.csv": table(rows)})
    assert cli("export", "kit", "--out", "out/kit").code == 0
    assert [path.name for path in (root / "out").iterdir()] == ["kit"]
    assert list(harness.load_task(root / "out/kit").splits) == ["../<x>"]
    readme = (root / "out/kit/README.md").read_text()
    assert r"# \<b\>A\&B\</b\>" in readme
    assert "<" not in readme.replace(r"\<", "")


def test_another_export_never_goes_into_a_kits_folder(cli, tmp_path):
    workspace(tmp_path)
    cli("export", "kit", "--out", "kit")
    assert cli("export", "kaggle", "--track", "test", "--out", "kit").code == 1
    assert (tmp_path / "kit" / "task.toml").exists()


def test_what_is_released_may_not_give_away_a_withheld_split(cli, write):
    rows = [f"{n * 7919 % 1000},text number {n} of many,{'ab'[n * n * 7 % 11 % 2]}\n" for n in range(90)]
    files = {f"{name}.csv": "id,text,label\n" + "".join(own) for name, own in (("dev", rows[:40]), ("test", rows))}
    write(files | {"task.toml": '[splits]\ndev.path = "dev.csv"\ntest.path = "test.csv"\n'})
    outcome = cli("export", "kit", "--out", "kit", "--withhold", "test")
    assert (outcome.code, "predicts:test:text" in outcome.err) == (1, True)


def test_withholding_one_subtask_leaves_the_other_its_own_training_labels(write):
    text = 'data.label = "hate"\n[splits]\ntrain.path = "train.csv"\na.path = "a.csv"\n'
    text += 'b = { path = "b.csv", label = "irony" }'
    rows = {"train": "1,one,0,1\n2,two,1,0\n3,three,1,1", "a": "4,four,1,0\n5,five,0,1", "b": "6,six,1,0\n7,seven,0,1"}
    folder = write({"task.toml": text} | {f"{name}.csv": f"id,text,hate,irony\n{own}" for name, own in rows.items()})
    kit = harness.load_task(harness.export_kit(folder, folder / "kit", withhold=["a"]))
    assert kit.data("train").labels[kit.label_column(kit.track("b"), "train")] == ["1", "0", "1"]
