"""What a participant gets back from an upload."""

import re
from collections import Counter
from copy import copy
from decimal import ROUND_HALF_UP, Decimal

import pytest
from sklearn.metrics import confusion_matrix, f1_score

import harness
from tests.export.tasks import LABELS, PHASES, everything, guesses, run_file, unzipped, zipped

PUBLIC, PRIVATE = 0, 1


def macro_f1(rows, labels):
    scored = [(row["label"], label) for row, label in zip(rows, labels, strict=True) if not row.get("excluded")]
    return f1_score(*zip(*scored, strict=True), average="macro")


def four_digits(value):
    return float(Decimal(str(value)).quantize(Decimal("0.0001"), ROUND_HALF_UP))


def with_reference(competition, change):
    """The same competition, with the private phase's gold file changed."""
    reference = unzipped(competition.files["reference_data_2.zip"])
    changed = reference | {"test.gold.csv": change(reference["test.gold.csv"])}
    other = copy(competition)
    other.files = competition.files | {"reference_data_2.zip": zipped(changed)}
    return other


def rotated(gold):
    return re.sub(b"alpha|beta|gamma", lambda found: LABELS[LABELS.index(found[0].decode()) - 1].encode(), gold)


def test_public_gold_gives_the_classes_and_the_confusion_matrix(hosted):
    rows = hosted.splits["dev"]
    labels = guesses(rows, 0)
    scored = hosted.competition.submit({"answer.csv": run_file(rows, labels)}, PUBLIC)
    assert scored.scores == {"macro_f1": pytest.approx(macro_f1(rows, labels), abs=1e-12)}
    page = scored.output["detailed_results.html"]
    for label, counts in zip(LABELS, confusion_matrix([row["label"] for row in rows], labels), strict=True):
        assert f">{label}</th>" + "".join(f"<td>{count}</td>" for count in counts) + "</tr>" in page


def test_private_gold_changes_nothing_that_is_shown_but_one_rounded_score(hosted):
    rows = hosted.splits["test"]
    probe = ["gamma", *["alpha"] * (len(rows) - 1)]  # in a confusion matrix, this would show the first item's label
    upload = {"answer.csv": run_file(rows, probe)}
    own = hosted.competition.submit(upload, PRIVATE)
    other = with_reference(hosted.competition, rotated).submit(upload, PRIVATE)
    assert own.scores == {"macro_f1": four_digits(macro_f1(rows, probe))} != other.scores

    def shown(scored):
        text = scored.log + "".join(scored.output[name] for name in sorted(scored.output))
        return re.sub(re.escape(str(scored.scores["macro_f1"])) + "0*", "SCORE", text)

    assert shown(own) == shown(other)
    assert not any(word in shown(own) for word in [*LABELS, *(row["id"] for row in rows)])
    assert not {f">{count}<" for count in Counter(row["label"] for row in rows).values()} & set(
        re.findall(r">\d+<", shown(own))
    )


def rejected_uploads(splits):
    rows = splits["test"]
    labels = guesses(rows, 0)
    good, bad = run_file(rows, labels), run_file([*rows[2:], rows[5]], ["Alfa", *labels[2:]])
    return {
        "several faults": {"run.csv": bad},
        "a valid run beside an invalid one": {"1.csv": good, "2.csv": bad},
        "the gold, less one row": {"run.csv": run_file(rows[1:], [row["label"] for row in rows[1:]])},
        "another phase's split": {"run.csv": run_file(splits["dev"], guesses(splits["dev"], 0))},
        "no run": {"notes.txt": "We used a linear model."},
    }


@pytest.mark.parametrize("case", range(5))
def test_a_rejected_upload_is_told_what_validate_tells_without_any_gold_being_read(hosted, cli, write, case):
    upload = list(rejected_uploads(hosted.splits).values())[case]
    scored = with_reference(hosted.competition, lambda gold: b"\x00 unreadable").submit(upload, PRIVATE)
    assert (scored.code, scored.output) == (1, {})
    assert scored.log.splitlines()[-1].startswith("Rejected")

    root = write({f"up/{name}": content for name, content in upload.items()})
    outcome = cli("validate", root / "up", "--track", "test", cwd=hosted.root)
    expected = [re.sub(r"^\S*/up/", "", re.sub(r"^\S*/up:", "the upload:", line)) for line in outcome.err.splitlines()]
    assert outcome.code == 1
    assert scored.log.splitlines()[:-1] == expected


def test_many_runs_in_one_upload_get_one_score(hosted):
    rows = hosted.splits["test"]
    runs = {f"run{n}.csv": run_file(rows, guesses(rows, n)) for n in range(1, 12)}
    scored = hosted.competition.submit(runs | {"run12.csv": run_file(rows, [row["label"] for row in rows])}, PRIVATE)
    assert scored.scores == {"macro_f1": four_digits(macro_f1(rows, guesses(rows, 1)))}
    assert scored.log.count("not scored") == 11
    assert not re.search(r"\d\.\d", scored.log)


