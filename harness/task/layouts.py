"""A split's raw columns, from tables or from a file per item, as its keys in the task file describe them."""

import glob
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from harness.formats.archives import is_clutter, read_only_file
from harness.formats.headers import NoHeader
from harness.formats.markup import xml_fields
from harness.formats.sources import natural_key, read_source
from harness.formats.tables import Table, read_table
from harness.problems import HarnessError, listed, quoted, suggestion
from harness.task.spec import Split

_FIELD = re.compile(r"\{([^{}]+)\}")
_XML_FILES = "**/*.xml"


def read_columns(root: Path, split: Split, labels: Sequence[str] = ()) -> Table:
    """Every column of the split's rows: read, derived, filtered, and joined with the texts."""
    table = _item_files(root, split) if split.pattern or split.xml else _tables(root, split, [split.label, *labels])
    for name, template in split.derive.items():
        table = replace(table, given=table.cells | {name: _filled(template, table, split)})
    for name, values in split.where.items():
        kept = np.flatnonzero([value.strip() in values for value in column(table, name, split)])
        columns = {key: cells[kept] for key, cells in table.cells.items()}
        table = Table(columns, list(map(table.lines.__getitem__, kept.tolist())), table.mended)
    if split.text_file:
        texts = [_file_text(root / file, file) for file in _filled(split.text_file, table, split)]
        table = replace(table, given=table.cells | {split.text or "text": texts})
    if not table:
        raise HarnessError(f"{split.path}: the split has no items{' that `where` keeps' if split.where else ''}.")
    return table


def split_files(root: Path, split: Split) -> list[Path]:
    """The files or the folder that a split's `path` names."""
    if (root / split.path).exists() or not glob.has_magic(split.path):
        return [root / split.path]
    names = glob.glob(split.path, root_dir=root, recursive=True)  # noqa: PTH207 (Path.glob refuses an absolute pattern)
    return [
        root / name
        for name in sorted(sorted(names), key=natural_key)
        if not is_clutter(Path(name).name) and (root / name).is_file()
    ]


def is_item_file(root: Path, split: Split, path: Path) -> bool:
    """Whether a file is one of those that hold an item each. Their names may spell ids and gold."""
    in_folder = split.pattern or split.xml
    pattern = (split.pattern or _XML_FILES) if in_folder else split.text_file
    if pattern is None:
        return False
    top = re.split(r"[^/]*[{*]", pattern)[0]
    folder = (root / (split.path if in_folder else "") / top).resolve()
    inner = path.relative_to(folder).as_posix() if path.is_relative_to(folder) else ""
    return _expression(pattern.removeprefix(top)).fullmatch(inner) is not None


def column(table: Table, name: str, split: Split) -> list[str]:
    """A column that the task file names."""
    if (found := table.find(name)) is None:
        raise missing_column(name, table.columns, split)
    return table.columns[found]


def missing_column(name: str, present: Collection[str], split: Split) -> HarnessError:
    """The error for a column that the task file names and the split lacks."""
    hint = suggestion(name, present) or f" Its columns are {listed(present)}."
    return HarnessError(f"{split.path}: there is no column {quoted(name)}.{hint}")


def _tables(root: Path, split: Split, labels: list[str]) -> Table:
    paths = split_files(root, split)
    if not paths:
        raise HarnessError(f"{split.path}: no file matches, so the split {quoted(split.name)} cannot be read.")
    if paths[0].is_dir():
        raise HarnessError(
            f'{split.path}: this is a directory. Say how its files are named, such as pattern = "{{label}}/*.txt".'
        )
    named = [split.id or "id", split.text or "text", *labels, split.group, *split.slices, *split.where]
    templates = [split.text_file or "", *split.derive.values()]
    wanted = {*filter(None, named), *_FIELD.findall(" ".join(templates))}
    tables = []
    for path in paths:
        name = path.relative_to(root).as_posix() if path.is_relative_to(root) else str(path)
        try:
            source = read_only_file(path, name)
            text = split.text or "text"
            tables.append(
                read_table(
                    source, columns=split.columns, wanted=wanted, text=text, comment=split.comment, labels=labels
                )
            )
        except NoHeader as error:
            raise HarnessError(
                f"{error} In [data], name the columns that are the id, text and label, or list `columns` for a file "
                "without a header."
            ) from None
    return tables[0] if len(tables) == 1 else _stacked(tables, paths, wanted)


def _stacked(tables: list[Table], paths: list[Path], wanted: set[str]) -> Table:
    columns: dict[str, list[str]] = {}
    for name in dict.fromkeys(chain.from_iterable(table.columns for table in tables)):
        found = [table.find(name) for table in tables]
        if None in found and name in wanted:
            raise HarnessError(f"{paths[found.index(None)]}: the column {quoted(name)} of the other files is missing.")
        if Table(columns, ()).find(name) is None:
            parts = (t.columns[own] if own else [""] * len(t) for t, own in zip(tables, found, strict=True))
            columns[name] = list(chain.from_iterable(parts))
    return Table(columns, [line for table in tables for line in table.lines])


def _item_files(root: Path, split: Split) -> Table:
    folder, pattern = root / split.path, split.pattern or _XML_FILES
    if not folder.is_dir():
        raise HarnessError(f"{split.path}: no such folder. With `pattern` or `xml`, `path` is the folder of the files.")
    fields, expression = _FIELD.findall(pattern), _expression(pattern)
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    found = [hit for name in names if (hit := expression.fullmatch(name)) and not any(map(is_clutter, name.split("/")))]
    if not found:
        raise HarnessError(f"{split.path}: no file fits the pattern {quoted(pattern)}; there are {listed(names, 3)}.")
    found.sort(key=lambda hit: hit[0].rpartition("/")[2])  # by name, since the order of folders is that of the labels
    files = [hit[0] for hit in found]
    bases = [file.rpartition("/")[2] for file in files]
    columns = {"id": bases if len(set(bases)) == len(bases) else files, "file": files}
    columns |= {field: [hit[n] for hit in found] for n, field in enumerate(fields, 1)}
    if split.xml:
        items = [xml_fields(read_source(folder / f, f"{split.path}/{f}"), split.xml, split.drop) for f in files]
        for name, path in split.xml.items():
            columns[name] = [item[name] for item in items]
            if not any(columns[name]):
                raise HarnessError(f"{split.path}: no file has anything at the XML path {quoted(path)}.")
    else:
        columns[split.text or "text"] = [_file_text(folder / file, f"{split.path}/{file}") for file in files]
    return Table(columns, range(1, len(files) + 1))


def _expression(pattern: str) -> re.Pattern[str]:
    wildcards = {"**/": "(?:.*/)?", "*": "[^/]*?"}
    parts = re.split(r"(\{[^{}]+\}|\*\*/|\*)", pattern)
    return re.compile("".join(wildcards.get(p, "([^/]+?)") if n % 2 else re.escape(p) for n, p in enumerate(parts)))


def _filled(template: str, table: Table, split: Split) -> list[str]:
    renamed = {"id": split.id} if split.id and table.find("id") is None else {}
    parts = [
        list(map(str.strip, column(table, renamed.get(part, part), split))) if n % 2 else [part] * len(table)
        for n, part in enumerate(_FIELD.split(template))
    ]
    return list(map("".join, zip(*parts, strict=True)))


def _file_text(path: Path, name: str) -> str:
    return read_source(path, name).text().replace("\r\n", "\n").strip()
