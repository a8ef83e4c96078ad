"""Whose run a file is, for which track, and whether it counts."""

import gzip
import shutil
import zipfile

import pytest

import harness
from harness.submission.inbox import collect
from harness.submission.index import write_index
from tests.submission.field import GOLD, IDS, SAID, by_position, labels_of, run_file, table, tarred, with_ids, zipped

TRACKS = '[tracks]\nclosed = { split = "test", match = ["*closed*"] }\nopen = { split = "test", match = ["*open*"] }\n'


def variant(number):
    return run_file([*SAID[number:], *SAID[:number]])


def gather(folder, *paths, **options):
    inbox = collect(harness.load_task(folder), [folder / path for path in paths], **options)
    return {run.file: run for run in inbox.runs}, {entry.file: entry.problem.kind for entry in inbox.skipped}


def test_folders_archives_and_stray_files_are_read_together_and_nothing_goes_unlisted(write):
    files = {
        "runs/alpha/deep/one.csv": variant(1),
        "runs/alpha/method.pdf": b"%PDF-1.4\n" + bytes(99),
        "runs/alpha/README": "We used an SVM.\nIt did well.\n",
        "runs/alpha/.DS_Store": b"\0",
        "runs/beta.zip": zipped({"submission/run.csv": variant(2), "notes.txt": "Hello there."}),
        "runs/gamma.v2.csv.gz": gzip.compress(variant(3).encode()),
        "runs/test/delta/run.csv": variant(4),
        "runs/epsilon-svm-test.csv": variant(5),
        "runs/zeta/broken.zip": zipped({"run.csv": variant(6)})[:50],
        "runs/eta/evil.tar.gz": tarred({"../run.csv": variant(7)}),
    }
    runs, skipped = gather(write(with_ids() | files))
    assert {file: (run.team, run.valid) for file, run in runs.items()} == {
        "runs/alpha/deep/one.csv": ("alpha", True),
        "runs/beta.zip!submission/run.csv": ("beta", True),
        "runs/gamma.v2.csv.gz": ("gamma.v2", True),
        "runs/test/delta/run.csv": ("delta", True),
        "runs/epsilon-svm-test.csv": ("epsilon", True),
        "runs/zeta/broken.zip": ("zeta", False),
        "runs/eta/evil.tar.gz": ("eta", False),
    }
    assert skipped == {
        "runs/alpha/method.pdf": "unreadable",
        "runs/alpha/README": "not-a-run",
        "runs/beta.zip!notes.txt": "not-a-run",
    }


def test_one_archive_may_be_the_whole_inbox(write):
    inbox = zipped({"all/alpha/run.csv": variant(1), "all/beta.zip": zipped({"x/run.csv": variant(2)})})
    runs, _ = gather(write(with_ids() | {"inbox.zip": inbox}), "inbox.zip")
    assert sorted(run.team for run in runs.values()) == ["alpha", "beta"]


def test_the_gold_is_never_taken_for_a_run(write):
    folder = write(with_ids() | {"alpha.csv": variant(1)})
    (folder / "link.tsv").symlink_to(folder / "test.tsv")
    runs, skipped = gather(folder, ".")
    assert (list(runs), set(skipped)) == (["alpha.csv"], {"link.tsv", "task.toml", "test.tsv"})


def test_a_track_is_named_by_glob_or_folder_and_never_guessed(write):
    names = ["a/A-CLOSED-1.csv", "b/open/1.csv", "c/run.csv", "d/open+closed.csv"]
    runs, skipped = gather(write(with_ids(TRACKS) | {f"runs/{name}": variant(n) for n, name in enumerate(names)}))
    assert {run.team: run.track for run in runs.values()} == {"a": "closed", "b": "open"}
    assert set(skipped.values()) == {"ambiguous-track"}


def test_content_decides_between_splits_unless_both_fit(write):
    other = table([f"d{key}" for key in IDS], GOLD, header="id,label")
    files = with_ids('dev.path = "dev.csv"\n') | {"dev.csv": other, "runs/a/1.csv": variant(1), "runs/b/1.csv": other}
    runs, skipped = gather(write(files | {"runs/c/1.txt": table(SAID)}))
    assert {run.team: run.track for run in runs.values()} == {"a": "test", "b": "dev"}
    assert skipped == {"runs/c/1.txt": "ambiguous-track"}


def test_past_max_runs_the_first_valid_ones_count_in_natural_order(write):
    files = {f"runs/a/run{n}.csv": variant(n) for n in (10, 2, 3)} | {"runs/a/run1.csv": run_file(["?"] * 12)}
    runs, _ = gather(write(with_ids("[submission]\nmax_runs = 2\n") | files))
    assert [(file[7:], run.status) for file, run in runs.items() if run.valid] == [
        ("run2.csv", "ranked"),
        ("run3.csv", "ranked"),
        ("run10.csv", "surplus"),
    ]


