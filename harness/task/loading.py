"""Reading `task.toml`."""

import re
import tomllib
from collections import Counter
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from harness.formats.sources import read_source
from harness.problems import HarnessError, listed
from harness.scoring.metrics import Metric
from harness.task.consistency import check_task
from harness.task.schema import as_table, build, check_keys, strings
from harness.task.spec import Phase, Ranking, Split, Submission, Track
from harness.task.task import Task

FORMAT = 1

_TABLES = ("labels", "metric", "data", "splits", "tracks", "submission", "ranking", "phases")
_SPLIT_ONLY = ("name", "path", "gold", "exclude", "public")


@dataclass(frozen=True)
class _Heading:
    title: str
    format: int = FORMAT
    language: str | None = None
    note: str | None = None


def load_task(path: Path | str | None = None) -> Task:
    """Load a task file, or the one in a folder. Default: the nearest `task.toml` upwards."""
    file = _nearest() if path is None else Path(path)
    file = file / "task.toml" if file.is_dir() else file
    text = re.sub("\r\n?", "\n", read_source(file).text())
    try:
        task = _task(file.parent.resolve() / file.name, tomllib.loads(text))
        check_task(task)
    except tomllib.TOMLDecodeError as error:
        hint = " In paths, write / in place of \\." if "\\" in text else ""
        raise HarnessError(f"{file}: this is not valid TOML: {error}.{hint}") from None
    except HarnessError as error:
        raise HarnessError(f"{file}: {error}") from None
    return task


def as_task(value: Task | Path | str | None) -> Task:
    """A task, loading it if need be."""
    return value if isinstance(value, Task) else load_task(value)


def gold_task(gold_file: Path | str, metric: Metric | str = "macro_f1", label: str | None = None) -> Task:
    """The task that a gold file alone implies: one split and one track, both called `gold`."""
    from harness.task.inference import infer_split

    split = infer_split(gold_file, "gold", label=label, sure=True)
    split = replace(split, group=None, slices=())  # a guessed group would change the interval unasked
    metric = Metric(metric) if isinstance(metric, str) else metric
    track = Track("gold", "gold", split.label, metric)
    return Task(Path.cwd().resolve() / "task.toml", Path(gold_file).name, {"gold": split}, {"gold": track}, metric)


def _nearest() -> Path:
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / "task.toml").is_file():
            return folder / "task.toml"
    raise HarnessError(
        "there is no task.toml here or in a folder above. Name one with --task, make one with `harness init`, or "
        "score a file against its gold with `harness score RUN --gold FILE`."
    )


def _task(file: Path, toml: dict[str, Any]) -> Task:
    if isinstance(version := toml.get("format", FORMAT), int) and version != FORMAT:
        raise HarnessError(f"the file has format {version}, and this harness reads format {FORMAT}. Upgrade it.")
    check_keys(toml, [*(field.name for field in fields(_Heading)), *_TABLES], "")
    heading = build(_Heading, {"title": file.parent.name} | {k: v for k, v in toml.items() if k not in _TABLES}, "")
    labels, metric = _labels(toml.get("labels"), "labels"), _metric(toml.get("metric", "macro_f1"), "metric")

    data = as_table(toml.get("data", {}), "data")
    check_keys(data, [field.name for field in fields(Split) if field.name not in _SPLIT_ONLY], "data")
    _split("", {"path": ""}, data, "data")
    tables = as_table(toml.get("splits", {}), "splits")
    splits = {name: _split(name, table, data, f"splits.{name}") for name, table in tables.items()}
    if not splits:
        raise HarnessError('there are no [splits]. Name at least one, such as test.path = "test.csv".')

    tracks = {}
    for name, table in (as_table(toml.get("tracks", {}), "tracks") or {n: {} for n in splits if n != "train"}).items():
        where = f"tracks.{name}"
        own = as_table(table, where)
        split = own.get("split", name)
        defaults = {
            "split": split,
            "label": splits[split].label if isinstance(split, str) and split in splits else "label",
            "language": heading.language,
        }
        settled = {
            "labels": _labels(own["labels"], f"{where}.labels") if "labels" in own else labels,
            "metric": _metric(own["metric"], f"{where}.metric") if "metric" in own else metric,
        }
        tracks[name] = build(Track, defaults | own | settled, where, name=name)

    phases = toml.get("phases", [])
    if not isinstance(phases, list):
        raise HarnessError("`phases` must be a list of tables: start each with [[phases]].")
    return Task(
        file=file,
        title=heading.title,
        splits=splits,
        tracks=tracks,
        metric=metric,
        declared_labels=labels,
        language=heading.language,
        note=heading.note,
        submission=build(Submission, toml.get("submission", {}), "submission"),
        ranking=build(Ranking, toml.get("ranking", {}), "ranking"),
        phases=tuple(build(Phase, phase, "phases") for phase in phases),
    )


def _split(name: str, table: Any, data: dict[str, Any], where: str) -> Split:
    own = {"path": table} if isinstance(table, str) else as_table(table, where)
    values: dict[str, Any] = {"public": name in ("train", "dev")} | data | own
    if isinstance(values.get("where"), dict):
        values["where"] = {column: strings(kept) for column, kept in values["where"].items()}
    if values.get("columns") == []:  # this split has a header after all
        del values["columns"]
    return build(Split, values, where, name=name)


def _labels(value: Any, where: str) -> dict[str, str] | None:
    if value is None:
        return None
    names = strings(list(value)) if isinstance(value, list | dict) else ()
    titles = list(value.values()) if isinstance(value, dict) else names
    if not names or not all(isinstance(text, str) and text.strip() for text in (*names, *titles)):
        raise HarnessError(f'`{where}` must be a list of strings, or a table such as {{ BE = "Bengali" }}.')
    names = [name.strip() for name in names]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise HarnessError(f"`{where}` has {listed(repeated)} twice.")
    return dict(zip(names, titles, strict=True))


def _metric(value: Any, where: str) -> Metric:
    return build(Metric, {"name": value} if isinstance(value, str) else value, where)
