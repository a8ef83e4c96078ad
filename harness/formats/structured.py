"""JSON and JSON Lines as grids, in the shapes that scripts and pandas write. Numbers keep their spelling."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from harness.formats.cells import Cells
from harness.formats.grid import MAX_COLUMNS, Grid, from_rows
from harness.formats.sources import Unreadable

_SUFFIXES = (".json", ".jsonl", ".ndjson")


class _Repeating(dict[str, Any]):
    """An object with a repeated key, which a plain dict would silently drop."""

    pairs: list[tuple[str, Any]]


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        found = _Repeating(found)
        found.pairs = pairs
    return found


_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=_object, strict=False)


def json_grids(data: bytes, name: str, suffix: str) -> list[Grid]:
    """The readings of a JSON text; none if it is neither JSON nor named so."""
    start = data[:1000].decode(errors="replace").lstrip()
    if not start.startswith(("{", "[")):
        if suffix in _SUFFIXES and '{"' in "".join(start.split()):
            raise Unreadable(name, "this is not valid JSON: remove the text above the first bracket.", 1)
        return []
    text = data.decode(errors="replace")
    try:
        try:
            value, end = _DECODER.raw_decode(text, text.index(start[0]))
            if not text[end:].strip() and not (suffix == ".jsonl" and isinstance(value, dict)):
                return list(_shapes(value, name))
        except json.JSONDecodeError as error:
            raise _invalid(name, error, error.lineno) from None
        return [_json_lines(text, name)]
    except RecursionError:
        raise Unreadable(name, "the JSON is nested too deeply to be a table.") from None
    except Unreadable:
        if suffix in _SUFFIXES or start.startswith(('{"', '[{"')):
            raise
        return []


def _invalid(name: str, error: json.JSONDecodeError, line: int) -> Unreadable:
    return Unreadable(name, f"this is not valid JSON: {error.msg} at column {error.colno}.", line)


def _json_lines(text: str, name: str) -> Grid:
    values, lines = [], []
    for number, line in enumerate(text.split("\n" if "\n" in text else "\r"), 1):
        if line.strip():
            try:
                values.append(_DECODER.decode(line))
            except json.JSONDecodeError as error:
                raise _invalid(name, error, number) from None
            lines.append(number)
    return _entries(values, name, lines)


def _shapes(value: Any, name: str) -> Iterator[Grid]:
    if isinstance(value, list):
        yield _entries(value, name)
        return
    pairs = value.pairs if isinstance(value, _Repeating) else list(value.items())
    lists = {key: inner for key, inner in pairs if isinstance(inner, list)}
    objects = {key: inner for key, inner in pairs if isinstance(inner, dict)}
    if {"columns", "data"} <= set(lists):
        rows = [lists["columns"], *lists["data"]]
        if len(index := ["", *lists.get("index", ())]) == len(rows) and all(isinstance(row, list) for row in rows):
            rows = [[key, *row] for key, row in zip(index, rows, strict=True)]
        yield replace(_entries(rows, name), named=True)
    elif lists and len(lists) <= MAX_COLUMNS:
        flat = {key: inner for key, inner in lists.items() if inner and not isinstance(inner[0], dict | list)}
        yield from (replace(_entries(inner, name), sheet=key) for key, inner in lists.items() if key not in flat)
        if size := max(map(len, flat.values()), default=0):  # the longest lists are a table's columns
            yield _named({key: _cells(inner) for key, inner in flat.items() if len(inner) == size})
    elif objects and len(objects) == len(value):
        keys = _keys(list(objects.values()))
        if len(keys) > len(objects) and len(objects) <= MAX_COLUMNS:  # a column per object, else a row per object
            if len(objects) == 1:
                yield from _shapes(pairs[0][1], name)
            else:
                yield _named({"": keys} | {key: _cells([inner.get(k) for k in keys]) for key, inner in objects.items()})
        else:
            yield _entries([{"": key} | inner for key, inner in pairs], name)
    elif len(objects) == 1:
        yield from _shapes(next(iter(objects.values())), name)
    else:
        yield _entries(list(map(list, pairs)), name)


def _entries(values: list[Any], name: str, lines: Sequence[int] | None = None) -> Grid:
    """A row per entry. Where the entries have no lines of their own, their numbers stand for them."""
    lines = lines or range(1, len(values) + 1)
    if not values or not all(isinstance(value, dict) for value in values):
        return from_rows([_cells(value if isinstance(value, list) else [value]) for value in values], lines)
    for line, value in zip(lines, values, strict=True):
        if isinstance(value, _Repeating):
            raise Unreadable(name, "a JSON object has the same key twice.", line)
    keys = _keys(values) or [""]
    if len(keys) > min(MAX_COLUMNS, len(values) / 2) and all(len(value) == 1 for value in values) and len(keys) > 1:
        return _entries([list(*value.items()) for value in values], name, lines)  # {"id": "label"}, one by one
    if len(keys) > MAX_COLUMNS:
        raise Unreadable(name, f"the JSON objects have more than {MAX_COLUMNS:,} different keys.")
    return _named({key: _cells([value.get(key) for value in values]) for key in keys}, lines)


def _keys(objects: list[dict[str, Any]]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(objects)))


def _named(columns: dict[str, list[str]], lines: Sequence[int] | None = None) -> Grid:
    cells = [Cells([key, *column]) for key, column in columns.items()]
    return Grid(cells, [1, *(lines or range(1, len(cells[0])))], named=True)


def _cells(values: list[Any]) -> list[str]:
    return [v if isinstance(v, str) else "" if v is None else json.dumps(v, ensure_ascii=False) for v in values]
