"""A package's `manifest.json`."""

from dataclasses import dataclass, field

from harness.submission.record import FORMAT, Record

NAME = "manifest.json"


@dataclass(frozen=True)
class Entry:
    """One file of a package."""

    file: str
    tracks: tuple[str, ...]
    sha256: str
    number: int | None = None
    record: Record | None = None


@dataclass(frozen=True)
class Manifest:
    """Whose package it is, and what it holds."""

    team: str
    tracks: tuple[str, ...] = ()
    description: str = ""
    runs: list[Entry] = field(default_factory=list)
    format: int = FORMAT
