"""Writing a new workspace: a commented task file, an example system, and no file that was there before."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from harness.output import write_whole
from harness.problems import HarnessError, listed
from harness.scoring.metrics import METRICS, Metric
from harness.task.spec import Split

_COMMENTS = {
    "pattern": "each item is a file, and its path holds these fields",
    "columns": "the files have no header",
    "id": "runs are matched to items by this column, or by position where there is none",
    "text": "what systems read",
    "label": "what they predict",
    "group": "items that are not independent, such as an author's: kept together in folds and resamples",
    "slices": "scores are broken down by these columns",
    "private": "columns that reach neither systems nor the participants' kit",
    "comment": "lines that start with this are skipped",
}
_SUGGESTED = {"group": "author", "slices": ["prompt"]}

_RULES = """
# There is one track, or leaderboard, for each split but train. To choose them yourself:
# [tracks]
# closed = { split = "test", match = ["*closed*"] }
# open = { split = "test", match = ["*open*"] }

[submission]  # what teams are asked for; a run in any other readable form is scored too
format = "csv"  # or tsv, jsonl, json, lines
# max_runs = 3  # for each team and track

[ranking]
select = "best"  # which of a team's runs is ranked: best, last or all
"""


@dataclass(frozen=True)
class Heading:
    """What a task file says above its tables."""

    title: str
    labels: dict[str, str]
    metric: Metric
    language: str | None = None
    note: str | None = None


def render_task(heading: Heading, splits: Sequence[Split]) -> str:
    """A task file whose `[data]` describes the first split; the others say only how they differ from it."""
    titled = any(label != title for label, title in heading.labels.items())
    metric = {key: value for key, value in vars(heading.metric).items() if value is not None}
    lines = [
        "# Paths are relative to this file. `harness audit` checks the data that it describes.",
        _line("title", heading.title),
        *([_line("note", heading.note, "shown on every page of a report")] if heading.note else []),
        ("" if heading.language else "# ") + _line("language", heading.language or "en", "for stop words"),
        _line("labels", heading.labels if titled else list(heading.labels)),
        _line("metric", metric if len(metric) > 1 else heading.metric.name, f"one of {', '.join(METRICS)}"),
        "\n[data]  # how the splits are read; a split may override any key",
    ]
    shared = _layout(splits[0])
    for key, comment in _COMMENTS.items():
        if key in shared:
            lines.append(_line(key, shared[key], comment))
        elif key in _SUGGESTED:
            lines.append("# " + _line(key, _SUGGESTED[key], comment))
    lines.append("\n[splits]  # gold is public for train and dev, and private for the others")
    for split in splits:
        own = _layout(split)
        unset = {key: [] if isinstance(shared[key], tuple) else "" for key in shared if key not in own}
        different = {key: value for key, value in own.items() if shared.get(key) != value}
        apart = {"gold": split.gold} if split.gold else {}
        lines.append(_line(split.name, {"path": split.path} | apart | different | unset))
    return "\n".join(lines) + "\n" + _RULES


def path_from(folder: Path, path: Path | str) -> str:
    """A path or glob as a task file in that folder spells it: relative, unless the two have only the root in common."""
    target, home = Path(path).absolute(), folder.resolve()
    target = target.parent.resolve() / target.name
    return (Path(os.path.relpath(target, home)) if target.parts[:2] == home.parts[:2] else target).as_posix()


def refuse_existing(folder: Path, names: Sequence[str]) -> None:
    """Stop before any work if a file would be replaced."""
    if present := [name for name in names if os.path.lexists(folder / name)]:
        raise HarnessError(f"{folder}: {listed(present)} is there already, and is never replaced. Name another folder.")


def write_new(folder: Path, contents: Mapping[str, bytes | str]) -> None:
    """Write a workspace's files in order, and the example system. What an interrupted try wrote is no obstacle."""
    encoded = {name: data.encode() if isinstance(data, str) else data for name, data in contents.items()}
    new = [
        name for name in encoded if not ((folder / name).is_file() and (folder / name).read_bytes() == encoded[name])
    ]
    refuse_existing(folder, new)
    if not os.path.lexists(example := folder / "systems" / "example.py"):
        write_whole(example, (files("harness.corpus") / "templates" / "example.py.txt").read_bytes())
    for name in new:
        write_whole(folder / name, encoded[name])


def _layout(split: Split) -> dict[str, object]:
    values = {key: getattr(split, key) for key in _COMMENTS}
    return {key: value for key, value in values.items() if value not in (None, ())}


def _line(key: str, value: object, comment: str = "") -> str:
    spelt = key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _toml(key)
    return f"{spelt} = {_toml(value)}" + (f"  # {comment}" if comment else "")


def _toml(value: object) -> str:
    """TOML spells strings, numbers and lists as JSON does, but that it also escapes the delete character."""
    if isinstance(value, dict):
        return "{ " + ", ".join(_line(key, own) for key, own in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
