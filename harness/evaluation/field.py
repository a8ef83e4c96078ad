"""The ranked runs taken together: their vote, their agreement, and what they all find hard."""

from collections.abc import Sequence

import numpy as np

from harness.evaluation.measuring import Yardstick
from harness.evaluation.private import Item, Suspect
from harness.evaluation.standings import ConfusedPair, Field, HardClass
from harness.scoring.metrics import Codes, Floats, f1
from harness.scoring.scorer import Indices, class_counts, confusion_matrix

CONFUSED_PAIRS = 10
NEARLY_ALL = 0.9

_BLOCK = 2**19  # votes in memory at once


def analyse(stick: Yardstick, runs: Sequence[Codes]) -> Field:
    """The figures of two or more runs, given best first."""
    gold, classes = stick.gold, stick.scorer.classes
    first, second = _most_voted(runs, classes)
    agreement = _agreement(runs, classes)
    summed, scores = np.zeros((classes, classes + 1), dtype=np.int64), []
    for run in runs:
        confusion = confusion_matrix(gold, run, classes)
        summed += confusion
        scores.append(f1(class_counts(confusion)))
    return Field(
        runs=len(runs),
        vote_score=stick.scorer.score_codes(gold, first),
        vote_accuracy=float((first == gold).mean()),
        oracle_accuracy=float((_hits(gold, runs) > 0).mean()),
        top_two_accuracy=float(((first == gold) | (second == gold)).mean()),
        agreement=agreement.tolist(),
        mean_agreement=float(agreement[np.triu_indices(len(runs), 1)].mean()),
        hardest=_hardest(stick, np.array(scores)),
        confused=_confused(stick.labels.names, summed),
    )


def suspects(stick: Yardstick, runs: Sequence[Codes], items: Sequence[Item]) -> tuple[Suspect, ...]:
    """The items that nine runs in ten get wrong. Those with one wrong label that most runs agree on come first."""
    if len(runs) < 3:
        return ()
    wrong = len(runs) - _hits(stick.gold, runs)
    rows = np.flatnonzero(wrong >= NEARLY_ALL * len(runs))
    if not len(rows):
        return ()
    errors = [np.where(run[rows] == stick.gold[rows], np.int32(-1), run[rows]) for run in runs]
    favourite, _ = _most_voted(errors, stick.scorer.classes)
    votes = _hits(favourite, errors) * (favourite >= 0)
    names = [*stick.labels.names, None]
    found = map(
        Suspect, [items[r] for r in rows.tolist()], wrong[rows].tolist(), [names[c] for c in favourite], votes.tolist()
    )
    return tuple(sorted(found, key=lambda suspect: (-suspect.wrong, -suspect.votes)))


def _hits(codes: Codes, runs: Sequence[Codes]) -> Indices:
    """For each item, how many runs give that code."""
    hits = np.zeros(len(codes), dtype=np.int32)
    for run in runs:
        hits += run == codes
    return hits


def _most_voted(runs: Sequence[Codes], classes: int) -> tuple[Codes, Codes]:
    """Each item's two most-voted labels, or -1 for want of one. The earlier run breaks a tie."""
    top = np.empty((2, len(runs[0])), dtype=np.int32)
    step = max(1, _BLOCK // (classes + 1))
    for first in range(0, len(runs[0]), step):
        own = slice(first, first + step)
        items = np.arange(len(runs[0][own]))
        votes, seniority = np.zeros((2, len(items) * (classes + 1)), dtype=np.int64)
        for precedence, run in enumerate(reversed(runs)):
            cell = items * (classes + 1) + (run[own] + 1)
            votes[cell] += len(runs)
            seniority[cell] = precedence
        weight = (votes + seniority).reshape(len(items), classes + 1)
        weight[:, 0] = 0  # no class gets no vote, and wins only where nothing else has one
        for place in top:
            winner = weight.argmax(axis=1)
            place[own], weight[items, winner] = winner - 1, 0
    return top[0], top[1]


def _agreement(runs: Sequence[Codes], classes: int) -> Floats:
    narrow = [run.astype(np.min_scalar_type(-classes)) for run in runs]
    same = np.zeros((len(runs), len(runs)))
    for a, run in enumerate(narrow):
        same[a, a:] = same[a:, a] = [np.count_nonzero(run == other) for other in narrow[a:]]
    return same / len(runs[0])


def _hardest(stick: Yardstick, scores: Floats) -> tuple[HardClass, ...]:
    support = np.bincount(stick.gold, minlength=stick.scorer.classes).tolist()
    labels = stick.labels
    rows = map(HardClass, labels.names, labels.titles, support, scores.mean(0).tolist(), scores.max(0).tolist())
    return tuple(sorted((row for row in rows if row.support), key=lambda row: row.mean_f1))


def _confused(names: Sequence[str], summed: Indices) -> tuple[ConfusedPair, ...]:
    errors = summed[:, :-1] * ~np.eye(len(names), dtype=bool)
    most = np.argsort(-errors, axis=None, kind="stable")[:CONFUSED_PAIRS]
    return tuple(
        ConfusedPair(
            names[gold], names[taken], int(errors[gold, taken]), float(errors[gold, taken] / summed[gold].sum())
        )
        for gold, taken in zip(*np.unravel_index(most, errors.shape), strict=True)
        if errors[gold, taken]
    )
