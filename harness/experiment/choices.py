"""A system's class, checked; and that class with values for its parameters, ready to train."""

import inspect
import json
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, is_dataclass, replace
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from harness.experiment.failures import BrokenSystemError, described
from harness.experiment.parameters import REQUIRED, Parameter, key_name, parameters_of, write_spec, write_value
from harness.experiment.pipelines import is_estimator, system_class
from harness.experiment.plugin import Marks, marks_of
from harness.output import digest
from harness.problems import HarnessError, listed, quoted, suggestion

_HOOKS = {"train": ("items", "context"), "predict": ("items",), "predict_proba": ("items",), "top_features": ()}
_NEEDED = ("train", "predict")


@dataclass(frozen=True)
class Plugin:
    """A system's class, and where it was found."""

    marks: Marks
    cls: type
    origin: str
    parameters: tuple[Parameter, ...]

    @property
    def name(self) -> str:
        return self.marks.name

    @property
    def summary(self) -> str:
        """The first line of the class's docstring, unless `dataclass` made that up."""
        line = (vars(self.cls).get("__doc__") or "").strip().partition("\n")[0]
        return "" if line.startswith(f"{self.cls.__name__}(") else line

    @property
    def defaults(self) -> list[str]:
        """Each parameter as `KEY=DEFAULT`."""
        return [
            f"{p.name}={'(required)' if p.default is REQUIRED else write_value(p.default)}" for p in self.parameters
        ]

    @property
    def obstacle(self) -> str | None:
        """Why the system cannot run, and how to fix that."""
        for hook, arguments in _HOOKS.items():
            if (hook in _NEEDED or getattr(self.cls, hook, None)) and not _takes(self.cls, hook, len(arguments)):
                return f"It needs the hook `def {hook}({', '.join(['self', *arguments])})` ({self.origin})."
        if missing := [module for module in self.marks.requires if not _is_installed(module)]:
            how = f'pip install "shared-task-harness[{self.marks.extra}]"' if self.marks.extra else None
            return f"It needs {', '.join(missing)}. Install with: {how or 'pip install ' + ' '.join(missing)}"
        return None

    def parameter(self, key: str) -> Parameter:
        """The parameter that a user named."""
        known = {parameter.name: parameter for parameter in self.parameters}
        if key_name(key) not in known:
            others = suggestion(key, known) or f" It has {listed(known, 30) or 'none'}."
            if key_name(key) in inspect.get_annotations(self.cls) and not is_dataclass(self.cls):
                others = " To make its attributes parameters, put @dataclass on the class."
            raise HarnessError(f"{self.name} has no parameter {quoted(key)}.{others}")
        return known[key_name(key)]

    def choice(self, settings: Mapping[str, object], base: Mapping[str, Any] | None = None) -> "Choice":
        """The system with these settings, whose texts are read as users type them, over some values as they are."""
        values = {self.parameter(key).argument: value for key, value in (base or {}).items()}
        for key, value in settings.items():
            parameter = self.parameter(key)
            values[parameter.argument] = parameter.read(self.name, value) if isinstance(value, str) else value
        for parameter in self.parameters:
            if values.get(parameter.argument, parameter.default) is REQUIRED:
                raise HarnessError(f"{self.name} needs a value for {parameter.name}: {self.name}:{parameter.name}=...")
        try:
            return Choice(self, self.cls(**values), values)
        except HarnessError:
            raise
        except (Exception, SystemExit) as error:
            raise BrokenSystemError(described(error)) from error


