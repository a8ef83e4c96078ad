"""Finished trainings, kept until their command ends so that `--resume` can go on from them."""

import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.experiment.working import Outcome
from harness.output import write_whole

FORMAT = 1


@dataclass
class Checkpoints:
    """Outcomes by a key that changes with the code, settings, data and library versions behind them."""

    folder: Path
    used: set[str] = field(default_factory=set)

    def read(self, key: str) -> Outcome | None:
        """An earlier command's outcome. One that is damaged, or in another format, is done again."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            stored = json.loads((self.folder / f"{key}.json").read_bytes())
            if stored["format"] == FORMAT:
                state = (self.folder / f"{key}.state").read_bytes() if stored["has_state"] else None
                self.used.add(key)
                return replace(Outcome(**stored["outcome"]), state=state)
        return None

    def write(self, key: str, outcome: Outcome) -> None:
        """Keep an outcome, if the workspace can be written to."""
        stored = {"format": FORMAT, "has_state": outcome.state is not None, "outcome": vars(outcome) | {"state": None}}
        self.used.add(key)
        with suppress(OSError):
            if outcome.state is not None:
                write_whole(self.folder / f"{key}.state", outcome.state)
            write_whole(self.folder / f"{key}.json", json.dumps(stored))

    def clear(self) -> None:
        """Drop this command's outcomes."""
        with suppress(OSError):
            for key in self.used:
                for extension in ("json", "state"):
                    (self.folder / f"{key}.{extension}").unlink(missing_ok=True)
            self.folder.rmdir()
            self.folder.parent.rmdir()
