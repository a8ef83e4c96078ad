"""How a system's failure is told: in its own frames, without the harness's."""

import traceback
from dataclasses import dataclass
from pathlib import Path

from harness.problems import HarnessError

_OURS = str(Path(__file__).parents[1] / "_")[:-1]


class BrokenSystemError(HarnessError):
    """A system that cannot run, however it is asked for. The others of the command still do."""


@dataclass(frozen=True)
class Failure:
    """A system that did not finish, and why."""

    system: str
    message: str

    def __str__(self) -> str:
        return f"{self.system} failed: {self.message}"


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
    return "".join([last, *traceback.format_list(frames[-20:]), *place]).rstrip()
