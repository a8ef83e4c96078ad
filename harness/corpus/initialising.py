"""Starting a task from a user's own files, or from a recipe."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from harness.corpus.describing import Roles, describe, describe_like
from harness.corpus.taskfile import Heading, path_from, refuse_existing, render_task, write_new
from harness.corpus.workspace import SplitSize, Workspace
from harness.problems import HarnessError, counted, listed, quoted
from harness.scoring.metrics import Metric
from harness.task.gold import coded
from harness.task.items import Items, read_items
from harness.task.labels import LabelSet, folded
from harness.task.spec import Split

File = Path | str


def init(
    folder: File = ".",
    *,
    train: File | None = None,
    dev: File | None = None,
    test: File | Sequence[File] | None = None,
    gold: Mapping[str, File] | None = None,
    id: str | None = None,
    text: str | None = None,
    label: str | None = None,
    group: str | None = None,
    columns: Sequence[str] | None = None,
    title: str | None = None,
    language: str | None = None,
    metric: str = "macro_f1",
    recipe: File | None = None,
    source: File | None = None,
    mirror: str | None = None,
) -> Workspace:
    """Write a commented `task.toml` and an example system into a folder. No file is ever replaced.

    Each split is a table, a glob of tables, or a folder with a folder per label. `gold` maps a split's name to the file
    that holds its labels apart. Columns are guessed unless named. A `recipe` takes the place of all these: its corpus
    is downloaded, or is in the folder `source`.
    """
    folder = Path(folder)
    paths = {name: path for name, path in (("train", train), ("dev", dev)) if path is not None} | _named_tests(test)
    if bool(paths) == (recipe is not None) or (recipe is None and (source or mirror)):
        raise HarnessError("give either your files (--train, --dev, --test), or --recipe and perhaps --from.")
    refuse_existing(folder, ["task.toml"])
    if recipe is not None:
        from harness.corpus.following import follow_recipe

        return follow_recipe(str(recipe), folder, None if source is None else Path(source), mirror)
    if strays := [name for name in gold or {} if name not in paths]:
        raise HarnessError(f"there is a gold file for {listed(strays)}, but the splits are {listed(paths)}.")

    roles = Roles(id, text, label, group, tuple(columns) if columns else None)
    splits, labels, remarks = _read_splits(paths, gold or {}, roles)
    scoring = Metric(metric)
    scoring.check(labels.names)
    heading = Heading(title or folder.resolve().name, {name: name for name in labels.names}, scoring, language)
    write_new(folder, {"task.toml": render_task(heading, [_placed(items, folder) for items in splits])})
    return Workspace(folder / "task.toml", tuple(SplitSize.of(items, labels) for items in splits), tuple(remarks))


def _placed(items: Items, folder: Path) -> Split:
    """A split as the task file in that folder describes it, with no role left to a default."""
    split = items.split
    path, gold = path_from(folder, split.path), split.gold and path_from(folder, split.gold)
    return replace(split, path=path, gold=gold, id=items.id_column or "", text=items.text_column or "")


def _named_tests(test: File | Sequence[File] | None) -> dict[str, File]:
    paths = [] if test is None else [test] if isinstance(test, str | Path) else test
    return {"test" if number == 1 else f"test-{number}": path for number, path in enumerate(paths, 1)}


def _read_splits(
    paths: Mapping[str, File], gold: Mapping[str, File], roles: Roles
) -> tuple[list[Items], LabelSet, list[str]]:
    """Every split, read as the task file will read it, so that what is written works."""
    splits: list[Items] = []
    remarks: list[str] = []
    labels = LabelSet((), ())
    for name, path in paths.items():
        if splits:
            split = describe_like(path, name, splits[0].split, labels, gold.get(name))
        else:
            split = describe(path, name, roles, gold.get(name))
        items = read_items(Path(), split)
        _ = items.index  # refuses ids to which no run could be matched
        if split.label in items.labels:
            labels = _with_labels_of(items, labels, remarks)
            coded(items, split.label, labels)
        elif splits:
            remarks.append(f"{path} has no gold: its runs can be validated, and scored once the split has `gold`.")
        else:
            raise HarnessError(f"{path}: {quoted(split.label)} holds fewer than two labels. Name them with --label.")
        if items.texts is None and "train" in paths:
            raise HarnessError(f"{path}: no column looks like the text. Name it with --text.")
        splits.append(items)
    return splits, labels, [_roles_of(splits[0]), *remarks]


def _with_labels_of(items: Items, known: LabelSet, remarks: list[str]) -> LabelSet:
    """The labels with those that this split adds. Of several spellings of one, the commonest stands for all."""
    counts = Counter(filter(None, items.labels[items.split.label]))
    new = [value for value, _ in counts.most_common() if known.match(value) is None]
    where = items.split.gold or items.split.path
    if known.names and len(new) == len(counts):
        raise HarnessError(f"{where}: its labels {listed(new)} are none of the first split's, {listed(known.names)}.")
    if known.names and new:
        remarks.append(f"{where} has {counted(len(new), 'label')} that the splits before it lack: {listed(new)}.")
    spellings: dict[object, str] = {}
    for value in new:
        if (usual := spellings.setdefault(folded(value), value)) != value:
            remarks.append(f"{where}: {quoted(value)} is read as {quoted(usual)}. If it is not, add it to `labels`.")
    if not known.names and (lone := [value for value in spellings.values() if counts[value] == 1]):
        remarks.append(f"{where}: only one item has the label {listed(lone)}. A slip in typing would be a class too.")
    names = tuple(sorted([*known.names, *spellings.values()]))
    return LabelSet(names, names)


def _roles_of(items: Items) -> str:
    split = items.split
    roles = {"id": items.id_column, "text": items.text_column, "label": split.label, "group": split.group}
    found = ", ".join(f"{role} = {quoted(column) if column else 'none'}" for role, column in roles.items())
    return f"The columns of {split.path}: {found}."
