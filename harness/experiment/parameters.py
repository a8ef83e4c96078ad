"""`NAME:KEY=VALUE,KEY=VALUE`: reading it, checking each value against its annotation, and writing it back."""

import inspect
import math
import re
import types
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass
from enum import Enum
from pathlib import PurePath
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from harness.problems import HarnessError, quoted

REQUIRED = inspect.Parameter.empty
_TRUTHS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_KINDS = {bool: "true or false", int: "a whole number", float: "a number", type(None): "none"}
_NEXT_KEY = r",(?=\s*[A-Za-z_][\w-]*\s*=)"


@dataclass(frozen=True)
class Parameter:
    """One argument of a system's constructor."""

    argument: str
    annotation: Any
    default: Any

    @property
    def name(self) -> str:
        """What users type. A trailing underscore is dropped, so that a parameter can be called `train` or `lambda`."""
        return self.argument.removesuffix("_")

    @property
    def kind(self) -> str:
        """What a value must be, in words."""
        return _kind(self.annotation)

    def read(self, system: str, text: str) -> Any:
        """The value that a text stands for."""
        try:
            return _convert(text.strip(), self.annotation)
        except (ValueError, KeyError):
            raise HarnessError(f"{system}: {self.name} must be {self.kind}, not {quoted(text)}.") from None


def parameters_of(cls: type) -> tuple[Parameter, ...]:
    """A class's parameters. One without an annotation takes the type of its default."""
    hints: dict[str, Any] = {}
    with suppress(Exception):  # an annotation may name what only type checkers import
        hints = get_type_hints(cls if is_dataclass(cls) else inspect.getattr_static(cls, "__init__"))
    declared = fields(cls) if is_dataclass(cls) else ()
    made = {field.name: field.default_factory() for field in declared if callable(field.default_factory)}
    found = []
    for name, argument in inspect.signature(cls).parameters.items():
        if argument.kind in (argument.POSITIONAL_OR_KEYWORD, argument.KEYWORD_ONLY) and not name.startswith("_"):
            default = made.get(name, argument.default)
            guess = Any if default is None or default is REQUIRED else type(default)
            found.append(Parameter(name, hints.get(name, guess), default))
    return tuple(found)


def read_spec(spec: str) -> tuple[str, dict[str, str]]:
    """A system's name, and the text of each value."""
    name, _, rest = spec.partition(":")
    settings: dict[str, str] = {}
    for part in split_outside_brackets(rest, _NEXT_KEY) if rest.strip() else ():
        key, equals, value = part.partition("=")
        if not equals:
            raise HarnessError(f"{quoted(spec)}: write parameters as NAME:KEY=VALUE,KEY=VALUE.")
        if key_name(key) in settings:
            raise HarnessError(f"{quoted(spec)}: {key.strip()} is set twice.")
        settings[key_name(key)] = value
    return name.strip(), settings


def key_name(key: str) -> str:
    """A parameter's name, which may be typed with hyphens."""
    return key.strip().replace("-", "_")


def write_spec(name: str, settings: dict[str, Any]) -> str:
    """The text that `read_spec` reads."""
    texts = {key: write_value(value) for key, value in settings.items()}
    parts = [f"{key}=[{text}]" if _is_split(text, _NEXT_KEY) else f"{key}={text}" for key, text in texts.items()]
    return f"{name}:{','.join(parts)}" if parts else name


def write_value(value: object) -> str:
    """A value as users type it."""
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Enum):
        return write_value(value.value)
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0").replace("e+", "e")
    if isinstance(value, tuple | list):
        return "+".join(f"[{text}]" if _is_split(text, "[+,]") else text for text in map(write_value, value))
    if callable(value) and hasattr(value, "__qualname__"):
        return str(value.__qualname__)
    return re.sub(r" at 0x[0-9a-fA-F]+", "", str(value))


def split_outside_brackets(text: str, separator: str) -> list[str]:
    """Split at a pattern, but not inside [square] or (round) brackets."""
    parts, start, depth = [], 0, 0
    for found in re.finditer(rf"[\[(]|[\])]|({separator})", text):
        if found[1] is None:
            depth = depth + 1 if found[0] in "[(" else max(0, depth - 1)
        elif depth == 0:
            parts.append(text[start : found.start()])
            start = found.end()
    return [*parts, text[start:]]


def _is_split(text: str, separator: str) -> bool:
    return len(split_outside_brackets(text, separator)) > 1


def _unwrapped(text: str, brackets: str, separator: str) -> str:
    """Without the brackets that shield a separator. Any others are part of the value."""
    wrapped = len(text) > 1 and text[0] + text[-1] in brackets.split()
    return text[1:-1] if wrapped and _is_split(text[1:-1], separator) and not _is_split(text, separator) else text


def _parts(annotation: Any) -> tuple[Any, tuple[Any, ...]]:
    """An annotation's kind and arguments. An Enum is read as a Literal of its members."""
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return Literal, tuple(annotation)
    return get_origin(annotation) or annotation, get_args(annotation)


def _convert(text: str, annotation: Any) -> Any:
    origin, arguments = _parts(annotation)
    if origin in (Union, types.UnionType):
        for option in sorted(arguments, key=lambda option: (option is str, option is float)):  # the lenient ones last
            with suppress(ValueError, KeyError):
                return _convert(text, option)
        raise ValueError(text)
    if origin is Literal:
        choices = {write_value(choice): choice for choice in arguments}
        return choices[text if text in choices else text.lower()]
    if origin in (tuple, list, Sequence):
        return _convert_several(text, origin, arguments)
    if origin is bool:
        return _TRUTHS[text.lower()]
    if origin is type(None):
        return {"none": None, "null": None}[text.lower()]
    if origin in (int, float):
        if math.isnan(number := origin(text)):
            raise ValueError(text)
        return number
    if origin is str or (isinstance(origin, type) and issubclass(origin, PurePath)):
        return origin(_unwrapped(text, "[]", _NEXT_KEY))
    if origin in (Any, object):
        return _TRUTHS[text] if text in ("true", "false") else _convert(text, int | float | None | str)
    raise ValueError(text)


def _convert_several(text: str, origin: Any, arguments: tuple[Any, ...]) -> Any:
    inner = text if ":" in text else _unwrapped(text, "[] ()", "[+,]")
    parts = [_unwrapped(part.strip(), "[] ()", "[+,]") for part in split_outside_brackets(inner, "[+,]") if text]
    fixed = origin is tuple and arguments and arguments[-1] is not ...
    kinds = arguments if fixed else (arguments[:1] or (Any,)) * len(parts)
    return (list if origin is list else tuple)(_convert(part, kind) for part, kind in zip(parts, kinds, strict=True))


def _kind(annotation: Any) -> str:
    origin, arguments = _parts(annotation)
    if origin in (Union, types.UnionType):
        return " or ".join(map(_kind, arguments))
    if origin is Literal:
        return "one of " + ", ".join(map(write_value, arguments))
    if origin in (tuple, list, Sequence):
        count = len(arguments) if origin is tuple and arguments and arguments[-1] is not ... else "several"
        each = f", each {_kind(arguments[0])}" if arguments and arguments[0] not in (str, Any, object) else ""
        return f"{count} values joined by +{each}"
    if origin in (str, Any, object) or (isinstance(origin, type) and issubclass(origin, PurePath)):
        return "text"
    return _KINDS.get(origin, "set from Python")
