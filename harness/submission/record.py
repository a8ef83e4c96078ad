"""The record that says how a run was made. It lies beside the run, and travels in a package's manifest."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import dacite

from harness.output import write_whole

FORMAT = 1
SUFFIX = ".record.json"

T = TypeVar("T")


@dataclass(frozen=True)
class CrossValidated:
    """A cross-validated score of the same system on the same training data."""

    metric: str
    score: float
    spread: float | None = None
    folds: int = 0
    by: str | None = None


@dataclass(frozen=True)
class Record:
    """A run's provenance. It comes from the team, so it describes a run and never affects a score."""

    system: str = "run"
    spec: str = ""  # as typed: NAME:KEY=VALUE
    fingerprint: str = ""  # of the code, settings and training data
    parameters: dict[str, Any] = field(default_factory=dict)
    seed: int | None = None
    train: tuple[str, ...] = ()
    data: dict[str, str] = field(default_factory=dict)  # split -> hash
    versions: dict[str, str] = field(default_factory=dict)
    seconds: float | None = None
    memory_mb: float | None = None
    outside_data: bool = False
    top_features: dict[str, list[str]] = field(default_factory=dict)
    cv: CrossValidated | None = None

    # Set when the run is written.
    team: str | None = None
    tracks: tuple[str, ...] = ()
    number: int | None = None
    sha256: str | None = None  # of the run: a record describes only the bytes that it was written with
    format: int = FORMAT

    @property
    def identity(self) -> str:
        """What makes two runs the same run. Without a seed nothing says how it was made, so its content does."""
        made = [self.team, self.tracks, self.system, self.parameters, self.seed, self.train, self.data]
        return json.dumps([*made, self.sha256 if self.seed is None else None], sort_keys=True, default=repr)


def record_path(run: Path) -> Path:
    """Where a run's record lies."""
    return run.with_name(run.name + SUFFIX)


def read_record(run: Path) -> Record | None:
    """The record beside a run, if there is one."""
    return parse_json(Record, record_path(run).read_bytes()) if record_path(run).is_file() else None


def write_record(run: Path, record: Record) -> None:
    """Put a record beside a run."""
    write_whole(record_path(run), render_json(record))


def render_json(value: Any) -> str:
    """A record or manifest as the text of its file."""
    return json.dumps(asdict(value), indent=2, ensure_ascii=False, default=repr) + "\n"


def parse_json(kind: type[T], data: bytes) -> T | None:
    """A record or manifest from its file, or None if the file is something else or of a later format."""
    config = dacite.Config(type_hooks={tuple[str, ...]: lambda value: tuple(value) if type(value) is list else value})
    try:
        value = json.loads(data, parse_constant=str)
        return dacite.from_dict(kind, value, config) if value["format"] == FORMAT else None
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError, dacite.DaciteError):
        return None