@dataclass(frozen=True)
class Choice:
    """An untrained system with its parameters set. Training works on a copy."""

    plugin: Plugin
    instance: Any
    given: Mapping[str, Any] | None = None  # to the constructor; None where the user built the instance

    @property
    def settings(self) -> dict[str, Any]:
        """Every parameter's value."""
        if self.given is None:
            return {p.name: getattr(self.instance, p.argument, p.default) for p in self.plugin.parameters}
        return {p.name: self.given.get(p.argument, p.default) for p in self.plugin.parameters}

    @property
    def spec(self) -> str:
        """`NAME:KEY=VALUE`, with the values that are not the default."""
        usual = {p.name: write_value(p.default) for p in self.plugin.parameters}
        return write_spec(self.plugin.name, {k: v for k, v in self.settings.items() if write_value(v) != usual[k]})

    @property
    def parameters(self) -> dict[str, Any]:
        """The settings as JSON can hold them. An instance that keeps one under another name is told by its state."""
        is_opaque = self.given is None and not all(hasattr(self.instance, p.argument) for p in self.plugin.parameters)
        values = getattr(self.instance, "__dict__", self.settings) if is_opaque else self.settings
        return {key: _jsonable(value) for key, value in values.items()}

    @property
    def outside_data(self) -> bool:
        says = self.plugin.marks.outside_data
        return bool(says(self.instance) if callable(says) else says)

    @property
    def uses_torch(self) -> bool:
        return "torch" in self.plugin.marks.requires

    @property
    def takes_all_cores(self) -> bool:
        """PyTorch's sums depend on its number of threads, so its systems run alone on all, unless they keep to one."""
        return self.uses_torch and not getattr(self.instance, "single_threaded", False)

    @property
    def is_plain(self) -> bool:
        """Whether the settings are only numbers, texts and lists of them."""
        return _is_plain(list(self.settings.values()))

    @cached_property
    def key(self) -> str:
        """Equal for two choices only if they have the same code and settings."""
        cls = self.plugin.cls
        file = getattr(sys.modules.get(cls.__module__), "__file__", None)
        code = Path(file).read_bytes() if file and Path(file).is_file() else b""
        if self.is_plain and self.plugin.origin != "Python":
            return digest(code + repr((self.plugin.name, cls.__module__, self.settings)).encode())
        import cloudpickle

        try:
            return digest(code + cloudpickle.dumps(self.instance))
        except Exception as error:
            raise BrokenSystemError(
                f"It cannot be sent to a worker process ({error}). Open files and connections in `train`."
            ) from error

    def renamed(self, name: str) -> "Choice":
        """The same system under another name."""
        return replace(self, plugin=replace(self.plugin, marks=replace(self.plugin.marks, name=name)))


def plugin_of(value: object, origin: str | None = None, module: str = "__main__") -> Plugin:
    """The plugin of a class, an instance or a scikit-learn pipeline, marked or not."""
    marked = value if isinstance(value, type) or is_estimator(value) else type(value)
    cls = marked if isinstance(marked, type) else system_class(marked, module)
    if origin is None:
        origin = "bundled" if cls.__module__.startswith("harness_systems.") else "Python"
    parameters: tuple[Parameter, ...] = ()
    with suppress(ValueError):  # a built-in type has no signature, and no hooks either
        parameters = parameters_of(cls)
    return Plugin(marks_of(marked) or Marks(cls.__name__.lower()), cls, origin, parameters)


def _takes(cls: type, hook: str, count: int) -> bool:
    bound = isinstance(inspect.getattr_static(cls, hook, None), staticmethod | classmethod)
    try:
        inspect.signature(getattr(cls, hook)).bind(*range(count + (not bound)))
    except (AttributeError, TypeError):
        return isinstance(getattr(cls, hook, None), property) and hook not in _NEEDED
    return True


def _is_installed(module: str) -> bool:
    try:
        return find_spec(module.partition(".")[0]) is not None
    except (ImportError, ValueError):
        return False


def _is_plain(value: object) -> bool:
    return (
        all(map(_is_plain, value)) if isinstance(value, tuple | list) else isinstance(value, str | int | float | None)
    )


def _jsonable(value: object) -> Any:
    try:
        return json.loads(json.dumps(value, allow_nan=False))
    except (TypeError, ValueError):
        return write_value(value)
