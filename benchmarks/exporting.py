"""Each export at a usual size and at ten times it, in items and in classes."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import HARNESS, Table, measure
from benchmarks.preparing import _SIZES, _WORDS, _corpus

_EXPORTS = ("kit", "codabench", "kaggle")


def run(scratch: Path) -> Iterator[Table]:
    rows = []
    for items, classes in _SIZES:
        folder = scratch / f"export-{items}-{classes}"
        folder.mkdir(parents=True)
        (folder / "corpus.csv").write_bytes(_corpus(items, classes))
        measure([*HARNESS, "split", "corpus.csv"], folder)
        commands = [["export", kind, "--out", f"{kind}.zip"] for kind in _EXPORTS]
        usages = [measure([*HARNESS, *command], folder) for command in commands]
        rows.append([f"{items:,}", str(classes), *(f"{u.seconds:.1f} s, {u.megabytes:.0f} MB" for u in usages)])
    title = f"Exporting a split corpus of texts of {_WORDS} words, with the leak check and the rehearsal"
    yield Table(title, ["items", "classes", *_EXPORTS], rows)
