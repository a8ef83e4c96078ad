"""`tune`: a grid of one system's settings, compared on `dev` or by cross-validation and never on a test split."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path

from harness.experiment.bench import Bench, Options, distinct, open_bench
from harness.experiment.choices import Choice, plugin_of
from harness.experiment.crossvalidation import cross_validate
from harness.experiment.failures import BrokenSystemError, announce
from harness.experiment.folds import Fold, Folds, Part, make_folds
from harness.experiment.material import Training, to_predict, to_train
from harness.experiment.measuring import score_labels
from harness.experiment.parameters import read_spec, split_outside_brackets, write_spec
from harness.experiment.results import Tuning, mean
from harness.experiment.trials import counted_labels, try_out
from harness.problems import HarnessError, quoted
from harness.scoring.metrics import Metric
from harness.task.spec import Track
from harness.task.task import Task

DEV = "dev"

Grid = Mapping[str, Sequence[object]]


def tune(
    system: object,
    grid: Grid | str | Sequence[str],
    *,
    task: Task | str | Path | None = None,
    track: str | None = None,
    on: str | None = None,
    folds: int | None = None,
    by: str | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: object = None,
    timeout: float | None = None,
    resume: bool = False,
) -> Tuning:
    """Try every combination in a grid: `{"c": [0.1, 1]}`, or `"c=0.1,1"`.

    `on` is "dev" or "cv". The default is "dev" where that split's gold is public and neither `folds` nor `by` is given.
    """
    if on not in (None, DEV, "cv"):
        raise HarnessError(f'Settings are compared on "dev" or by "cv", never on a test split: not on {quoted(on)}.')
    if on == DEV and (folds or by):
        raise HarnessError("--folds and --by are for cross-validation. Leave them out, or leave out --on dev.")
    values = _read_grid(grid)
    with open_bench(task, Options(jobs, scheduler, timeout, resume)) as bench:
        task = bench.task
        chosen = task.track(track) if track else task.training_track()
        choices, keys = _settings(bench, system, values)
        on = on or (DEV if not (folds or by) and _has_dev(task, chosen) else "cv")
        if on == DEV:
            training, division = _on_dev(task, chosen, seed)
            trials = [trial for _, trial in try_out(bench, choices, division.folds, training, chosen, "Tuning")]
        else:
            training = to_train(task, chosen, chosen.train, seed, judged=True)
            division = make_folds(training, count=folds, by=by)
            trials = cross_validate(bench, choices, chosen, training, division)
    announce(bench.failures, any_finished=bool(trials))
    return Tuning(
        title=task.title,
        note=task.note,
        metric=chosen.metric,
        on=on,
        method=division.method,
        caution=division.caution,
        keys=keys,
        trials=tuple(sorted(trials, key=lambda trial: (trial.mean is None, -(trial.mean or 0)))),
        null_accuracy=_null_score(Metric("accuracy"), division) or 0.0,
        null_score=_null_score(chosen.metric, division),
        arguments=(*(("--track", track) if track else ()), *(("--seed", str(seed)) if seed else ())),
        failures=tuple(bench.failures),
    )


def _read_grid(grid: Grid | str | Sequence[str]) -> dict[str, list[object]]:
    values: dict[str, list[object]] = {}
    if isinstance(grid, Mapping):
        values = {key: [own] if isinstance(own, str | int | float) else list(own) for key, own in grid.items()}
    for text in () if isinstance(grid, Mapping) else [grid] if isinstance(grid, str) else grid:
        key, _, rest = text.partition("=")
        if not rest.strip():
            raise HarnessError(f"--grid {quoted(text)}: write it as KEY=V1,V2, with a --grid for each parameter.")
        values.setdefault(key.strip(), []).extend(split_outside_brackets(rest, ","))
    if not values or not all(values.values()):
        raise HarnessError("The grid is empty. Give values for a parameter, as in --grid c=0.1,1,10.")
    return values


def _settings(bench: Bench, system: object, grid: dict[str, list[object]]) -> tuple[list[Choice], tuple[str, ...]]:
    """The system at each point of the grid, and the grid's parameters as the system spells them."""
    choices: dict[str, Choice] = {}
    name, texts = read_spec(system) if isinstance(system, str) else (None, {})
    plugin = plugin_of(system) if name is None else bench.catalogue.find(name)
    if plugin.obstacle:
        raise HarnessError(f"{plugin.name} failed: {plugin.obstacle}")
    base = Choice(plugin, system).settings if isinstance(system, plugin.cls) else {}
    keys = tuple(plugin.parameter(key).name for key in grid)
    for point in product(*grid.values()):
        settings = dict(zip(keys, point, strict=True))
        try:
            choice = plugin.choice(texts | settings, base)
            choices.setdefault(choice.key, choice)
        except BrokenSystemError as error:
            bench.fail(write_spec(plugin.name, settings), str(error))
    return distinct(list(choices.values())), keys


def _has_dev(task: Task, track: Track) -> bool:
    if DEV not in task.splits or not task.splits[DEV].public or track.train == (DEV,):
        return False
    return task.label_column(track, DEV) in task.data(DEV).labels


def _on_dev(task: Task, track: Track, seed: int) -> tuple[Training, Folds]:
    if not _has_dev(task, track):
        raise HarnessError('The task has no split "dev" with public gold to tune on. Use --on cv.')
    training = to_train(task, track, [name for name in track.train if name != DEV], seed, judged=True)
    gold = task.items(DEV, label=task.label_column(track, DEV), gold=True)["label"].tolist()
    excluded = task.data(DEV).excluded
    scored = [row not in excluded for row in range(len(gold))]
    part = Part(training.table, to_predict(task, DEV, seed), gold, scored)
    method = f"Trained on {' and '.join(training.splits)}, and scored on the {sum(scored):,} items of {DEV}."
    return training, Folds((Fold(DEV, (part,)),), method)


def _null_score(metric: Metric, division: Folds) -> float | None:
    """The score of always answering the most frequent training label."""
    scores = []
    for fold in division.folds:
        gold: list[str] = []
        answers: list[str] = []
        for part in fold.parts:
            own = counted_labels(part, part.gold)
            gold += own
            answers += [Counter(sorted(part.seen.items["label"])).most_common(1)[0][0]] * len(own)
        scores.append(score_labels(metric, gold, answers))
    return mean(scores)
