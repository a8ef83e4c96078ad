"""Small workspaces with made-up runs."""

import numpy as np

TASK = """
title = "Trial"
metric = {metric}
{top}
[data]
{data}
[splits]
test = {{ path = "test.csv"{split} }}
{tables}
"""


def csv(columns, order=None):
    rows = [",".join(map(str, row)) for row in zip(*columns.values(), strict=True)]
    return "\n".join([",".join(columns), *(rows if order is None else [rows[n] for n in order])]) + "\n"


def workspace(root, gold, runs, *, metric='"macro_f1"', columns=None, order=None, ids=True, files=None, **parts):
    """Write a task with one track. `runs` maps `team/name` to labels; `parts` are lines for the task file."""
    keys = {"id": [f"item{n}" for n in range(len(gold))]} if ids else {}
    contents = {
        "task.toml": TASK.format(metric=metric, **dict.fromkeys(["top", "data", "split", "tables"], "") | parts),
        "test.csv": csv(keys | {"label": gold} | (columns or {}), order),
        **{f"runs/{name}.csv": csv(keys | {"label": labels}, order) for name, labels in runs.items()},
        **(files or {}),
    }
    for name, text in contents.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root


def labels(count, classes="abc", seed=0):
    return np.random.default_rng([seed, 99]).choice(list(classes), count)


def noisy(gold, kept, seed):
    """A run that copies about that share of the gold and guesses the rest."""
    rng = np.random.default_rng(seed)
    return np.where(rng.random(len(gold)) < kept, gold, rng.choice(np.unique(gold), len(gold)))


def wrong_at(gold, rows):
    """A run that is wrong on exactly these rows."""
    run = np.array(gold)
    run[list(rows)] = np.where(run[list(rows)] == "a", "b", "a")
    return run


def macro_f1(gold, predicted):
    """From the definition, along the last axis of `predicted`."""
    scores = [
        2 * ((gold == label) & (predicted == label)).sum(-1) / ((gold == label).sum() + (predicted == label).sum(-1))
        for label in np.unique(gold)
    ]
    return np.mean(scores, axis=0)
