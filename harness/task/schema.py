"""A TOML table as a dataclass, with errors that name the key and the fix."""

from collections.abc import Collection
from dataclasses import fields
from typing import Any, Literal, TypeVar, get_args, get_origin

import dacite

from harness.problems import HarnessError, listed, quoted, suggestion

T = TypeVar("T")

_CONFIG = dacite.Config(strict=True)
_LISTS = {"slices", "private", "drop", "train", "match", "show", "overall", "tracks", "labels", "columns"}
_KINDS = {"tuple": "a list of strings", "dict": "a table", "bool": "true or false", "int": "a whole number"}


def as_table(value: Any, where: str) -> dict[str, Any]:
    """A value that must be a table."""
    if not isinstance(value, dict):
        raise HarnessError(f"`{where}` must be a table, such as {{ key = value }}.")
    return value


def check_keys(table: dict[str, Any], known: Collection[str], where: str) -> None:
    """Refuse an unknown key, suggesting the nearest."""
    for key in table:
        if key not in known:
            hint = suggestion(key, known) or f" The keys are {listed(known, len(known))}."
            raise HarnessError(f"unknown key {quoted(key)}{f' in [{where}]' if where else ''}.{hint}")


def strings(value: Any) -> Any:
    """A list, or one value that stands for a list, as a tuple. Whole numbers count as the strings that spell them."""
    if isinstance(value, list | str | int) and not isinstance(value, bool):
        return tuple(str(v) if type(v) is int else v for v in (value if isinstance(value, list) else [value]))
    return value


def build(kind: type[T], table: Any, where: str, **settled: Any) -> T:
    """Make a dataclass from a table. `settled` values are not the table's to give."""
    types = {field.name: field.type for field in fields(kind)}  # type: ignore[arg-type]
    check_keys(as_table(table, where), [name for name in types if name not in settled], where)
    values = {key: strings(value) if key in _LISTS else value for key, value in table.items()}
    prefix = f"{where}." if where else ""
    for key, value in values.items():
        if isinstance(value, bool) and "bool" not in str(types[key]):  # Python would take it for a number
            raise HarnessError(f"`{prefix}{key}` must be {_expected(types[key])}.")
    try:
        return dacite.from_dict(kind, values | settled, _CONFIG)
    except dacite.MissingValueError as error:
        raise HarnessError(f"`{prefix}{error.field_path}` is missing.") from None
    except dacite.WrongTypeError as error:
        raise HarnessError(f"`{prefix}{error.field_path}` must be {_expected(error.field_type)}.") from None


def _expected(annotation: Any) -> str:
    if get_origin(annotation) is Literal:
        return f"one of {listed(get_args(annotation))}"
    name = str(annotation).removeprefix("<class '")
    default = "a date" if name.startswith("date") else "a string in quotes"
    return next((words for kind, words in _KINDS.items() if name.startswith(kind)), default)