def test_a_file_and_its_archived_copy_count_once_and_identical_runs_are_flagged(write):
    packed = {"renamed.tsv": variant(1).replace(",", "\t"), "new.csv": variant(2)}
    files = {"runs/a/1.csv": variant(1), "runs/a/all.zip": zipped(packed), "runs/a/all.tgz": tarred(packed)}
    runs, skipped = gather(write(with_ids() | files | {"runs/b/1.csv": variant(1)}))
    assert {file: [problem.kind for problem in run.problems] for file, run in runs.items()} == {
        "runs/a/1.csv": ["identical-run"],
        "runs/a/all.tgz!new.csv": [],
        "runs/b/1.csv": ["identical-run"],
    }
    assert list(skipped.values()) == ["copy"] * 3


def test_the_index_has_the_last_word(write):
    index = (
        "file;team;track;status;allow;note\n"
        "runs/x/closed.csv;Alpha;open;;;moved on request\n"
        "runs/x/short.csv;Beta;open;Late;missing, unknown;\n"
        "runs\\p.zip!b.csv;Gamma;closed;baseline;;\n"
        "runs/gone.csv;Delta;closed;;;\n"
    )
    files = {
        "runs.csv": index,
        "runs/x/closed.csv": variant(1),
        "runs/x/short.csv": table(IDS[1:], ["?", *SAID[2:]]),
        "runs/p.zip": zipped({"a.csv": variant(2), "b.csv": variant(3)}),
        "runs/unlisted.csv": variant(4),
    }
    runs, skipped = gather(write(with_ids(TRACKS) | files))
    assert [(run.team, run.track, run.status, run.valid, run.note) for run in runs.values()] == [
        ("Alpha", "open", "ranked", True, "moved on request"),
        ("Beta", "open", "late", True, ""),
        ("Gamma", "closed", "baseline", True, ""),
        ("Delta", "closed", "ranked", False, ""),
    ]
    assert skipped == {"runs/p.zip!a.csv": "not-in-index", "runs/unlisted.csv": "not-in-index"}


@pytest.mark.parametrize(
    ("pardon", "said", "expected"), [("extra", [*SAID, "BE"], SAID), ("missing", SAID[:-1], [*SAID[:-1], None])]
)
def test_the_index_can_pardon_the_count_of_rows(write, pardon, said, expected):
    folder = write(
        by_position() | {"r.txt": table(said), "runs.csv": f"file,team,track,allow\nr.txt,a,test,{pardon}\n"}
    )
    assert labels_of(harness.load_task(folder), gather(folder)[0]["r.txt"]) == expected


@pytest.mark.parametrize(
    ("index", "words"),
    [
        ("file,team,track\nr.csv,a,tset\n", 'runs.csv:2: unknown track "tset". Did you mean "test"?'),
        ("file,team,track,status\nr.csv,a,test,withdrwan\n", 'Did you mean "withdrawn"?'),
        ("file,team,track,staus\nr.csv,a,test,withdrawn\n", 'Did you mean "status"?'),
        ("file,team,track\nr.csv,a,test\nr.csv,b,test\n", "line 2 already lists"),
        ("file,team,track\nr.csv,a,\nr.csv,a,test\n", "line 2 already lists"),
    ],
)
def test_a_mistake_in_the_index_stops_the_leaderboard(write, index, words):
    with pytest.raises(harness.HarnessError) as error:
        gather(write(with_ids() | {"runs.csv": index, "r.csv": variant(1)}))
    assert words in str(error.value)


def test_a_drafted_index_gives_the_same_runs_and_is_never_overwritten(write):
    folder = write(with_ids() | {"runs/=1+1/r.csv": variant(1), "runs/b.zip": zipped({"r.csv": variant(2)})})
    task = harness.load_task(folder)
    inbox = collect(task)
    write_index(task, inbox, folder / "runs.csv")
    assert ",'=1+1," in (folder / "runs.csv").read_text()
    assert [(run.file, run.team) for run in collect(task).runs] == [(run.file, run.team) for run in inbox.runs]
    with pytest.raises(harness.HarnessError, match="never overwritten"):
        write_index(task, inbox, folder / "runs.csv")


