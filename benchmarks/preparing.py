"""`split` and `audit` at a usual size and at ten times it, in items and in classes."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.measure import HARNESS, Table, measure
from harness.formats.writing import render_table

_SIZES = ((10_000, 10), (100_000, 10), (10_000, 100))  # items, classes
_WORDS = 60


def run(scratch: Path) -> Iterator[Table]:
    rows = []
    for items, classes in _SIZES:
        folder = scratch / f"corpus-{items}-{classes}"
        folder.mkdir(parents=True)
        (folder / "corpus.csv").write_bytes(_corpus(items, classes))
        usages = [measure([*HARNESS, *command], folder) for command in (["split", "corpus.csv"], ["audit"])]
        figures = [cell for usage in usages for cell in (f"{usage.seconds:.1f}", f"{usage.megabytes:.0f}")]
        rows.append([f"{items:,}", str(classes), *figures])
    title = f"Splitting and auditing texts of {_WORDS} words, 1% of them near copies"
    yield Table(title, ["items", "classes", "split, s", "split, MB", "audit, s", "audit, MB"], rows)


def _corpus(items: int, classes: int) -> bytes:
    """Authors with one label each, and words of a Zipfian vocabulary, so that texts overlap as real ones do."""
    chance = np.random.default_rng(0)
    letters = chance.choice(list("etaoinshrdlucmfwyp"), (20_000, 9))
    vocabulary = np.array(["".join(word[: 2 + rank % 8]) for rank, word in enumerate(letters)], dtype=object)
    weights = 1 / np.arange(1, len(vocabulary) + 1)
    words = chance.choice(len(vocabulary), (items, _WORDS), p=weights / weights.sum())
    words[: items // 100, 2:] = words[-(items // 100) :, 2:]
    authors = chance.integers(items // 3, size=items)
    columns = {
        "id": [str(number) for number in range(items)],
        "author": [f"a{author}" for author in authors],
        "prompt": [f"p{prompt}" for prompt in chance.integers(8, size=items)],
        "label": [f"class {label}" for label in chance.integers(classes, size=items // 3)[authors]],
        "text": [" ".join(text) for text in vocabulary[words]],
    }
    return render_table(columns, "csv")
