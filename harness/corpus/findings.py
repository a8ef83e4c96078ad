"""What an audit finds."""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Literal

from harness.problems import HarnessError, listed, quoted, suggestion

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Finding:
    """One fault or leak in a split. The message may quote ids and gold, so it is for the organiser alone."""

    kind: str
    severity: Literal["leak", "error", "note"]
    split: str
    subject: str  # a column, another split, "rows" for their order, or nothing
    count: int  # of items concerned
    message: str

    @property
    def name(self) -> str:
        """What an organiser accepts a leak by, such as `sorted:test:rows`. It does not depend on counts or labels."""
        return ":".join(part for part in (self.kind, self.split, self.subject) if part)

    def __str__(self) -> str:
        return f"{self.severity} {self.name}: {self.message}"


@dataclass(frozen=True)
class Audit:
    """All findings about a task's data: leaks, then errors, then notes."""

    findings: tuple[Finding, ...]

    @property
    def leaks(self) -> tuple[Finding, ...]:
        """The ways in which a participant could learn private gold from what is released."""
        return tuple(finding for finding in self.findings if finding.severity == "leak")

    @property
    def errors(self) -> tuple[Finding, ...]:
        """The faults that stop a split from being used."""
        return tuple(finding for finding in self.findings if finding.severity == "error")

    def unaccepted(self, accepted: Collection[str]) -> tuple[Finding, ...]:
        """The leaks that are not accepted by name. A name that is no leak's is a mistake."""
        names = [leak.name for leak in self.leaks]
        for name in accepted:
            if name not in names:
                found = f"The leaks are {listed(names)}." if names else "The audit found none."
                raise HarnessError(f"no leak is named {quoted(name)}. {found}{suggestion(name, names)}")
        return tuple(leak for leak in self.leaks if leak.name not in accepted)

    def to_json(self) -> dict[str, object]:
        """What `harness audit --json` prints."""
        return {"format": 1, "findings": [{"name": finding.name, **asdict(finding)} for finding in self.findings]}

    def to_dataframe(self) -> "pd.DataFrame":
        """One row per finding."""
        import pandas as pd

        rows = [(finding.severity, finding.name, finding.count, finding.message) for finding in self.findings]
        return pd.DataFrame(rows, columns=["severity", "name", "count", "message"])

    def _repr_html_(self) -> str:
        return self.to_dataframe().to_html(index=False)
