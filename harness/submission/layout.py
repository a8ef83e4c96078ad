"""The columns and names of the files that a task asks for."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from harness.formats.headers import name_key
from harness.formats.writing import EXTENSIONS
from harness.problems import HarnessError, listed, quoted
from harness.task.spec import Track
from harness.task.task import Task


def label_columns(task: Task, split: str) -> list[str]:
    """The label columns that the tracks of a split score."""
    return list(dict.fromkeys(track.label for track in task.tracks.values() if track.split == split))


def asked_columns(task: Task, track: Track) -> dict[str, str]:
    """Header -> `id`, `text` or the name of another column, as `[submission]` asks it of a track's runs."""
    items, asked = task.data(track.split), task.submission.columns
    if task.submission.format == "lines":
        return {track.label: track.label}
    if asked is None:
        return ({items.id_column: "id"} if items.id_column else {}) | {track.label: track.label}
    roles = {"label": track.label} | {name: name for name in label_columns(task, track.split)}
    roles |= {name: "id" for name in ("id", items.id_column) if name}
    roles |= {name: "text" for name in ("text", items.text_column) if name}
    by_key = {name_key(name): role for name, role in roles.items()}
    pairs = asked.items() if isinstance(asked, dict) else zip(asked, asked, strict=True)
    return {header: roles.get(source) or by_key.get(name_key(source), source) for header, source in pairs}


def submission_columns(task: Task, tracks: Sequence[Track | str]) -> dict[str, str]:
    """The columns of one file for some tracks of a split, each of which must have its own."""
    first, *others = [task.track(track) if isinstance(track, str) else track for track in tracks]
    columns = asked_columns(task, first)
    if task.submission.columns is None and task.submission.format != "lines":
        columns |= {track.label: track.label for track in others}
    for track in (first, *others):
        if track.label not in columns.values():
            raise HarnessError(
                f"{task.file}: `submission.columns` ({listed(columns)}) has no place for the label column "
                f'{quoted(track.label)}. Name it, or map a header to it: {{ prediction = "label" }}.'
            )
    return columns


def name_pattern(task: Task) -> str:
    """The pattern of a run's file name."""
    return task.submission.name or "{team}-{system}-{track}" + EXTENSIONS[task.submission.format]


def fill(pattern: str, values: Mapping[str, object]) -> str:
    """A name from its pattern. No value can make it a path or a hidden file."""
    from harness.output import safe_name

    return re.sub(r"\{(\w+)\}", lambda field: safe_name(str(values[field[1]])), pattern)


def stem_of(name: str) -> str:
    """A name without its extension, and without those of any packing."""
    return re.sub(
        r"(?<=.)(\.(csv|tsv|txt|jsonl?|xlsx|zip|tar|tgz|gz|bz2|xz|out|preds?|labels?))+$", "", name, flags=re.I
    )


def parse(pattern: str, name: str, tracks: tuple[str, ...]) -> dict[str, str]:
    """The fields of a name that follows a pattern, whatever its extension: those that can be read in one way only."""
    shortest, longest = (_expression(pattern, tracks, text).fullmatch(stem_of(name)[:300]) for text in (".+?", ".+"))
    if shortest is None or longest is None:
        return {}
    found = shortest.groupdict()
    return {field: value for field, value in found.items() if field == "track" or value == longest[field]}


@cache
def _expression(pattern: str, tracks: tuple[str, ...], text: str) -> re.Pattern[str]:
    kinds = {"run": r"\d{1,6}", "track": "|".join(map(re.escape, sorted(tracks, key=len, reverse=True)))}
    parts = re.split(r"\{(\w+)\}", stem_of(pattern.rpartition("/")[2]))
    pieces = [
        re.escape(part)
        if n % 2 == 0
        else f"(?P={part})"
        if part in parts[1:n:2]
        else f"(?P<{part}>{kinds.get(part, text)})"
        for n, part in enumerate(parts)
    ]
    return re.compile("".join(pieces), re.IGNORECASE | re.DOTALL)
