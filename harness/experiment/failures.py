"""How a system's failure is told: in its own frames, without the harness's."""

import traceback
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from harness.problems import HarnessError

_OURS = str(Path(__file__).parents[1] / "_")[:-1]


class BrokenSystemError(HarnessError):
    """A system that cannot run, however it is asked for. The others of the command still do."""


class SystemFailedWarning(UserWarning):
    """A system failed while others finished. The result's `failures` say the same."""


@dataclass(frozen=True)
class Failure:
    """A system that did not finish, and why."""

    system: str
    message: str

    def __str__(self) -> str:
        return f"{self.system} failed: {self.message}"


def announce(failures: Sequence[Failure], *, any_finished: bool) -> None:
    """Make sure that no failure passes unseen in a script: an error if nothing finished, else a warning each."""
    if not any_finished:
        raise HarnessError("\n".join(map(str, failures)))
    for failure in failures:
        warnings.warn(str(failure), SystemFailedWarning, stacklevel=3)


def described(error: BaseException) -> str:
    """A clear error as it is; any other with the frames that lie outside the harness."""
    if isinstance(error, HarnessError):
        return str(error)
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith((_OURS, "<frozen")) and Path(frame.filename).parent.name != "importlib"
    ]
    *place, last = ["", *traceback.format_exception_only(error)]
    is_beside = isinstance(error, ModuleNotFoundError) and Path(f"{error.name}.py").is_file()
    hint = "\nA system's own modules go into systems/, where `from ._name import ...` finds them." * is_beside
    return "".join([last, *traceback.format_list(frames[-20:]), *place]).rstrip() + hint


def own_frames(crash_log: str) -> str:
    """Of the stack that `faulthandler` wrote, innermost first, the lines above the harness's."""
    frames = [line for line in crash_log.splitlines() if line.startswith("  File ")]
    return "".join(f"\n{line}" for line in reversed(list(takewhile(lambda line: _OURS not in line, frames[:20]))))
