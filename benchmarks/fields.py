"""Synthetic corpora and fields of runs, of any size."""

from pathlib import Path

import numpy as np

from harness.formats.writing import render_table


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


def corpus(items: int, classes: int, length: int = 60) -> bytes:
    """Authors with one label each, and words of a Zipfian vocabulary, so that texts overlap as real ones do."""
    chance = np.random.default_rng(0)
    letters = chance.choice(list("etaoinshrdlucmfwyp"), (20_000, 9))
    vocabulary = np.array(["".join(word[: 2 + rank % 8]) for rank, word in enumerate(letters)], dtype=object)
    weights = 1 / np.arange(1, len(vocabulary) + 1)
    words = chance.choice(len(vocabulary), (items, length), p=weights / weights.sum())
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
