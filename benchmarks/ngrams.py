"""The n-gram vectoriser, `char-svm` and `stack` beside scikit-learn, and `stack` on 250,000 short texts."""

import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.measure import HARNESS, PEERS, Table, Usage, measure, real_task

CORPORA = {"lang8": ("native_language", ["dev"]), "cowsl2h": ("label", ["test", "test-topic"])}
MANY = 250_000


def run(scratch: Path) -> Iterator[Table]:
    yield vectoriser(scratch)
    yield systems(scratch)
    yield many_texts(scratch)


def vectoriser(scratch: Path) -> Table:
    folder = real_task("lang8", scratch)
    script = [sys.executable, PEERS / "vectorise.py"]
    usages = [measure([*script, which, "5", "train.csv", "dev.csv"], folder) for which in ("sklearn", "harness")]
    theirs, ours = (json.loads(usage.stdout) for usage in usages)
    if ours["matrices"] != theirs["matrices"]:
        raise RuntimeError(f"the vectorisers disagree: {ours} against {theirs}")
    rows = [
        [name, f"{own['seconds']:.1f}", f"{theirs['seconds'] / own['seconds']:.1f}", f"{usage.megabytes:,.0f}"]
        for name, own, usage in zip(["`TfidfVectorizer`", "`CharNgramVectorizer`"], [theirs, ours], usages, strict=True)
    ]
    title = "Character 1- to 9-grams, `min_df=5`: fit and transform lang8's train, then transform its dev"
    return Table(title, ["Vectoriser", "Seconds", "Times faster", "Peak MB"], rows)


def systems(scratch: Path) -> Table:
    rows = []
    for corpus, (label, splits) in CORPORA.items():
        folder = real_task(corpus, scratch)
        files = [f"{split}.csv" for split in splits]
        script = measure([sys.executable, PEERS / "char_svm.py", "train.csv", label, *files], folder)
        results = {"scikit-learn `char-svm` script": (script, [float(line) for line in script.stdout.split()])}
        for system in ("char-svm", "stack"):
            usage, scored = run_system(system, folder, splits)
            results[f"`harness run {system}`"] = usage, [scored[split]["score"] for split in splits]
        for name, (usage, scores) in results.items():
            shown = ", ".join(f"{split} {score:.3f}" for split, score in zip(splits, scores, strict=True))
            speed = f"{script.seconds / usage.seconds:.1f}"
            rows.append([corpus, name, shown, f"{usage.seconds:.1f}", speed, f"{usage.megabytes:,.0f}"])
    header = ["Corpus", "Command", "Macro-F1", "Seconds", "Times faster", "Peak MB"]
    return Table("`char-svm` and `stack` beside the scikit-learn script, whole commands", header, rows)


def many_texts(scratch: Path) -> Table:
    """Each training text is the first half of one DSL 2015 sentence and the second half of another in its language."""
    lines = [
        line.rsplit("\t", 1)
        for file in sorted((real_task("dsl2015", scratch) / "gold").iterdir())
        for line in file.read_text(encoding="utf-8").strip().split("\n")
    ]
    generator = random.Random(0)
    generator.shuffle(lines)
    dev, rest = lines[:2000], lines[2000:]
    by_label: dict[str, list[list[str]]] = {}
    for text, label in rest:
        by_label.setdefault(label, []).append(text.split())
    train = []
    for label in generator.choices(sorted(by_label), k=MANY):
        one, other = generator.choices(by_label[label], k=2)
        train.append([" ".join(one[: len(one) // 2] + other[len(other) // 2 :]), label])

    folder = scratch / "many-texts"
    folder.mkdir(exist_ok=True)
    for name, items in {"train": train, "dev": dev}.items():
        pd.DataFrame(items, columns=["text", "label"]).to_csv(folder / f"{name}.csv", index=False)
    (folder / "task.toml").write_text('title = "Many"\n[splits]\ntrain.path = "train.csv"\ndev.path = "dev.csv"\n')
    usage, _ = run_system("stack", folder, ["dev"])
    length = sum(len(text) for text, _ in train) / MANY
    row = [f"{MANY:,}", f"{length:.0f}", str(len(by_label)), f"{usage.seconds:.0f}", f"{usage.megabytes:,.0f}"]
    header = ["Texts", "Mean characters", "Classes", "Seconds", "Peak MB"]
    return Table("`harness run stack` on texts spliced from halves of DSL 2015 sentences", header, [row])


def run_system(system: str, folder: Path, tracks: list[str]) -> tuple[Usage, dict[str, dict]]:
    """One whole `harness run`, and its scored runs by track."""
    chosen = [part for track in tracks for part in ("--track", track)]
    usage = measure([*HARNESS, "run", system, *chosen, "--json"], folder)
    return usage, {scored["track"]: scored for scored in json.loads(usage.stdout)["runs"]}
