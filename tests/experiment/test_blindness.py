"""No hook can reach the gold of what it predicts through its arguments."""

import json
from random import Random

import pytest

import harness
from tests.experiment import toy

# Everything that can be reached from the arguments, short of modules and classes.
CRAWLER = """
import gc, json, types, numpy, harness

def strings(*roots):
    seen, found, waiting = {}, set(), list(roots)
    while waiting:
        thing = waiting.pop()
        if id(thing) in seen or isinstance(thing, (types.ModuleType, type)):
            continue
        seen[id(thing)] = thing
        if isinstance(thing, (str, bytes)):
            found.add(str(thing))
        elif isinstance(thing, numpy.ndarray):
            waiting += [thing.base, *thing.ravel().tolist()]
        elif isinstance(thing, types.FunctionType):
            waiting += [cell.cell_contents for cell in thing.__closure__ or ()]
        else:
            waiting += [*gc.get_referents(thing), getattr(thing, "__dict__", None)]
    return found

@harness.system("crawler")
class Crawler:
    def train(self, items, context):
        self.given = items, context
    def predict(self, items):
        with open("log.jsonl", "a") as file:
            print(json.dumps(sorted(strings(self.given, items))), file=file)
        return ["de"] * len(items)
"""


def test_nothing_reachable_from_the_arguments_holds_gold_or_a_hidden_column(workspace, write):
    folder = workspace(toy.TASK.replace('labels = ["de", "fr", "ja"]', ""), crawler=CRAWLER)
    write({"test.csv": toy.as_csv([row | {"label": f"secret-{row['label']}"} for row in toy.essays("test", 9)])})
    harness.run("crawler", track="test")
    [reached] = toy.logged(folder)
    assert {toy.essays("test", 9)[0]["text"], toy.essays("train", 18)[0]["text"], "ja"} <= set(reached)
    assert not [text for text in reached if any(mark in text for mark in ("secret-", "level-", "note-", "test.csv"))]


def test_hooks_get_the_usual_column_names(workspace):
    folder = workspace(spy=toy.SPY)
    harness.run("spy", track="dev")
    [given] = toy.logged(folder)
    assert list(given["train"]) == ["id", "text", "label", "group", "prompt"]
    assert list(given["predict"]) == ["id", "text", "group", "prompt"]


@pytest.mark.parametrize(
    "data",
    [
        'slices = ["label"]\nprivate = ["label"]',
        'derive = { who = "{label}-{author}" }\ngroup = "who"',
        'derive = { band = "{level}" }\nslices = ["band", "level"]\nprivate = ["level"]',
        'group = "level"\nprivate = ["level"]',
        'derive = { key = "{label}-{id}" }\nid = "key"',
        'derive = { kind = "{label}/{prompt}" }\nslices = ["kind"]',
        'derive = { l1 = "{note}" }\nlabel = "l1"\nslices = ["note"]',
    ],
)
def test_a_column_that_is_or_spells_a_label_is_withheld(workspace, data):
    folder = workspace(f'[splits]\ntrain.path = "train.csv"\ntest.path = "test.csv"\n[data]\n{data}', spy=toy.SPY)
    harness.run("spy")
    for given in toy.logged(folder) or pytest.fail("the system did not run"):
        shown = json.dumps([cells for name, cells in given["predict"].items() if name != "text"])
        assert not any(label in shown for label in toy.LABELS)


def test_a_folder_per_label_gives_opaque_ids_in_an_order_that_ignores_the_labels(write, monkeypatch):
    task = (
        '[data]\npattern = "{label}/{author}/*.txt"\ngroup = "author"\n[splits]\ntrain.path="train"\ntest.path="test"'
    )
    shown = []
    for world in ("true", "shuffled"):
        rows = toy.essays("test", 9)
        labels = [row["label"] for row in rows] if world == "true" else Random(0).choices(toy.LABELS, k=len(rows))
        files = {f"train/{r['label']}/{r['author']}/{r['id']}.txt": r["text"] for r in toy.essays("train", 6)}
        files |= {f"test/{l1}/{r['author']}/{l1}_{r['id']}.txt": r["text"] for r, l1 in zip(rows, labels, strict=True)}
        files |= {"task.toml": task, "systems/spy.py": toy.SPY, "systems/echo.py": toy.ECHO}
        folder = write({f"{world}/{name}": content for name, content in files.items()}) / world
        monkeypatch.chdir(folder)
        written = toy.read(harness.run(["echo", "spy"]).runs[0].path)
        shown.append(toy.logged(folder)[0]["predict"])
        answers = {f"{l1}_{r['id']}.txt": r["text"].split()[-1][:2] for r, l1 in zip(rows, labels, strict=True)}
        assert dict(zip(written["id"], written["label"], strict=True)) == answers
    assert shown[0] == shown[1]


def test_held_out_items_do_not_keep_the_order_or_row_numbers_of_a_sorted_file(workspace, write):
    folder = workspace('[splits]\ntrain.path = "train.csv"\ntest.path = "test.csv"', spy=toy.SPY)
    rows = [{"label": row["label"], "text": row["text"]} for row in toy.essays("train", 18)]
    write({"train.csv": toy.as_csv(rows)})
    harness.cv("spy", folds=2)
    label_of = {row["text"]: row["label"] for row in rows}
    assert len(toy.logged(folder)) == 2
    for given in toy.logged(folder):
        labels = [label_of[text] for text in given["predict"]["text"]]
        assert labels != sorted(labels) and given["index"] == list(range(27))
        assert given["predict"]["id"] == given["predict"]["group"] == [f"held-out-{n}" for n in range(1, 28)]
