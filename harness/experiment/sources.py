"""A workspace's `systems/` folder as a value, which can be sent to another machine or kept with a model."""

import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.output import digest, write_whole

PACKAGE = "systems"


@dataclass(frozen=True)
class Sources:
    """The Python files of a folder of systems, by relative name."""

    folder: Path
    files: dict[str, bytes]

    @property
    def modules(self) -> list[str]:
        """The files that discovery imports, without their extension."""
        return [name[:-3] for name in self.files if "/" not in name and not name.startswith(("_", "."))]

    @property
    def digest(self) -> str:
        """Changes with any edit."""
        return digest(repr([(name, digest(data)) for name, data in self.files.items()]).encode())

    def placed(self, spare: Path) -> "Sources":
        """These files on this machine: in their own folder if it holds just them, else copied to a spare one."""
        if read_sources(self.folder) == self:
            return self
        for name, data in self.files.items():
            write_whole(spare / PACKAGE / name, data)
        return Sources(spare / PACKAGE, self.files)


def read_sources(folder: Path) -> Sources:
    """The Python files under a folder, which need not exist."""
    paths = sorted(path for path in folder.rglob("*.py") if path.is_file())
    names = {path.relative_to(folder).as_posix(): path for path in paths}
    return Sources(folder, {name: path.read_bytes() for name, path in names.items() if "/." not in f"/{name}"})


@contextmanager
def importable_by_children(sources: Sources | None, scratch: Path) -> Iterator[None]:
    """Let the processes that a system starts import its files too. They inherit `sys.path`, but no mounted package."""
    if sources is None or not sources.files:
        yield
        return
    with TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as folder:
        pointer = f"import sys\nsys.dont_write_bytecode = True\n__path__ = [{str(sources.folder)!a}]\n"
        write_whole(Path(folder, f"{PACKAGE}.py"), pointer)
        sys.path.insert(0, folder)
        try:
            yield
        finally:
            sys.path.remove(folder)


@contextmanager
def mounted(sources: Sources | None) -> Iterator[None]:
    """Make the files importable for a while, as `systems.NAME`, and forget them afterwards so that edits are seen."""
    if sources is None or not sources.files or getattr(sys.modules.get(PACKAGE), "__harness_sources__", 0) is sources:
        yield
        return
    hidden = {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] == PACKAGE}
    folder, before = str(sources.folder), set(sys.modules)
    package = module_from_spec(ModuleSpec(PACKAGE, None, is_package=True))
    vars(package).update(__path__=[folder], __harness_sources__=sources)
    sys.modules[PACKAGE] = package
    sys.path.append(folder)  # for `import _private`; last, so that a file named random.py shadows nothing
    importlib.invalidate_caches()
    # Bytecode is matched to its source by size and second, which a quick edit leaves the same.
    bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = bytecode
        sys.path.remove(folder)
        ours = {PACKAGE, *(name.partition("/")[0].removesuffix(".py") for name in sources.files)}
        for name in set(sys.modules) - before:
            file = getattr(sys.modules[name], "__file__", None) if name.partition(".")[0] in ours else ""
            if file is None or file.startswith(folder):
                del sys.modules[name]
        sys.modules.update(hidden)
