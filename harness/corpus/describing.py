"""Describing a user's table, glob or folder as a split, for `init` and `split`."""

from dataclasses import dataclass, replace
from pathlib import Path

from harness.corpus.evidence import agreement, encode
from harness.formats.archives import is_clutter
from harness.formats.headers import name_key
from harness.formats.tables import Table
from harness.problems import HarnessError, quoted
from harness.task.inference import LABEL_NAMES, infer_split
from harness.task.labels import LabelSet
from harness.task.layouts import missing_column, read_columns, split_files
from harness.task.spec import Split

TOPIC_NAMES = ("prompt", "topic", "essayprompt", "promptid", "topicid")


@dataclass(frozen=True)
class Roles:
    """The columns that the user named. None leaves a role to be guessed, and "" says that no column has it."""

    id: str | None = None
    text: str | None = None
    label: str | None = None
    group: str | None = None
    columns: tuple[str, ...] | None = None


def describe(path: Path | str, name: str, roles: Roles, gold: Path | str | None = None) -> Split:
    """The split that a labelled table, glob or folder is. Its paths are as given."""
    if roles.columns:
        split = Split(name, str(path), columns=roles.columns)
    else:
        split = _guess(path, name, roles.label if gold is None else None, sure=gold is None)
    table = read_columns(Path(), split)
    if gold is not None:
        split, roles = _with_gold(split, gold, roles.label), replace(roles, label=None)
    split = with_roles(split, table, roles)
    taken = (split.id or "id", split.text or "text", split.label, split.group)
    others = [column for column in table.columns if column not in taken]
    topics = tuple(column for column in others if name_key(column) in TOPIC_NAMES)
    if split.group is None and roles.group is None and (label := table.find(split.label)):
        authors = (
            name for name in others if name not in topics and _is_author(table.columns[name], table.columns[label])
        )
        split = replace(split, group=next(authors, None))
    return replace(split, slices=topics)


def describe_like(path: Path | str, name: str, model: Split, labels: LabelSet, gold: Path | str | None) -> Split:
    """Another split of the same task. Only a column that holds the task's labels is taken for its gold."""
    split = replace(model, name=name, path=str(path), gold=None)
    table = _read_like(split, labels)
    if table is None:
        split = replace(_guess(path, name, None, sure=False), slices=model.slices)
        table = read_columns(Path(), split)
        split = replace(split, group=model.group or split.group)
    elif split.id and not split.columns and table.find(split.id) is None:
        split = replace(split, id=infer_split(split_files(Path(), split)[0], name).id)
    split = _repeated_ids_as_group(split, table)
    if gold is not None:
        return _with_gold(replace(split, label=model.label), gold, None)
    others = [column for column in table.columns if column not in (split.id, split.text, split.group, *split.slices)]
    fitting = [column for column in others if _holds(table.columns[column], labels)]
    own = table.find(model.label)
    if own and (own in fitting or not split.columns):
        return replace(split, label=own)
    if split.columns and "label" in split.columns and "label" not in fitting:  # it was a guess, and a wrong one
        names = (f"column {n}" if column == "label" else column for n, column in enumerate(split.columns, 1))
        split = replace(split, columns=tuple(names))
    named = (column for column in fitting if column == split.label or name_key(column) in LABEL_NAMES)
    return replace(split, label=next(named, model.label))


