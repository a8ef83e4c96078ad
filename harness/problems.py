"""What can be wrong with an input, and how it is said."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

# What may be published about a problem. A `Problem.message` may quote ids and texts; these never do.
SUMMARIES = {
    "ambiguous-column": "Several columns could hold the predictions or the ids.",
    "ambiguous-track": "The file fits several tracks that cannot be told apart.",
    "archive-refused": "The archive is damaged, unsafe or past a size limit.",
    "by-position": "The rows have no ids of the split and were matched by position.",
    "copy": "The file is a copy of another of the team's files, which counts in its place.",
    "duplicate-id": "Some ids occur more than once.",
    "edited-text": "A few echoed texts differ from the split's.",
    "extra-id": "Some ids are not in the split.",
    "extra-rows": "Surplus rows were dropped.",
    "file-missing": "A listed file does not exist.",
    "id-spelling": "Ids were matched apart from leading zeros, case or a file extension.",
    "identical-run": "Another run has the same predictions.",
    "label-spelling": "Labels were matched in another spelling.",
    "malformed-row": "Some rows have more cells than the table has columns.",
    "manifest": "The package's manifest does not agree with its files.",
    "missing-id": "Some items have no row.",
    "missing-label": "Some rows have no label.",
    "no-label-column": "No column holds predictions for this track.",
    "no-track": "The file fits no track.",
    "not-a-run": "The file holds no predictions.",
    "not-in-index": "The index does not list this file.",
    "perfect-score": "Every prediction equals the gold.",
    "row-count": "The number of rows is not the number of items.",
    "skipped-rows": "Title rows above the table were skipped.",
    "text-mismatch": "The echoed texts are out of step with the split.",
    "too-many-runs": "The team has more runs than the task allows.",
    "unknown-label": "Some labels are not in the task's label set.",
    "unreadable": "The file cannot be read as a table of text.",
    "wrong-split": "The run was made for another split.",
}


class HarnessError(Exception):
    """A mistake in what the user gave. The message says where, what and how to fix it."""


@dataclass(frozen=True)
class Problem:
    """One finding about an input: all of its cases of one kind, and the line of the first."""

    kind: str
    severity: Literal["error", "note"]
    message: str
    line: int | None = None
    count: int = 1

    @property
    def summary(self) -> str:
        """A sentence that is safe to publish."""
        return SUMMARIES[self.kind]

    def located(self, file: str) -> str:
        """The problem as a line for the terminal: `run2.csv:17: error: ...`."""
        place = file if self.line is None else f"{file}:{self.line}"
        return f"{place}: {self.severity}: {self.message}"


def quoted(value: str, limit: int = 60) -> str:
    """A user's value inside a message: in quotes, shortened, with control characters spelt out."""
    short = value if len(value) <= limit else value[: limit - 1] + "…"
    return '"' + "".join(c if c.isprintable() else repr(c)[1:-1] for c in short) + '"'


def suggestion(value: str, choices: Iterable[str]) -> str:
    """` Did you mean "x"?` when one of the choices is near the value, else nothing."""
    from difflib import get_close_matches

    by_case = {choice.casefold(): choice for choice in choices}
    near = get_close_matches(value[:200].casefold(), by_case, n=1)
    return f" Did you mean {quoted(by_case[near[0]])}?" if near else ""


def listed(values: Iterable[str], limit: int = 8) -> str:
    """The first few values, quoted."""
    every = list(values)
    more = f" and {len(every) - limit:,} more" if len(every) > limit else ""
    return ", ".join(map(quoted, every[:limit])) + more


def counted(count: int, noun: str) -> str:
    """`1 row`, `2,000 rows`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
