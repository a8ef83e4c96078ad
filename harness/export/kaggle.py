"""Kaggle's solution and sample files for one track."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from random import Random

from harness.corpus.allocating import allocate
from harness.evaluation.judging import no_gold
from harness.export.destination import deliver
from harness.export.leaks import refuse_leaks
from harness.export.release import released_columns
from harness.formats.writing import Columns, render_table
from harness.problems import HarnessError, listed, quoted
from harness.task.gold import Gold
from harness.task.loading import as_task
from harness.task.spec import Track
from harness.task.task import Task

_USAGES = ("Private", "Public")


def export_kaggle(
    task: Task | Path | str | None,
    out: Path | str,
    *,
    track: str | None = None,
    public: float = 0.3,
    seed: int = 0,
    accept: Collection[str] = (),
    force: bool = False,
) -> Path:
    """Write `solution.csv`, which holds the gold, and `sample_submission.csv` and `test.csv` for participants.

    About the share `public` of each class decides the public leaderboard, and no group is on both sides.
    """
    task = as_task(task)
    chosen = _track(task, track)
    if not 0 < public < 1:
        raise HarnessError(f"the public share must be between 0 and 1, such as 0.3, not {public:g}.")
    if (gold := task.gold(chosen)) is None:
        raise no_gold(task, chosen)
    refuse_leaks(task, accept)
    items, names = task.data(chosen.split), gold.labels.names
    key, columns = items.id_column or "id", released_columns(items)
    if len({key, chosen.label, "Usage"}) < 3:
        raise HarnessError(f'the id and label columns need names of their own, and Kaggle keeps "Usage": rename {key}.')

    targets, usages = [names[0]] * len(items), ["Ignored"] * len(items)
    for row, code, side in zip(gold.rows.tolist(), gold.codes.tolist(), _sides(gold, public, seed), strict=True):
        targets[row], usages[row] = names[code], _USAGES[side]
    if not set(_USAGES) <= set(usages):
        raise HarnessError(f"the split {quoted(chosen.split)} has too few items or groups to divide in two.")
    ids = {key: items.index.keys}
    files: dict[str, Columns] = {
        "solution.csv": ids | {chosen.label: targets, "Usage": usages},
        "sample_submission.csv": ids | {chosen.label: [names[0]] * len(items)},
        "test.csv": {**ids, **columns},
    }
    return deliver(
        task, {name: render_table(table, "csv") for name, table in files.items()}, out, "kaggle", force=force
    )


def _track(task: Task, name: str | None) -> Track:
    """The track of that name, or the only one whose gold is private."""
    private = [track for track in task.tracks.values() if not task.splits[track.split].public]
    if name is None and len(private) > 1:
        raise HarnessError(
            f"a Kaggle competition has one track. Name it with --track: {listed(t.name for t in private)}."
        )
    return private[0] if name is None and private else task.track(name)


def _sides(gold: Gold, public: float, seed: int) -> list[int]:
    """Each scored item's place in `_USAGES`."""
    groups = range(len(gold.codes)) if gold.groups is None else gold.groups.tolist()
    units = defaultdict(list)
    for row, group in enumerate(groups):
        units[group].append(row)
    labels = [gold.labels.names[code] for code in gold.codes.tolist()]
    dealt = allocate(list(units.values()), labels, [""] * len(labels), [1 - public, public], (), Random(seed))
    side_of = dict(zip(units, dealt, strict=True))
    return [side_of[group] for group in groups]
