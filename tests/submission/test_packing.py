"""Writing runs, and packing anyone's."""

import hashlib
import json
import zipfile

import pandas as pd
import pytest

import harness
from harness.submission.inbox import collect
from tests.submission.field import GOLD, IDS, SAID, by_position, labels_of, read, run_file, table, with_ids
from tests.submission.test_reading import TWO_COLUMNS

HOSTILE = ["<b>A&B_#1|x</b>", "=1+1", "../x", "CON", "."]


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("make", [with_ids, by_position])
@pytest.mark.parametrize("header", ["true", "false"])
@pytest.mark.parametrize("columns", ["", 'columns = ["text", "label"]', 'columns = { who = "id", answer = "label" }'])
@pytest.mark.parametrize("form", ["csv", "tsv", "jsonl", "json", "lines"])
def test_a_written_run_reads_back_in_every_format(write, make, form, columns, header):
    folder = write(make(f'[submission]\nformat = "{form}"\nheader = {header}\n{columns}\n'))
    assert read(folder, harness.write_run(folder, SAID, team="a"))[0] == SAID


def test_a_different_run_never_replaces_an_earlier_one(write):
    task = harness.load_task(write(with_ids()))
    names = [harness.write_run(task, labels, team="a").name for labels in (SAID, GOLD, SAID)]
    assert names == ["a-run-test.csv", "a-run-2-test.csv", "a-run-test.csv"]


def test_an_edited_run_is_replaced_only_by_force(write):
    task = harness.load_task(write(with_ids()))
    path = harness.write_run(task, SAID, team="a")
    path.write_text("mine")
    with pytest.raises(harness.HarnessError, match="edited"):
        harness.write_run(task, SAID, team="a")
    assert path.read_text() == "mine"
    assert harness.write_run(task, SAID, team="a", force=True).read_text() == run_file()


def test_a_shuffled_series_is_put_back_in_the_splits_order(write):
    task = harness.load_task(write(with_ids()))
    for series in (pd.Series(SAID), pd.Series(SAID, index=IDS)):
        assert harness.write_run(task, series.sample(frac=1, random_state=0), team="a").read_text() == run_file()


def test_a_series_may_have_whole_numbers_for_ids(write):
    ids = [100 + n * 5 % 12 for n in range(12)]
    path = harness.write_run(write(with_ids(ids=ids)), pd.Series(SAID, index=ids).sort_index(), team="a")
    assert path.read_text() == table(ids, SAID, header="id,label")


@pytest.mark.parametrize(("labels", "words"), [(SAID[1:], "11 labels for 12 items"), (range(12), "unknown label")])
def test_wrong_labels_are_not_written(write, labels, words):
    with pytest.raises(harness.HarnessError, match=words):
        harness.write_run(write(with_ids()), labels, team="a")


@pytest.mark.parametrize("team", HOSTILE)
def test_a_teams_name_is_never_a_path_and_survives_the_round_trip(write, team):
    folder = write(with_ids())
    path = harness.write_run(folder, SAID, team=team)
    (package,) = harness.pack(folder, [path], team=team, out=folder / "inbox")
    assert (path.parent.parent, package.parent) == (folder / "runs", folder / "inbox")
    task = harness.load_task(folder)
    assert [run.team for where in ("runs", "inbox") for run in collect(task, [folder / where]).runs] == [team, team]


def test_any_readable_run_is_packed_in_the_tasks_format_the_same_each_time(write, cli):
    rules = '[submission]\nformat = "tsv"\nheader = false\nname = "{team}_{run}.txt"\n'
    messy = table([label.lower() for label in SAID[::-1]], range(11, -1, -1), sep=";").encode("utf-16")
    folder = write(with_ids(rules) | {"z.csv": messy, "a.json": json.dumps(GOLD)})
    assert cli("pack", "z.csv", "a.json", "--team", "us", "--description", "Two tries.").out == "us.zip\n"
    cli("pack", "z.csv", "a.json", "--team", "us", "--description", "Two tries.", "--out", "again.zip")
    assert (folder / "us.zip").read_bytes() == (folder / "again.zip").read_bytes()
    files = members(folder / "us.zip")
    manifest = json.loads(files.pop("manifest.json"))
    assert files == {"us_1.txt": table(IDS, SAID, sep="\t").encode(), "us_2.txt": table(IDS, GOLD, sep="\t").encode()}
    assert (manifest["team"], manifest["tracks"], manifest["description"]) == ("us", ["test"], "Two tries.")
    assert [run["sha256"] for run in manifest["runs"]] == [hashlib.sha256(data).hexdigest() for data in files.values()]


def test_a_package_carries_the_record_and_may_be_one_zip_per_run(write):
    folder = write(with_ids('[submission]\nname = "answer.csv"\npackage = "{team}-{run}.zip"\n'))
    for system, labels in (("svm", SAID), ("cnn", GOLD)):
        harness.write_run(folder, labels, team="us", system=system)
    packages = harness.pack(folder, [folder / "runs"], team="us", out=folder / "inbox")
    assert [sorted(members(path)) for path in packages] == [["answer.csv", "manifest.json"]] * 2
    assert [run.record.system for run in collect(harness.load_task(folder), [folder / "inbox"]).runs] == ["svm", "cnn"]


def test_one_file_for_several_tracks_stays_one_file(write):
    rules = '[submission]\ncolumns = ["id", "a", "b"]\nname = "answer.csv"\nmanifest = false\n'
    content = table(IDS, SAID, GOLD, header="id,a,b")
    folder = write(TWO_COLUMNS | {"task.toml": TWO_COLUMNS["task.toml"] + rules, "mine.csv": content})
    (package,) = harness.pack(folder, [folder / "mine.csv"], team="us", out=folder)
    assert members(package) == {"answer.csv": content.encode()}
    task = harness.load_task(folder)
    assert {run.track: labels_of(task, run) for run in collect(task, [package]).runs} == {"a": SAID, "b": GOLD}


@pytest.mark.parametrize(("second", "words"), [(run_file(GOLD), "max_runs is 1"), (run_file(["?"] * 12), "b.csv:2")])
def test_nothing_is_packed_past_max_runs_or_with_an_invalid_run(write, cli, second, words):
    folder = write(with_ids("[submission]\nmax_runs = 1\n") | {"a.csv": run_file(), "b.csv": second})
    outcome = cli("pack", "a.csv", "b.csv", "--team", "us")
    assert (outcome.code, words in outcome.err, (folder / "us.zip").exists()) == (1, True, False)


def test_pack_leaves_a_strangers_file_alone(write, cli):
    folder = write(with_ids() | {"a.csv": run_file(), "us.zip": "precious"})
    assert cli("pack", "a.csv", "--team", "us").code == 1
    assert (folder / "us.zip").read_text() == "precious"
