"""A small task whose authors have a label and a signature word, and plugins that report what they were given."""

import csv
import io
import json
import time
from random import Random

import pandas as pd

LABELS = ("de", "fr", "ja")
TASK = """
language = "en"
labels = ["de", "fr", "ja"]
[data]
group = "author"
slices = ["prompt", "level"]
private = ["level"]
[splits]
train.path = "train.csv"
dev.path = "dev.csv"
test.path = "test.csv"
"""


def essays(split, authors, prompts=("city", "food", "work")):
    """Sorted by label, as many real files are. Every author writes on every prompt."""
    chance, rows = Random(split), []
    for number in range(authors):
        label, author = LABELS[number * 3 // authors], f"{split}-author{number}"
        for prompt in prompts:
            words = [
                chance.choice([f"{label}word{chance.randrange(6)}", *(f"w{chance.randrange(30)}" for _ in "abcde")])
            ]
            words += [f"{chance.choice([label, *LABELS])}word{chance.randrange(6)}" for _ in range(8)]
            text = " ".join(["the", prompt, f"sig{split}{number}", *words])
            row = {"id": f"{split}{len(rows)}", "author": author, "prompt": prompt, "level": f"level-{label}"}
            rows.append(row | {"note": f"note-{label}", "label": label, "text": text})
    return rows


def as_csv(rows):
    buffer = io.StringIO()
    writer = csv.DictWriter(buffer, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return buffer.getvalue()


def files(task=TASK):
    sizes = {"train": 18, "dev": 6, "test": 9}
    return {"task.toml": task} | {f"{split}.csv": as_csv(essays(split, authors)) for split, authors in sizes.items()}


def items(split="train", authors=18):
    """As a hook gets them."""
    return pd.DataFrame(essays(split, authors)).rename(columns={"author": "group"})[["id", "text", "label", "group"]]


def plugin(name, train="pass", predict="return ['de'] * len(items)", fields="", options=""):
    """The source of a system. `log(...)` adds a line to log.jsonl in the working folder."""
    return f'''
import json, os, time
from dataclasses import dataclass
import harness

def log(**entry):
    with open("log.jsonl", "a") as file:
        file.write(json.dumps(entry) + "\\n")

@harness.system("{name}"{options})
@dataclass
class Mine:
    """A system for a test."""
    {fields}
    def train(self, items, context):
        {train}
    def predict(self, items):
        {predict}
'''


SPY = plugin(
    "spy",
    train="self.seen, self.context = items.to_dict('list'), context",
    predict="log(train=self.seen, predict=items.to_dict('list'), index=list(items.index), labels=self.context.labels,"
    " metric=self.context.metric.name); return [self.seen['label'][0]] * len(items)",
)
ECHO = plugin("echo", predict="return [text.split()[-1][:2] for text in items['text']]")


def logged(folder):
    path = folder / "log.jsonl"
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def figures(result):
    return [(trial.system, trial.folds, trial.pooled.confusion) for trial in result.systems]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)
