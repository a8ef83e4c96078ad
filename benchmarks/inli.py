"""The three INLI runs in one command, beside a scikit-learn script that fits them in turn."""

import json
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from benchmarks.measure import HARNESS, PEERS, Table, in_turn, real_task

SYSTEMS = ["ann", "ann:hidden=80,activation=identity", "ensemble"]
TRACKS = ["test", "test-topic"]


def run(scratch: Path) -> Iterator[Table]:
    command = [*HARNESS, "run", *SYSTEMS, *(f"--track={track}" for track in TRACKS), "--json"]
    script = [sys.executable, PEERS / "inli.py", "train.csv", *(f"{track}.csv" for track in TRACKS)]
    ours, peer = in_turn([command, script], real_task("cowsl2h", scratch), repeats=1)  # the script takes minutes
    rows = [
        [name, f"{usage.seconds:.1f}", f"{usage.megabytes:.0f}", f"{peer.seconds / usage.seconds:.1f}"]
        for name, usage in (("harness run", ours), ("scikit-learn script", peer))
    ]
    yield Table("The three INLI runs on cowsl2h", ["program", "seconds", "MB", "times faster"], rows)

    scores = {(result["system"], result["track"]): result["score"] for result in json.loads(ours.stdout)["runs"]}
    rows = [
        [*key, f"{scores[key]:.3f}", f"{theirs:.3f}"]
        for key, theirs in zip(product(SYSTEMS, TRACKS), map(float, peer.stdout.split()), strict=True)
    ]
    yield Table("Their macro-F1", ["system", "track", "harness", "scikit-learn"], rows)
