"""Finding systems: the bundled ones, a workspace's `systems/*.py`, and the entry point group `harness.systems`."""

from __future__ import annotations

import inspect
import pkgutil
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from harness.experiment.choices import Choice, Plugin, plugin_of
from harness.experiment.failures import BrokenSystemError, Failure, described
from harness.experiment.parameters import read_spec
from harness.experiment.plugin import marks_of
from harness.experiment.sources import PACKAGE, Sources, mounted, read_sources
from harness.problems import HarnessError, quoted, suggestion

if TYPE_CHECKING:
    import pandas as pd

    from harness.task.task import Task

BUNDLED = "bundled"


@dataclass(frozen=True)
class Catalogue:
    """The systems that were found, and the files and packages that would not load."""

    plugins: tuple[Plugin, ...]
    broken: tuple[Failure, ...] = ()

    @property
    def clashes(self) -> dict[str, str]:
        """A message for each name that several systems claim."""
        places: dict[str, list[str]] = {}
        for plugin in self.plugins:
            places.setdefault(plugin.name, []).append(plugin.origin)
        return {
            name: f"The name {quoted(name)} is claimed by more than one system ({' and '.join(origins)}). Rename one."
            for name, origins in places.items()
            if len(origins) > 1
        }

    def find(self, name: str) -> Plugin:
        """The one system of that name."""
        if name in self.clashes:
            raise BrokenSystemError(self.clashes[name])
        for plugin in self.plugins:
            if plugin.name == name:
                return plugin
        unknown = f"There is no system {quoted(name)}.{suggestion(name, (plugin.name for plugin in self.plugins))}"
        if "/" in name or "\\" in name:
            raise HarnessError(f"{unknown} Give a system's name, not a path. A folder for models goes after --models.")
        if self.broken:
            causes = "".join(f"\n{failure.system}: {failure.message}" for failure in self.broken)
            raise BrokenSystemError(f"{unknown} It may be in code that could not be loaded:{causes}")
        raise HarnessError(f"{unknown} `harness systems` lists them.")

    def to_dataframe(self) -> pd.DataFrame:
        """One row per system."""
        import pandas as pd

        rows = [(p.name, p.summary, ", ".join(p.defaults), p.origin, p.obstacle) for p in self.plugins]
        return pd.DataFrame(rows, columns=["system", "summary", "parameters", "origin", "problem"])

    def _repr_html_(self) -> str:
        return self.to_dataframe().fillna("").to_html(index=False)


def systems(task: Task | str | Path | None = None) -> Catalogue:
    """Every system that a task's workspace can use. Outside a workspace: the bundled and installed ones."""
    from harness.task.loading import as_task

    if task is None and not any((folder / "task.toml").is_file() for folder in [Path.cwd(), *Path.cwd().parents]):
        return discover(None)
    return discover(workspace_sources(as_task(task)))


def workspace_sources(task: Task) -> Sources:
    """The code in a task's `systems/`."""
    return read_sources(task.root.resolve() / PACKAGE)


def discover(sources: Sources | None) -> Catalogue:
    """Import every place that may hold systems. One that raises fails alone."""
    found: dict[int, Plugin] = {}
    broken = []
    with mounted(sources), redirect_stdout(sys.stderr):
        for origin, load in _places(sources):
            try:
                _collect(load(), origin, found)
            except (Exception, SystemExit) as error:
                broken.append(Failure(origin, described(error)))
    return Catalogue(tuple(found.values()), tuple(broken))


def choose(system: object, catalogue: Callable[[], Catalogue]) -> Choice:
    """What a user asked for: `NAME:KEY=VALUE`, an instance, a class or a scikit-learn pipeline."""
    name, settings = read_spec(system) if isinstance(system, str) else (None, {})
    plugin = plugin_of(system) if name is None else catalogue().find(name)
    if plugin.obstacle:
        raise BrokenSystemError(plugin.obstacle)
    return Choice(plugin, system) if isinstance(system, plugin.cls) else plugin.choice(settings)


def _collect(loaded: object, origin: str, found: dict[int, Plugin]) -> None:
    marked = [value for value in (vars(loaded).values() if inspect.ismodule(loaded) else [loaded]) if marks_of(value)]
    if not marked and origin.startswith("package"):
        raise HarnessError("Its entry point names nothing that is marked with @harness.system.")
    module = loaded.__name__ if inspect.ismodule(loaded) else "__main__"
    for value in marked:
        # A file that imports another's system, to extend it, does not offer it a second time.
        if id(value) not in found or getattr(value, "__module__", None) == module:
            found[id(value)] = plugin_of(value, origin, module)


def _places(sources: Sources | None) -> Iterator[tuple[str, Callable[[], object]]]:
    from importlib.metadata import entry_points

    for module in pkgutil.iter_modules(import_module("harness_systems").__path__):
        if not module.name.startswith("_"):
            yield BUNDLED, partial(import_module, f"harness_systems.{module.name}")
    for point in entry_points(group="harness.systems"):
        yield f"package {point.dist.name if point.dist else point.module}", point.load
    for name in sources.modules if sources else ():
        yield f"{PACKAGE}/{name}.py", partial(import_module, f"{PACKAGE}.{name}")
