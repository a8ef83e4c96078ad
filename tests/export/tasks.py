"""A small task with everything private that a task can have, and ways to look inside what is exported from it."""

import csv
import io
import random
import zipfile

LABELS = ["alpha", "beta", "gamma"]
TASK = """
title = "Tiny task"
labels = ["alpha", "beta", "gamma"]

[data]
group = "writer"
slices = ["topic", "secret_level"]
private = ["secret_level", "writer"]

[splits]
train = { path = "secret_store/all.csv", where = { secret_part = "first" } }
dev = { path = "secret_store/all.csv", where = { secret_part = "second" } }

[splits.test]
path = "secret_store/all.csv"
where = { secret_part = "third" }
exclude = "secret_store/dropped.txt"
"""
PHASES = """
[[phases]]
name = "Practice"
start = 2027-01-10
end = 2027-02-28
tracks = ["dev"]

[[phases]]
name = "Evaluation"
start = 2027-03-01T12:30:00+02:00
tracks = ["test"]
max_submissions = 4
"""


def corpus(gold_seed=1):
    """Rows of three splits. Only the test split's labels and private columns depend on the seed."""
    fixed, rows = random.Random(0), []
    for part, size in {"first": 60, "second": 30, "third": 70}.items():
        chance = random.Random(gold_seed) if part == "third" else fixed
        for _ in range(size):
            rows.append(
                {
                    "id": f"i{fixed.getrandbits(32):08x}",
                    "text": " ".join(f"w{fixed.randrange(900)}" for _ in range(8)),
                    "topic": fixed.choice(["town", "work"]),
                    "label": chance.choices(LABELS, [5, 3, 2])[0],
                    "writer": f"secret-{part}-{chance.randrange(25)}",
                    "secret_level": chance.choice(["secret-low", "secret-high"]),
                    "secret_remark": f"secret-{chance.random()}",
                    "secret_part": part,
                }
            )
    return rows


def workspace(root, *, extra="", gold_seed=1):
    """Write the task, and return its rows by split, the excluded ones marked."""
    rows = corpus(gold_seed)
    (root / "secret_store").mkdir(parents=True)
    (root / "secret_store" / "all.csv").write_bytes(table(rows))
    splits = {"train": rows[:60], "dev": rows[60:90], "test": rows[90:]}
    dropped = random.Random(gold_seed).sample(splits["test"], 3)
    for row in dropped:
        row["excluded"] = True
    (root / "secret_store" / "dropped.txt").write_text("".join(row["id"] + "\n" for row in dropped))
    (root / "task.toml").write_text(TASK + extra, encoding="utf-8")
    return splits


def table(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def run_file(rows, labels):
    return table([{"id": row["id"], "label": label} for row, label in zip(rows, labels, strict=True)])


def guesses(rows, seed):
    chance = random.Random(seed)
    return [chance.choice(LABELS) for _ in rows]


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def everything(data):
    """Each file of a zip, with the zips inside it opened."""
    files = {}
    for name, content in unzipped(data).items():
        inner = everything(content) if name.endswith(".zip") else {"": content}
        files |= {f"{name}!{member}".rstrip("!"): value for member, value in inner.items()}
    return files
