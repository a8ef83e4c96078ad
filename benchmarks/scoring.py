"""Scoring and the leaderboard, beside the script that organisers write."""

import csv
import shutil
import statistics
import sys
import timeit
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.fields import write_field
from benchmarks.measure import HARNESS, PEERS, Command, Table, in_turn, measure, real_task

PEER = [sys.executable, PEERS / "score.py"]


def run(scratch: Path) -> Iterator[Table]:
    header = ["job", "harness", "its memory", "peer", "its memory", "times faster"]
    yield Table("Scoring", header, list(_rows(scratch)))


def _rows(scratch: Path) -> Iterator[list[str]]:
    dsl = real_task("dsl2015", scratch)
    one = "runs/nrc/nrc-catego-close-run1.txt"
    yield _row("`score`, one dsl2015 run", ["score", one], ["texts", "gold/test-gold.txt", one], dsl, 7)

    with (dsl / "runs.csv").open() as index:
        listed = list(csv.DictReader(index))
    on = {split: [row["file"] for row in listed if row["track"].endswith(split)] for split in "ab"}
    peer = ["texts", "gold/test-gold.txt", *on["a"], "--", "gold/test-none-gold.txt", *on["b"]]
    yield _row("`leaderboard`, all 46 dsl2015 runs", ["leaderboard"], peer, dsl, 5)

    large = write_field(scratch / "million", 1_000_000, 20, 1)
    one = "runs/team0/run0.csv"
    yield _row("`score`, 1,000,000 shuffled ids, 20 classes", ["score", one], ["ids", "gold.csv", one], large, 3)

    yield _in_python()

    wide = write_field(scratch / "wide", 50_000, 20, 200, teams=100)
    peer = ["ids", "gold.csv", *map(str, wide.glob("runs/*/*.csv"))]
    yield _row("`leaderboard`, 200 runs of 100 teams, 50,000 items", ["leaderboard"], peer, wide, 1)

    ours, typer = in_turn([[*HARNESS, "--help"], [sys.executable, "-c", "import typer"]], scratch, 15)
    ratio = f"{ours.seconds / typer.seconds:.1f} times as long"
    yield ["`--help`, beside `import typer`", f"{ours.seconds:.3f} s", "", f"{typer.seconds:.3f} s", "", ratio]


def _row(job: str, ours: Command, peer: Command, folder: Path, repeats: int) -> list[str]:
    rounds = []
    for _ in range(repeats):
        shutil.rmtree(folder / "reports", ignore_errors=True)  # so that every report is written each time
        rounds.append((measure([*HARNESS, *ours], folder), measure([*PEER, *peer], folder)))
    own, other = (sorted(usages, key=lambda usage: usage.seconds)[repeats // 2] for usages in zip(*rounds, strict=True))
    figures = [text for usage in (own, other) for text in (f"{usage.seconds:.2f} s", f"{usage.megabytes:.0f} MB")]
    return [job, *figures, f"{other.seconds / own.seconds:.1f}"]


def _in_python() -> list[str]:
    from sklearn.metrics import classification_report, confusion_matrix

    import harness

    gold, predicted = (
        [f"class-{code}" for code in row] for row in np.random.default_rng(0).integers(14, size=(2, 14_000))
    )
    calls = (
        lambda: harness.score(gold, predicted, interval=False),
        lambda: (classification_report(gold, predicted), confusion_matrix(gold, predicted)),
    )
    rounds = [[timeit.timeit(call, number=1) for call in calls] for _ in range(21)]
    ours, peer = map(statistics.median, zip(*rounds, strict=True))
    job = "`harness.score`, two lists of 14,000 labels, no interval"
    return [job, f"{ours * 1000:.1f} ms", "", f"{peer * 1000:.1f} ms", "", f"{peer / ours:.1f}"]
