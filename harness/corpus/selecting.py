"""Reading the corpus that `split` is given, and choosing the items and labels to keep."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from harness.corpus.describing import Roles, describe, with_roles
from harness.corpus.taskfile import Heading
from harness.problems import HarnessError, listed, quoted, suggestion
from harness.scoring.metrics import Metric
from harness.task.items import Items, read_items
from harness.task.labels import LabelSet, folded
from harness.task.layouts import missing_column, read_columns
from harness.task.loading import load_task


@dataclass(frozen=True)
class Corpus:
    """Labelled texts, and what is known of the task that they are for."""

    items: Items
    texts: list[str]
    labels: list[str]
    heading: Heading  # its labels are the declared ones, if any


def read_corpus(path: Path | str, roles: Roles, slices: Sequence[str], private: Sequence[str]) -> Corpus:
    """A table, a glob of tables, a folder with a folder per label, or a task file with one split."""
    if Path(path).suffix == ".toml":
        task = load_task(path)
        if len(task.splits) > 1:
            raise HarnessError(f"{path}: it has the splits {listed(task.splits)}. Describe the corpus as one split.")
        root, (spec,) = task.root, task.splits.values()
        heading = Heading(task.title, task.declared_labels or {}, task.metric, task.language, task.note)
        if roles != Roles():
            spec = with_roles(spec, read_columns(root, spec), roles)
    else:
        root, spec, heading = Path(), describe(path, "corpus", roles), Heading("", {}, Metric("macro_f1"))
    slices = [name for name in dict.fromkeys([*slices, *private, *spec.slices]) if name != spec.group]
    items = read_items(root, replace(spec, slices=tuple(slices), private=(*spec.private, *private)))
    if items.absent:
        raise missing_column(items.absent[0], items.columns, spec)
    if items.texts is None:
        raise HarnessError(f"{spec.path}: no column looks like the text. Name it with --text.")
    if spec.label not in items.labels:
        raise HarnessError(f"{spec.path}: {quoted(spec.label)} holds fewer than two labels. Name them with --label.")
    return Corpus(items, items.texts, items.labels[spec.label], heading)


def relabelled(
    corpus: Corpus, rename: Mapping[str, str], drop: Collection[str], keep: Collection[str]
) -> tuple[list[str | None], dict[str, str]]:
    """Each item's label in the task, None where it has none or it is dropped; and the labels with their titles."""
    declared = corpus.heading.labels
    known = LabelSet(tuple(declared), tuple(declared.values()))
    spelt = {
        value: value if (n := known.match(value)) is None else known.names[n] for value in set(corpus.labels) if value
    }
    require_known(rename, spelt.values(), "--rename")
    require_known([*drop, *keep], [*spelt.values(), *rename.values()], "--drop or --keep")
    final = {}
    for value, label in spelt.items():
        names = {label, rename.get(label, label)}
        if names.isdisjoint(drop) and not (keep and names.isdisjoint(keep)):
            final[value] = rename.get(label, label)
    if declared and (strays := sorted(set(final.values()) - {*declared, *rename.values()})):
        raise HarnessError(f"{corpus.items.split.path}: `labels` lacks {listed(strays)}. Add, --rename or --drop them.")
    names = set(final.values())
    ordered = [*(name for name in declared if name in names), *sorted(names - set(declared))]
    spellings: dict[object, str] = {}
    for name in ordered:
        if (other := spellings.setdefault(folded(name), name)) != name and name not in declared:
            raise HarnessError(
                f"{corpus.items.split.path}: the labels {listed([other, name])} differ only in spelling. Join them "
                f"with --rename {quoted(f'{name}={other}')}, or rename one to keep them apart."
            )
    if len(ordered) < 2:
        raise HarnessError(f"{corpus.items.split.path}: fewer than two labels are left.")
    return [final.get(value) for value in corpus.labels], {name: declared.get(name, name) for name in ordered}


def surplus(cells: Mapping[int, tuple[str, str]], size: int, chance: Random) -> list[int]:
    """Rows, picked at random, without which no class has more than `size` items on any topic."""
    seen: Counter[tuple[str, str]] = Counter()
    rows = []
    for row in chance.sample(list(cells), len(cells)):
        seen[cells[row]] += 1
        if seen[cells[row]] > size:
            rows.append(row)
    return rows


def require_known(names: Iterable[str], values: Iterable[str], option: str) -> None:
    """Refuse an option's value that the corpus does not have, which would otherwise do nothing."""
    known = sorted(set(values))
    for name in names:
        if name not in known:
            hint = suggestion(name, known) or f" It has {listed(known)}."
            raise HarnessError(f"{option}: the corpus has no {quoted(name)}.{hint}")