@pytest.mark.parametrize(
    "keys", ['path = "t"\npattern = "{label}/{id}.txt"', 'path = "i.csv"\ntext_file = "t/{label}/{id}.txt"']
)
def test_files_whose_names_spell_an_items_gold_are_not_even_listed(write, keys):
    files = {"t/de/a.txt": "Eins", "t/fr/b.txt": "Deux", "i.csv": "id,label\na,de\nb,fr\n", "r.csv": "a,de\nb,de\n"}
    runs, skipped = gather(write(files | {"task.toml": f"[splits.test]\n{keys}\n"}), ".")
    assert runs["r.csv"].valid
    assert not [name for name in [*runs, *skipped] if name.startswith("t/")]


def test_an_unpacked_package_claims_only_its_own_files(write):
    folder = write(with_ids() | {"mine.csv": variant(1), "runs/bob/r.csv": variant(2)})
    shutil.unpack_archive(*harness.pack(folder, [folder / "mine.csv"], team="Alice", out=folder), folder / "runs")
    assert sorted(run.team for run in gather(folder)[0].values()) == ["Alice", "bob"]


def test_folders_named_after_tracks_do_not_make_an_archive_an_inbox(write):
    files = {"alpha.zip": zipped({"closed/r.csv": variant(1), "open/r.csv": variant(2)})}
    assert {run.team for run in gather(write(with_ids(TRACKS) | files), "alpha.zip")[0].values()} == {"alpha"}


def test_linked_folders_are_read_and_loops_stop_nothing(write):
    folder = write(with_ids() | {"runs/a/run2.csv": variant(1), "runs/a/run.csv": variant(2), "far/r.csv": variant(3)})
    for link, target in (("runs/b", "far"), ("runs/a/up", "runs"), ("runs/loop", "runs/loop")):
        (folder / link).symlink_to(folder / target)
    runs, skipped = gather(folder)
    assert (list(runs), list(skipped)) == (["runs/a/run.csv", "runs/a/run2.csv", "runs/b/r.csv"], ["runs/loop"])


def test_a_teams_packages_go_in_turn_and_a_later_one_may_repeat_an_earlier_run(write):
    folder = write(with_ids() | {f"x{n}.csv": variant(n) for n in (1, 2, 3)})
    for upload, names in enumerate([("x1", "x2"), ("x3",), ("x1",)]):
        harness.pack(folder, [folder / f"{n}.csv" for n in names], team="a", out=folder / f"runs/a/up{upload}.zip")
    assert [file[7:].replace(".zip!a", "") for file in gather(folder)[0]] == [
        f"{name}-test.csv" for name in ("up0-x1", "up0-x2", "up1-x3", "up2-x1")
    ]


def test_team_names_are_neither_split_nor_merged_by_their_packing(write):
    files = {"Owls/r.csv": variant(1), "owls.tar.xz": tarred({"r.csv": variant(2)}, "w:xz")}
    files |= {f"ID_{n}_answer.zip": zipped({"answer.csv": variant(n)}) for n in (3, 4)}
    runs, _ = gather(write(with_ids() | {f"runs/{name}": content for name, content in files.items()}))
    assert sorted(run.team for run in runs.values()) == ["ID_3_answer", "ID_4_answer", "Owls", "Owls"]


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_an_archive_with_a_member_twice_is_invalid(write):
    folder = write(with_ids() | {"runs/a.zip": zipped({"r.csv": variant(1)})})
    with zipfile.ZipFile(folder / "runs/a.zip", "a") as archive:
        archive.writestr("r.csv", variant(2))
    assert [run.valid for run in gather(folder)[0].values()] == [False]


def test_no_file_of_a_withdrawn_team_is_listed(write):
    files = {
        "runs/a.zip": zipped({"r.csv": variant(1), "notes.txt": "Hi"}),
        "runs/b/r.csv": variant(2),
        "runs/b/x": "Hi",
    }
    index = "file,team,track,status\nruns/a.zip!r.csv,A,test,withdrawn\nruns/b/r.csv,B,test,withdrawn\n"
    assert gather(write(with_ids() | files | {"runs.csv": index}))[1] == {}


def test_the_index_overrules_the_track_of_a_package_with_one_run(write):
    files = {"runs/a.zip": zipped({"open.csv": variant(1)}), "runs.csv": "file,team,track\nruns/a.zip,A,closed\n"}
    runs, skipped = gather(write(with_ids(TRACKS) | files))
    assert ([(run.track, run.valid) for run in runs.values()], skipped) == ([("closed", True)], {})


def test_a_member_of_an_archive_can_be_named(write, cli):
    write(with_ids() | {"a.zip": zipped({"1.csv": run_file(GOLD), "2.csv": variant(1)})})
    assert [run["score"] for run in cli("score", "a.zip!1.csv", "--json").json["runs"]] == [1]
