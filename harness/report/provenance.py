"""Where a run came from. A record is a team's own word, so it is trimmed before anyone publishes it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from harness.evaluation.private import PrivateDetails
from harness.evaluation.results import RunResult
from harness.problems import counted
from harness.report import cells
from harness.report.model import Block, Cell, Column, Facts, Table
from harness.report.text import shortened

_FEATURES = 10  # per class
_FRAGMENT_WORDS, _FRAGMENT_CHARACTERS = 3, 24

# The folders of an absolute path, on POSIX or Windows. They may hold spaces, but not the start of another argument.
_FOLDERS = re.compile(
    r"""(?:file://|(?<![\w./\\~…-])(?:[A-Za-z]:|~\w*)?)[/\\]+(?:(?:[^/\\\s"']|\ (?![-/\\]))+[/\\]+)*(?=\S)"""
)


@dataclass(frozen=True)
class FeatureScreen:
    """Tells a fragment of language from what would quote one of a track's items."""

    details: Callable[[], PrivateDetails] | None

    def passes(self, feature: str) -> bool:
        words = feature.split()
        if len(words) > _FRAGMENT_WORDS or len(feature) > _FRAGMENT_CHARACTERS:
            return False
        return self._items.isdisjoint(map(_folded, [feature, *words]))

    @cached_property
    def _items(self) -> set[str]:
        """Every id, and every text short enough to pass for a feature."""
        items = self.details().items if self.details else ()
        texts = [item.text for item in items if item.text and len(item.text) <= 2 * _FRAGMENT_CHARACTERS]
        return set(map(_folded, [*(item.key for item in items), *texts])) - {""}


def features_of(run: RunResult, prefix: str, screen: FeatureScreen | None) -> list[Block]:
    """The record's top features for the track's classes. Without a screen they are shown as they are."""
    if not (run.record and run.scores):
        return []
    given = {row: run.record.top_features.get(row.label, []) for row in run.scores.classes}
    if screen:
        given = {row: [*filter(screen.passes, features)][:_FEATURES] for row, features in given.items()}
    rows = [
        [Cell(row.title), Cell("  ".join(f"“{feature}”" for feature in features))]
        for row, features in given.items()
        if features
    ]
    note = "Heaviest first, by the team's record. Names of places or topics suggest that the system learnt a shortcut."
    if screen:
        note += " Long features, and any that equal an item's id or text, are left out."
    columns = [Column("Class"), Column("Features", "prose")]
    return [Table(f"{prefix}features", "Features that weigh most", columns, rows, note)] if rows else []


def cross_validation(run: RunResult) -> Cell | None:
    """The record's cross-validated score and how it was made, unless it is no possible score."""
    cv = run.record and run.record.cv
    if not cv or not -1 <= cv.score <= 1:
        return None
    spread = f"± {cells.score(cv.spread).text}" if cv.spread is not None and 0 <= cv.spread <= 2 else ""
    folds = f"over {counted(cv.folds, 'fold')}" if 0 < cv.folds < 10**9 else ""
    by = f"by {shortened(_without_folders(cv.by), 40)}" if cv.by else ""
    return cells.score(cv.score, cells.FINE)._replace(remark=" ".join(filter(None, [spread, folds, by])))


def provenance_of(run: RunResult) -> Facts:
    """The file, its record, and the signature of its scores."""
    facts = {"File": run.file, "Team": run.team, "Track": run.track}
    if record := run.record:
        cv = cross_validation(run)
        told = {
            "System": record.system,
            "Parameters": _settings(record.parameters, "="),
            "Seed": record.seed,
            "Trained on": ", ".join(record.train),
            "Outside data": "yes" if record.outside_data else "none declared",
            "Cross-validation": record.cv and cv and f"{record.cv.metric} {cv.text} {cv.remark}",
            "Data hashes": _settings({split: digest[:12] for split, digest in record.data.items()}, " "),
            "Versions": _settings(record.versions, " "),
            "Time": _amount(record.seconds, ",.1f", "s"),
            "Memory": _amount(record.memory_mb, ",.0f", "MB"),
        }
        facts |= {
            name: shortened(_without_folders(str(value)), 600) for name, value in told.items() if value is not None
        }
    else:
        facts["Record"] = "The run came without one."
    if run.scores:
        facts |= {"Interval": run.scores.method, "Signature": run.scores.signature}
    return Facts([(name, Cell(text)) for name, text in facts.items() if text])


def _amount(value: float | None, style: str, unit: str) -> str | None:
    return f"{value:{style}} {unit}" if value is not None and 0 <= value < 10**12 else None


def _settings(values: Mapping[str, object], sign: str) -> str:
    return ", ".join(f"{key}{sign}{shortened(_without_folders(str(value)), 80)}" for key, value in values.items())


def _without_folders(text: str) -> str:
    return _FOLDERS.sub("…/", text[:2000])


def _folded(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