def test_a_fault_in_the_reference_data_does_not_print_it(hosted):
    rows = hosted.splits["test"]
    broken = with_reference(hosted.competition, lambda gold: gold.replace(b"beta", b"betta"))
    scored = broken.submit({"run.csv": run_file(rows, guesses(rows, 0))}, PRIVATE)
    assert (scored.code, scored.output) == (1, {})
    assert "tell the organisers" in scored.log
    assert "bet" not in scored.log


def test_a_package_from_the_kit_is_accepted_as_it_is_in_each_phase(hosted, write):
    kit = write(unzipped(hosted.competition.files["starting_kit.zip"]))
    for track in ("dev", "test"):
        harness.write_run(kit, guesses(hosted.splits[track], 3), track=track, team="Team A")
    (package,) = harness.pack(kit, kit / "runs", team="Team A", out=kit)
    for phase, track in ((PUBLIC, "dev"), (PRIVATE, "test")):
        expected = macro_f1(hosted.splits[track], guesses(hosted.splits[track], 3))
        assert hosted.competition.submit(package.read_bytes(), phase).scores == {
            "macro_f1": pytest.approx(expected, abs=5e-5)
        }


def test_public_gold_beside_private_gold_neither_ranks_nor_opens_the_details(host):
    mixed = host(extra='[ranking]\nselect = "last"\n[submission]\nmax_runs = 2')
    dev, test = mixed.splits["dev"], mixed.splits["test"]
    copied = {"dev.csv": run_file(dev, [row["label"] for row in dev])}
    assert mixed.competition.submit(copied).scores == {"macro_f1": 0, "dev": 1}
    scored = mixed.competition.submit(copied | {f"{n}.csv": run_file(test, guesses(test, n)) for n in (1, 2, 3)})
    last_that_counts = four_digits(macro_f1(test, guesses(test, 2)))
    assert scored.scores == {"macro_f1": last_that_counts, "dev": 1, "test": last_that_counts}
    assert "alpha" not in scored.output["detailed_results.html"]


def test_a_withheld_split_shows_neither_in_the_kit_nor_in_another_phases_messages(host):
    tracks = '[tracks]\ndev.split = "dev"\ntrial.split = "train"\ntest.split = "test"\n'
    early = host(extra=tracks + PHASES.replace('["dev"]', '["dev", "trial"]'), withhold=["test"])
    rows = early.splits["test"]
    upload = {"team-x-test.csv": run_file(rows[:1], ["alpha"])}
    before, during = (early.competition.submit(upload, phase) for phase in (PUBLIC, PRIVATE))
    assert (before.code, during.code) == (1, 1)
    assert rows[1]["id"] in during.log
    shown = before.log + b"".join(everything(early.competition.files["starting_kit.zip"]).values()).decode()
    assert not any(row["id"] in shown for row in rows)


@pytest.mark.parametrize("unpacked", [False, True])
def test_a_download_from_codabench_goes_into_the_leaderboard_as_it_is(hosted, cli, write, unpacked):
    rows = hosted.splits["test"]
    run = {n: run_file(rows, guesses(rows, n)) for n in range(5)}
    root = write({"task/task.toml": (hosted.root / "task.toml").read_text() + '[ranking]\nselect = "last"'})
    write(
        {path.name: path.read_bytes() for path in (hosted.root / "secret_store").iterdir()}, root / "task/secret_store"
    )
    (package,) = harness.pack(root / "task", write({"r.csv": run[2]}) / "r.csv", team="Team B", out=root)
    download = {
        "998_jane_doe_PhaseId7_2027-03-01_59-10_answer.zip": zipped({"answer.csv": run[0]}),
        "1002_jane_doe_PhaseId7_2027-03-01_04-31_answer.zip": zipped({"folder/answer.csv": run[1]}),
        "1003_jane_doe_PhaseId7_2027-03-01_09-00_failed.zip": zipped({"answer.csv": run[4][:-40]}),
        "1001_bob_PhaseId7_2027-03-01_01-02_Team_B.zip": package.read_bytes(),
        "ID_82_older.zip": zipped({"answer.csv": run[3]}),
        "failed.txt": "The following submissions failed to download:\n\n1004_eve (HTTP 500)",
    }
    write({"bulk_submissions.zip": zipped(download)} | {f"bulk_submissions/{k}": v for k, v in download.items()})
    board = cli("leaderboard", root / ("bulk_submissions" + ".zip" * (not unpacked)), "--json", cwd=root / "task")
    runs = board.json["tracks"]["test"]["runs"]
    expected = {team: macro_f1(rows, guesses(rows, n)) for team, n in {"jane_doe": 1, "Team B": 2, "older": 3}.items()}
    assert {run["team"]: run["score"] for run in runs if run["rank"]} == pytest.approx(expected)
    assert [run["team"] for run in runs if not run["valid"]] == ["jane_doe"]
