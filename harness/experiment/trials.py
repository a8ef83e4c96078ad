"""Judging systems on held-out items: the step that `cv` and `tune` share."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from harness.evaluation.single import score
from harness.experiment.bench import Bench, Job
from harness.experiment.choices import Choice
from harness.experiment.folds import Fold, Part
from harness.experiment.material import Training
from harness.experiment.measuring import classes_of, score_labels
from harness.experiment.results import Trial
from harness.experiment.working import Outcome
from harness.task.spec import Track

HELD_OUT = "held-out"


def try_out(
    bench: Bench, choices: Sequence[Choice], folds: Sequence[Fold], training: Training, track: Track, description: str
) -> list[tuple[Choice, Trial]]:
    """Train each system afresh for each fold. A system that fails in any fold has no trial."""
    parts = [part for fold in folds for part in fold.parts]
    jobs = {(c.key, p): Job(c, p.seen, {HELD_OUT: p.held}, training.context) for c in choices for p in parts}
    done = dict(bench.execute(list(jobs.values()), description))
    trials = []
    for choice in choices:
        if all(jobs[choice.key, part] in done for part in parts):
            outcomes = {part: done[jobs[choice.key, part]] for part in parts}
            trials.append((choice, _trial(choice, folds, outcomes, track)))
    return trials


def counted_labels(part: Part, labels: Sequence[str]) -> list[str]:
    """Of a label for each of a part's items, those that count."""
    return list(labels if part.scored is None else compress(labels, part.scored))


def _trial(choice: Choice, folds: Sequence[Fold], outcomes: dict[Part, Outcome], track: Track) -> Trial:
    def joined(parts: Sequence[Part]) -> tuple[list[str], list[str]]:
        gold = [label for part in parts for label in counted_labels(part, part.gold)]
        return gold, [label for part in parts for label in counted_labels(part, outcomes[part].labels[HELD_OUT])]

    scores = tuple(score_labels(track.metric, *joined(fold.parts)) for fold in folds)
    gold, predicted = joined(list(outcomes))
    titles = track.labels or {label: label for label in classes_of(track.metric, gold, predicted)}
    pooled = score(gold, predicted, metric=track.metric, labels=list(titles), interval=False)
    pooled = replace(pooled, classes=tuple(replace(row, title=titles[row.label]) for row in pooled.classes))
    return Trial(choice.spec, choice.parameters, scores, pooled, sum(o.seconds for o in outcomes.values()))
