"""`cv`: systems on the same folds of the training data."""

from collections.abc import Sequence
from pathlib import Path

from harness.experiment import estimates
from harness.experiment.bench import Bench, Options, open_bench
from harness.experiment.choices import Choice
from harness.experiment.failures import announce
from harness.experiment.folds import Folds, make_folds
from harness.experiment.material import Training, split_names, to_train
from harness.experiment.results import CrossValidation, FoldSize, Trial
from harness.experiment.trials import try_out
from harness.submission.record import CrossValidated
from harness.task.spec import Track
from harness.task.task import Task


def cv(
    systems: object,
    *,
    task: Task | str | Path | None = None,
    track: str | None = None,
    train: str | Sequence[str] | None = None,
    folds: int | None = None,
    by: str | None = None,
    ignore_groups: bool = False,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: object = None,
    timeout: float | None = None,
    resume: bool = False,
) -> CrossValidation:
    """Cross-validate a system or a list of them, by `NAME:KEY=VALUE` or as instances, on the same folds.

    There are ten by default, and they keep each group together. `by` names a slice column, such as the prompt, whose
    values are held out whole.
    """
    with open_bench(task, Options(jobs, scheduler, timeout, resume)) as bench:
        task = bench.task
        choices = bench.choose(systems)
        chosen = task.track(track) if track else task.training_track()
        training = to_train(task, chosen, split_names(task, train, chosen), seed, judged=True)
        division = make_folds(training, count=folds, by=by, ignore_groups=ignore_groups)
        trials = cross_validate(bench, choices, chosen, training, division)
    announce(bench.failures, any_finished=bool(trials))
    sizes = tuple(
        FoldSize(fold.name, sum(len(part.gold) for part in fold.parts), min(len(p.seen.rows) for p in fold.parts))
        for fold in division.folds
    )
    return CrossValidation(
        task.title, task.note, chosen.metric, division.by, division.method, division.caution, sizes, tuple(trials),
        tuple(bench.failures),
    )  # fmt: skip


def cross_validate(
    bench: Bench, choices: Sequence[Choice], track: Track, training: Training, division: Folds
) -> list[Trial]:
    """Each system's trial on these folds. Its score is kept for the records of its runs."""
    trials = try_out(bench, choices, division.folds, training, track, "Cross-validating")
    found = {
        bench.identity(choice, training, track): CrossValidated(
            track.metric.name, trial.mean, trial.spread, len(trial.folds), division.by
        )
        for choice, trial in trials
        if trial.mean is not None
    }
    estimates.keep(bench.task, found)
    return [trial for _, trial in trials]
