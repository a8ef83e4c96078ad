"""New texts for a saved model, as the table that its `predict` hook expects."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from harness.formats.archives import read_only_file
from harness.formats.headers import name_key
from harness.formats.sources import Source
from harness.formats.tables import Table, read_table
from harness.problems import HarnessError, listed, quoted
from harness.task.inference import ID_NAMES, infer_split
from harness.task.layouts import read_columns

_TABLES = (".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson", ".xlsx")


def read_texts(
    texts: str | Path | pd.DataFrame | Iterable[str], columns: Mapping[str, str], *, strict: bool
) -> pd.DataFrame:
    """The model's `columns` (hook's name -> file's name), and no other. With `strict`, the text's name is no guess."""
    if isinstance(texts, str | Path):
        place, table = str(texts), _read_file(Path(texts), columns, strict)
    else:
        given = texts if isinstance(texts, pd.DataFrame) else pd.DataFrame({columns["text"]: list(texts)})
        cells = {str(name): ["" if pd.isna(cell) else str(cell) for cell in own] for name, own in given.items()}
        place, table = "The texts", Table(cells, range(len(given)))

    found = {role: table.find(name) or table.find(role) for role, name in columns.items()}
    if found["text"] is None or (strict and table.find(columns["text"]) is None):
        raise HarnessError(
            f"{place}: there is no column {quoted(columns['text'])}, only {listed(table.columns)}. "
            "Name the text column with --text."
        )
    if not len(table):
        raise HarnessError(f"{place}: there is no text to label.")
    items = {role: table.columns[name] for role, name in found.items() if name}
    ids = items.get("id") or [str(number) for number in range(1, len(table) + 1)]
    usual = {"id": ids, "group": ids}
    return pd.DataFrame({role: items.get(role) or usual.get(role) or [""] * len(ids) for role in columns})


def _read_file(path: Path, columns: Mapping[str, str], strict: bool) -> Table:
    """A table with a header that names the text; else a table as it looks; else a text on each line."""
    if not path.exists() and (len(str(path)) > 100 or " " in path.name):
        raise HarnessError(f"{quoted(str(path))}: no such file. To label a text itself, put it in a list or a file.")
    source = read_only_file(path, str(path))
    if source.suffix not in _TABLES and not strict and not _has_header(source, columns):
        lines = source.text().replace("\r\n", "\n").rstrip("\n")
        texts = lines.split("\n") if lines else []
        return Table({columns["text"]: texts}, range(1, len(texts) + 1))
    if strict or _has_header(source, columns):
        table = read_table(source, wanted={*columns, *columns.values()}, text=columns["text"])
        own = [name for name in table.columns if name_key(name) in (*ID_NAMES, name_key(columns["text"]) + "id")]
        return (
            table if table.find("id") or not own else Table(table.columns | {"id": table.columns[own[0]]}, table.lines)
        )
    split = infer_split(path, "new")
    if split.columns and len(split.columns) > 1 and "text" not in split.columns:
        raise HarnessError(f"{path}: no column looks like texts. Give the file a header, or end its name in .txt.")
    table = read_columns(Path(), split)
    only = next(iter(table.columns)) if len(table.columns) == 1 else None
    roles = {"text": only or table.find(split.text or "text"), "id": table.find(split.id or "id")}
    return Table(table.columns | {role: table.columns[name] for role, name in roles.items() if name}, table.lines)


def _has_header(source: Source, columns: Mapping[str, str]) -> bool:
    if source.suffix in (".xlsx", ".json", ".jsonl", ".ndjson"):
        return read_table(source).find(columns["text"]) is not None
    first = source.text().lstrip().partition("\n")[0].replace("\t", ",").replace(";", ",")
    if source.suffix not in _TABLES and ", " in first:  # a sentence
        return False
    return not {"text", name_key(columns["text"])}.isdisjoint(map(name_key, first.split(",")))
