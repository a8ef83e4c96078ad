"""Synthetic fields of runs, of any size."""

from pathlib import Path

import numpy as np


def write_field(folder: Path, items: int, classes: int, runs: int, *, teams: int | None = None, seed: int = 0) -> Path:
    """A task with shuffled ids and macro-F1, and runs in their own row orders that are right 60 to 80% of the time."""
    generator = np.random.default_rng(seed)
    ids = np.char.add("item-", np.char.zfill(np.arange(items).astype(str), 8))
    names = np.array([f"class-{number}" for number in range(classes)])
    gold = generator.integers(classes, size=items)

    def write(name: str, codes: np.ndarray) -> None:
        order = generator.permutation(items)
        rows = map(",".join, zip(ids[order].tolist(), names[codes[order]].tolist(), strict=True))
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("id,label\n" + "\n".join(rows) + "\n")

    write("gold.csv", gold)
    (folder / "task.toml").write_text('[splits]\ntest.path = "gold.csv"\n')
    for number in range(runs):
        is_right = generator.random(items) < generator.uniform(0.6, 0.8)
        codes = np.where(is_right, gold, generator.integers(classes, size=items))
        write(f"runs/team{number % (teams or runs)}/run{number}.csv", codes)
    return folder