def with_roles(split: Split, table: Table, roles: Roles) -> Split:
    """A split with the roles that the user named, which the columns that were guessed for them give up."""
    guessed = {"id": split.id or "id", "text": split.text or "text", "label": split.label, "group": split.group}
    by_place = {f"column {n}": column for n, column in enumerate(split.columns or (), 1)}
    named = {}
    for role in guessed:
        if (column := by_place.get(given := getattr(roles, role), given)) is not None:
            if column and table.find(column) is None:
                raise missing_column(column, table.columns, split)
            named[role] = column and table.find(column)
    if len(taken := [column for column in named.values() if column]) > len(set(taken)):
        raise HarnessError("--id, --text, --label and --group must name different columns.")
    lost = [role for role, column in guessed.items() if role not in named and column and table.find(column) in taken]
    for role in {"text", "label"} & set(lost):
        raise HarnessError(f"{split.path}: {quoted(str(guessed[role]))} looked like the {role}. Name it with --{role}.")
    chosen = named | dict.fromkeys(lost, "")
    split = replace(
        split,
        id=chosen.get("id", split.id),
        text=chosen.get("text", split.text),
        label=chosen.get("label") or split.label,
        group=chosen.get("group", split.group) or None,
    )
    return split if roles.id or roles.group == "" else _repeated_ids_as_group(split, table)


def _guess(path: Path | str, name: str, label: str | None, *, sure: bool) -> Split:
    files = split_files(Path(), Split(name, str(path)))
    if not files:
        raise HarnessError(f"{path}: no file matches.")
    if not files[0].is_dir():
        return replace(infer_split(files[0], name, label=label, sure=sure), path=str(path))
    inside = [file.relative_to(path) for file in files[0].rglob("*") if file.is_file()]
    inside = [file for file in inside if not any(map(is_clutter, file.parts))]
    nested = [file for file in inside if len(file.parts) > 1]
    if not inside or (sure and not nested):
        raise HarnessError(
            f"{path}: a folder must hold one folder of texts for each label. For several tables, give a glob in "
            f'quotes, such as "{Path(path).as_posix()}/*.csv".'
        )
    suffixes = {file.suffix for file in nested or inside}
    if suffixes & {".csv", ".tsv", ".jsonl", ".xlsx", ".xml"} and ".txt" not in suffixes:
        raise HarnessError(
            f"{path}: its files are not plain texts. Give a glob for tables, or describe XML files in a task file."
        )
    depth = "{label}/**/" if any(len(file.parts) > 2 for file in nested) else "{label}/" if nested else ""
    return Split(name, str(path), pattern=f"{depth}*{'.txt' if '.txt' in suffixes else ''}")


def _read_like(split: Split, labels: LabelSet) -> Table | None:
    """The table, if it has a header with the same text column, or no header and its labels in the same place."""
    if split.pattern:
        return None
    try:
        table = read_columns(Path(), split)
    except HarnessError:
        return None
    if split.columns:
        return table if _holds(table.columns.get(split.label, []), labels) and _has_shape(split) else None
    return table if table.find(split.text or "text") else None


def _has_shape(split: Split) -> bool:
    """Whether a file has no header, as many columns as the split lists, and its text in the same place."""
    guessed = _guess(split.path, split.name, None, sure=False)
    return [name == "text" for name in guessed.columns or ()] == [
        name == (split.text or "text") for name in split.columns or ()
    ]


def _with_gold(split: Split, gold: Path | str, label: str | None) -> Split:
    """The label column is called what the gold file's header calls it."""
    apart = infer_split(gold, split.name, label=label, sure=True)
    return replace(split, gold=str(gold), label="label" if apart.columns else apart.label)


def _repeated_ids_as_group(split: Split, table: Table) -> Split:
    """An "id" that many rows share is their writer's. A few repeats are a fault, which reading the split reports."""
    column = None if split.id == "" else table.find(split.id or "id")
    if column is None or len(set(table.columns[column])) > 0.9 * len(table):
        return split
    return replace(split, id="", group=split.group or column)


def _is_author(cells: list[str], labels: list[str]) -> bool:
    """Whether a column, whatever it is called, has many short values that recur and each go with one label."""
    distinct = len(set(cells))
    if not 5 * len(set(labels)) <= distinct <= len(cells) - 10 or cells.count("") > len(cells) / 10:
        return False
    return max(map(len, cells)) < 100 and agreement(encode(cells), encode(labels)) >= 0.95


def _holds(cells: list[str], labels: LabelSet) -> bool:
    return int((labels.encode(cells)[0] >= 0).sum()) > len(cells) / 2
