"""Whether an order or a guess tells the labels: by enough to matter, and beyond what chance would give."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import bdtrc, chdtrc, gammaln

Codes = NDArray[np.integer]

LIFT = 0.25  # the share of items, above chance, that a leak gives away among those that it touches
CHANCE = 1e-5  # an audit makes some tens of tests, and clean data must pass them all
CHANCE_IF_FLAWLESS = 0.002  # a pattern without one exception is believed on fewer items


def encode(values: Sequence[object]) -> Codes:
    """Equal values as equal numbers from 0."""
    return pd.factorize(np.array(values, dtype=object))[0]


def firsts(*keys: Codes) -> Codes:
    """The first position of each combination of keys, in order: items that are not independent count once."""
    return np.flatnonzero(~pd.DataFrame(dict(enumerate(keys))).duplicated().to_numpy())


def is_clumped(labels: Codes) -> bool:
    """Whether items of a class stand together in this order, by an exact runs test for each class."""
    total, sizes = len(labels), np.bincount(labels)
    if np.count_nonzero(sizes) < 2:
        return False
    runs = np.bincount(labels[np.flatnonzero(np.diff(labels, prepend=-1))])[sizes > 0]
    sizes = sizes[sizes > 0]
    if (runs == 1).all():
        orders = gammaln(len(sizes) + 1) + gammaln(sizes + 1).sum() - gammaln(total + 1)
        return bool(np.exp(orders) < 5 * CHANCE_IF_FLAWLESS)
    expected = sizes * (total - sizes + 1) / total
    fewer = (expected - runs) >= LIFT * (expected - 1)
    logs = np.array([_log_chance_of_runs(*pair, total) for pair in zip(runs, sizes, strict=True)])
    if (fewer & (logs < np.log(CHANCE / len(sizes)))).any():
        return True
    # Many small classes convince only together. The largest is left out, since the others all but determine it.
    others = np.delete(logs, sizes.argmax())
    together = chdtrc(2 * len(others), -2 * others.sum())
    return bool((expected - runs).sum() >= LIFT * (expected - 1).sum() and together < CHANCE)


def cycle_length(labels: Codes) -> int | None:
    """The period with which the labels repeat, as they do when classes are dealt out in turn."""
    shares = np.bincount(labels) / max(len(labels), 1)
    chance = float(shares @ shares)
    for period in range(2, min(len(labels) // 3, 4 * int(np.count_nonzero(shares))) + 1):
        repeats = labels[period:] == labels[:-period]
        if chance < 0.95 and repeats.mean() >= 1 - 0.2 * (1 - chance):
            # Pairs of the commonest class are not evidence: with rare classes, they repeat at every period.
            tested = labels[:-period] != shares.argmax()
            if beats_chance(labels[:-period][tested], labels[period:][tested], shares):
                return period
    return None


def beats_chance(guesses: Codes, gold: Codes, shares: NDArray[np.float64]) -> bool:
    """Whether the guesses are right more often than the same guesses on shuffled items would be."""
    if not len(guesses):
        return False
    right, chance = int((guesses == gold).sum()), float(shares[guesses].mean())
    if right / len(guesses) - chance < LIFT:
        return False
    return bool(bdtrc(right - 1, len(guesses), chance) < (CHANCE_IF_FLAWLESS / 20 if right == len(gold) else CHANCE))


def look_up(known_values: Codes, known_labels: Codes, values: Codes) -> Codes:
    """For each value, the label that it favours most among the known items; -1 where it favours none by much."""
    table = np.full(max(known_values.max(initial=0), values.max(initial=0)) + 1, -1)
    classes = int(known_labels.max(initial=0)) + 1
    cells, counts = np.unique(known_values.astype(np.int64) * classes + known_labels, return_counts=True)
    value, label = np.divmod(cells, classes)
    lift = counts / np.bincount(known_values)[value] - np.bincount(known_labels)[label] / max(len(known_labels), 1)
    order = np.argsort(lift, kind="stable")
    order = order[lift[order] >= LIFT]
    table[value[order]] = label[order]  # the last assignment to a value stands, and has the greatest lift
    return table[values]


def agreement(values: Codes, labels: Codes) -> float:
    """How far items with the same value have the same label: 0 as by chance, 1 always."""
    classes = int(labels.max(initial=0)) + 1
    cells = np.unique(values.astype(np.int64) * classes + labels, return_counts=True)[1]
    alike, together, anywhere = (_pairs(counts) for counts in (cells, np.bincount(values), np.bincount(labels)))
    chance = anywhere / max(_pairs(np.array([len(labels)])), 1)
    return (alike / together - chance) / (1 - chance) if together and chance < 1 else 0.0


def _pairs(counts: Codes) -> int:
    return int((counts * (counts - 1)).sum())


def _log_chance_of_runs(runs: int, size: int, total: int) -> float:
    """That `size` items, placed at random among `total`, form this many runs or fewer."""
    each = np.arange(1, runs + 1)
    ways = _log_choose(size - 1, each - 1) + _log_choose(total - size + 1, each)
    return min(float(np.logaddexp.reduce(ways) - _log_choose(total, np.array(size))), 0.0)


def _log_choose(n: int, k: Codes) -> NDArray[np.float64]:
    return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))
