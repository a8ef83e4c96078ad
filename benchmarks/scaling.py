"""Each command at a usual size, and at ten times the items, the classes or the runs; and refusing an archive bomb."""

import gzip
import zipfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.fields import corpus, write_field
from benchmarks.measure import HARNESS, Table, measure

_ON_A_CORPUS = {
    "split": ["split", "corpus.csv"],
    "audit": ["audit"],
    "explore": ["explore", "--sample", "0"],
    "cv baseline, 3 folds": ["cv", "baseline", "--folds", "3"],
    "run baseline --save": ["run", "baseline", "--save"],
    "predict": ["predict", "models/baseline", "corpus.csv", "--out", "predicted.csv"],
    **{f"export {kind}": ["export", kind, "--out", f"{kind}.zip"] for kind in ("kit", "codabench")},
    "export kaggle": ["export", "kaggle", "--track", "test", "--out", "kaggle.zip"],
}
_ON_RUNS = {"validate": ["validate", "runs"], "pack": ["pack", "runs", "--team", "us"], "leaderboard": ["leaderboard"]}


def run(scratch: Path) -> Iterator[Table]:
    folders = []
    for items, classes in ((10_000, 10), (100_000, 10), (10_000, 100)):
        folders.append(scratch / f"corpus-{items}-{classes}")
        folders[-1].mkdir()
        (folders[-1] / "corpus.csv").write_bytes(corpus(items, classes))
    header = ["command", "10,000 texts, 10 classes", "100,000 texts", "100 classes"]
    yield Table("Commands on a corpus", header, _rows(_ON_A_CORPUS, folders))

    sizes = ((10_000, 10, 10), (100_000, 10, 10), (10_000, 100, 10), (10_000, 10, 100))
    folders = [write_field(scratch / f"field-{number}", *size) for number, size in enumerate(sizes)]
    header = ["command", "10,000 items, 10 classes, 10 runs", "100,000 items", "100 classes", "100 runs"]
    yield Table("Commands on runs", header, _rows(_ON_RUNS, folders))

    bombs = [write_field(scratch / f"bomb-{kind}", 100, 2, 1) for kind in ("zip", "gz")]
    with zipfile.ZipFile(bombs[0] / "runs" / "bomb.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(100):
            archive.writestr(f"{number}.csv", bytes(10**8))
    (bombs[1] / "runs" / "bomb.csv.gz").write_bytes(gzip.compress(bytes(10**8)) * 100)
    rows = _rows({"leaderboard": ["leaderboard"]}, bombs)
    yield Table("An inbox with an archive that would unpack to 10 GB", ["command", "zip", "gzip"], rows)


def _rows(commands: dict[str, list[str]], folders: list[Path]) -> list[list[str]]:
    rows = []
    for name, command in commands.items():
        usages = (measure([*HARNESS, *command], folder) for folder in folders)
        rows.append([f"`{name}`", *(f"{usage.seconds:.1f} s, {usage.megabytes:.0f} MB" for usage in usages)])
    return rows
