"""What the trainings of one command have in common: results computed once, scratch folders and progress."""

import atexit
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from harness.experiment.sources import Sources


def _silent(status: str) -> None:
    """Progress that nobody watches."""


@dataclass
class Session:
    """One training's link to the command that it is part of."""

    sources: Sources | None = None
    folder: Path | None = None  # for scratch folders; None: the system's temporary folder
    store: Path | None = None  # where results meet those of other processes; None: in memory
    report: Callable[[str], None] = _silent
    cores: int | None = None  # that the whole command may use here
    scope: str = ""  # a digest of the training items and settings, so that nothing fitted in one fold reaches another
    outside_data: bool = False  # whether a system trained from here knew more than its items
    _memory: dict[str, Any] = field(default_factory=dict)
    _scratch: Path | None = None

    def within(self, scope: str) -> "Session":
        """The session of one more training."""
        return replace(self, scope=scope, outside_data=False, _scratch=None)

    def remembered(self, name: str, compute: Callable[[], Any]) -> Any:
        """A value that this process computes once for its job."""
        if name not in self._memory:
            self._memory[name] = compute()
        return self._memory[name]

    def scratch(self) -> Path:
        """A folder that lasts as long as others may use the system that was trained with it."""
        if self._scratch is None:
            self._scratch = Path(tempfile.mkdtemp(dir=self.folder))
            if self.folder is None:
                atexit.register(shutil.rmtree, self._scratch, ignore_errors=True)
        return self._scratch

    def once(self, key: object, compute: Callable[[], Any], *, keep: bool = True) -> Any:
        """The value for a key: computed by whoever asks first, while others wait for it."""
        import joblib

        name = joblib.hash((self.scope, _canonical(key)))
        if self.store is None:
            return self.remembered(name, compute) if keep else compute()

        import cloudpickle
        from filelock import FileLock

        path = self.store / name
        with FileLock(path.with_suffix(".lock")):
            if path.exists():
                with path.open("rb") as file:
                    return cloudpickle.load(file)
            value = compute()
            if keep:
                with suppress(Exception):  # what cannot be pickled or finds no room is computed by each who needs it
                    with path.with_suffix(".part").open("wb") as file:
                        cloudpickle.dump(value, file)
                    path.with_suffix(".part").replace(path)
            return value

    def __reduce__(self) -> tuple[object, ...]:
        """A system that keeps its context is saved without the command's folders and pipes."""
        return Session, ()


def _canonical(key: object) -> object:
    """A key whose pickle depends on its value alone, not on which of its parts are the same object."""
    if isinstance(key, dict):
        return {repr(name): _canonical(value) for name, value in key.items()}
    return [_canonical(part) for part in key] if isinstance(key, tuple | list) else key
