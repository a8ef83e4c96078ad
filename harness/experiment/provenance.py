"""What a result depends on, besides its data: code, files that the parameters name, and library versions."""

import platform
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path, PurePath

from harness.experiment.choices import Choice, Plugin
from harness.experiment.discovery import BUNDLED, Catalogue
from harness.experiment.sources import Sources
from harness.output import digest
from harness.version import VERSION

_LIBRARIES = ("numpy", "pandas", "scipy", "scikit-learn")


def involved(choice: Choice, catalogue: Catalogue) -> list[Plugin]:
    """A system's plugin, and those that its parameters name, as an ensemble's do."""
    words = set(re.findall(r"\w[\w.-]*", repr(list(choice.settings.values()))))
    return [choice.plugin, *(plugin for plugin in catalogue.plugins if plugin.name in words)]


def versions(plugins: Iterable[Plugin]) -> dict[str, str]:
    """Python's, the harness's, and those of the libraries that these systems stand on."""
    names = list(_LIBRARIES)
    for plugin in plugins:
        names += [*plugin.marks.requires, *re.findall(r"^package (.+)", plugin.origin)]
    found = {name: version for name in names if (version := installed_version(name))}
    return {"python": platform.python_version(), "harness": VERSION, **found}


@cache
def installed_version(distribution: str) -> str | None:
    """A distribution's version, read without importing it."""
    with suppress(metadata.PackageNotFoundError):
        return metadata.version(distribution)
    return None


def is_self_contained(choice: Choice, plugins: Iterable[Plugin]) -> bool:
    """Whether a system can owe nothing to the workspace's code."""
    return choice.is_plain and all(plugin.origin == BUNDLED for plugin in plugins)


def code_digest(choice: Choice, plugins: list[Plugin], sources: Sources) -> str:
    """Changes with a system's settings, its code, the file of a `Path` setting, or a command line's script."""
    words = [str(value) for value in choice.settings.values() if isinstance(value, PurePath)]
    if any(plugin.name == "command" for plugin in plugins):
        words += re.split(r"[\s'\"=,\[\]]+", choice.spec)
    files = []
    for word in dict.fromkeys(words):
        with suppress(OSError, ValueError):
            if Path(word).is_file():
                status = Path(word).stat()
                files.append(digest(Path(word).read_bytes()) if status.st_size < 1e7 else str(status.st_mtime_ns))
    workspace = "" if is_self_contained(choice, plugins) else sources.digest
    return digest(repr((choice.key, VERSION, workspace, files)).encode())
