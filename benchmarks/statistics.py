"""Macro-F1 intervals and all-pairs tests against CompStats, and how their cost grows with items, runs and classes."""

import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.measure import PEERS, Table, measure, real_task
from harness.scoring import paired
from harness.scoring.intervals import RESAMPLES, run_interval
from harness.scoring.jackknife import jackknife
from harness.scoring.metrics import Codes, Metric
from harness.scoring.scorer import Scorer
from harness.submission.inbox import collect
from harness.task.loading import load_task

PEER_RESAMPLES = 500
INSTALL = "pip install CompStats==0.1.15"
# Items, runs, classes and groups.
SIZES = [
    (14_000, 26, 14, 0),
    (140_000, 26, 14, 0),
    (140_000, 26, 14, 14_000),
    (14_000, 26, 200, 0),
    (50_000, 100, 20, 0),
    (1_000_000, 1, 20, 0),
    (1_000_000, 2, 20, 0),
]
REPOSITORY = Path(__file__).parents[1]


def run(scratch: Path) -> Iterator[Table]:
    """Both sides get labels that are already read and coded, and time only their statistics."""
    yield _against_compstats(scratch)
    rows = []
    for items, runs, classes, groups in SIZES:
        rng = np.random.default_rng(0)
        gold = rng.integers(classes, size=items)
        guesses = [np.where(rng.random(items) < 0.7, gold, rng.integers(classes, size=items)) for _ in range(runs)]
        np.save(scratch / "codes.npy", np.array([gold, *guesses], dtype=np.int32))
        seconds, megabytes, _ = _ours(scratch / "codes.npy", groups)
        rows.append(
            [
                f"{items:,}",
                str(runs),
                str(classes),
                f"{groups:,}" if groups else "",
                f"{seconds:.2f}",
                f"{megabytes:.0f}",
            ]
        )
    header = ["Items", "Runs", "Classes", "Groups", "Seconds", "Peak MB"]
    yield Table("Macro-F1 intervals and all-pairs tests on made-up runs with about 70% accuracy", header, rows)


def statistics(gold: Codes, runs: list[Codes], groups: Codes | None) -> list[tuple[float, float] | None]:
    """All that a leaderboard works out: intervals, then for all pairs tests and intervals, rank groups and ranges."""
    scorer = Scorer(Metric("macro_f1"), [str(code) for code in range(gold.max() + 1)])
    own = (jackknife(scorer, gold, codes, groups) for codes in runs)
    entrants = [paired.Entrant(codes, run.score, run_interval(run, 0)) for codes, run in zip(runs, own, strict=True)]
    if len(runs) > 1:
        units = np.arange(len(gold)) if groups is None else groups
        paired.rank_groups(paired.holm(paired.p_values(scorer, gold, runs, units, 0)))
        covariances = paired.covariance(scorer, gold, runs, groups)
        paired.difference_intervals(entrants, covariances)
        paired.rank_ranges(entrants, covariances, int(units.max()) + 1, 0, dense=False)
    return [entrant.interval for entrant in entrants]


def _against_compstats(scratch: Path) -> Table:
    task = load_task(real_task("dsl2015", scratch))
    runs = [run.codes for run in collect(task).runs if run.valid and task.tracks[run.track].split == "a"]
    np.save(file := scratch / "codes.npy", np.array([task.gold(task.tracks["closed-a"]).codes, *runs]))
    seconds, _, ends = min(_ours(file, 0) for _ in range(3))
    rows = [[f"harness: intervals and {len(runs) * (len(runs) - 1) // 2} pairs", f"{seconds:.2f}", "1", ""]]
    if subprocess.run([sys.executable, "-c", "import CompStats"], capture_output=True).returncode:
        rows.append([f"CompStats is missing. Install it with `{INSTALL}`", "", "", ""])
    else:
        peer = measure([sys.executable, PEERS / "compstats_intervals.py", file, str(PEER_RESAMPLES)], scratch)
        took, *theirs = map(float, peer.stdout.split())
        scaled, gap = took * RESAMPLES / PEER_RESAMPLES, np.abs(np.array(theirs) - ends).max()
        name = f"CompStats: intervals alone, scaled from {took:.1f} s for {PEER_RESAMPLES} resamples"
        rows.append([name, f"{scaled:.0f}", f"{scaled / seconds:.0f}", f"{gap:.4f}"])
    title = f"Macro-F1 statistics for the {len(runs)} runs on dsl2015's split a, at {RESAMPLES:,} resamples"
    return Table(title, ["Tool", "Seconds", "Ratio", "Largest gap between interval ends"], rows)


def _ours(file: Path, groups: int) -> tuple[float, float, list[float]]:
    """Seconds, peak megabytes and the intervals' ends, from a fresh process."""
    usage = measure([sys.executable, "-m", "benchmarks.statistics", file.resolve(), str(groups)], REPOSITORY)
    seconds, *ends = map(float, usage.stdout.split())
    return seconds, usage.megabytes, ends


if __name__ == "__main__":
    truth, *predictions = np.load(sys.argv[1])
    members = np.arange(len(truth), dtype=np.int32) % int(sys.argv[2]) if int(sys.argv[2]) else None
    start = time.perf_counter()
    intervals = statistics(truth, predictions, members)
    print(time.perf_counter() - start, *np.ravel(intervals))
