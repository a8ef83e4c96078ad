"""Dealing items out to splits: whole groups at a time, with each class in the given proportions."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from harness.corpus.duplicates import near_pairs, same_form

_LARGEST_LINKED = 0.05  # of the corpus: a boilerplate text must not chain most of the authors into one unit


def units_of(groups: Sequence[str], texts: Sequence[str]) -> list[list[int]]:
    """The sets of rows that must share a split: a group's, and those with the same or nearly the same text."""
    forms = list(map(same_form, texts))
    by_group, by_text = _links(groups), _links(forms)
    distinct = sorted(set(range(len(forms))) - {row for _, row in by_text})
    near = [(distinct[a], distinct[b]) for a, b in near_pairs([forms[row] for row in distinct])]
    unit = _components(len(groups), by_group)
    for links in (by_text, by_text + near):
        linked = _components(len(groups), by_group + links)
        unit = np.where(
            np.bincount(linked)[linked] <= max(10, _LARGEST_LINKED * len(groups)),
            linked + unit.max() + 1,
            unit,
        )
    rows = defaultdict(list)
    for row, number in enumerate(unit.tolist()):
        rows[number].append(row)
    return list(rows.values())


def allocate(
    units: Sequence[list[int]],
    labels: Sequence[str],
    topics: Sequence[str],
    shares: Sequence[float],
    favoured: Collection[int],
    chance: Random,
) -> list[int]:
    """Each unit's split. The `favoured` units go to the last split while it has room for their classes.

    Of the others the largest go first, each to where its classes are furthest behind their share (Sainte-Laguë's rule).
    Units of one size come topic by topic, which spreads each topic evenly too. A class's last units go to the splits
    that still lack it.
    """
    counts = [Counter(labels[row] for row in unit) for unit in units]
    totals = Counter(labels[row] for unit in units for row in unit)
    waiting = Counter(label for own in counts for label in own)
    filled = {label: [0] * len(shares) for label in totals}
    chosen: dict[int, int] = {}

    def place(n: int, split: int) -> None:
        chosen[n] = split
        for label, count in counts[n].items():
            filled[label][split] += count
            waiting[label] -= 1

    order = chance.sample(range(len(units)), len(units))
    last, room = len(shares) - 1, shares[-1] / sum(shares)
    for n in (n for n in order if n in favoured):
        if all(filled[label][last] + count <= room * totals[label] for label, count in counts[n].items()):
            place(n, last)

    everywhere = [0, *range(last, 0, -1)]  # a rare class belongs first in train, then in test
    for n in sorted((n for n in order if n not in chosen), key=lambda n: (-len(units[n]), topics[units[n][0]])):
        candidates = everywhere
        for label in (label for label in counts[n] if waiting[label] <= len(shares)):
            lacking = [split for split in everywhere if not filled[label][split]]
            candidates = lacking[: waiting[label]] if len(lacking) >= waiting[label] else candidates
        behind = [
            sum(count * (filled[label][split] + count / 2) / totals[label] for label, count in counts[n].items())
            / shares[split]
            for split in candidates
        ]
        place(n, candidates[behind.index(min(behind))])
    return [chosen[n] for n in range(len(units))]


def _links(values: Sequence[str]) -> list[tuple[int, int]]:
    """Each row that repeats a value, after the first row with that value."""
    first: dict[str, int] = {}
    return [(first[value], row) for row, value in enumerate(values) if first.setdefault(value, row) != row]


def _components(size: int, links: list[tuple[int, int]]) -> NDArray[np.int64]:
    ends = np.array(links, dtype=np.int64).reshape(-1, 2).T
    graph = coo_array((np.ones(len(links)), tuple(ends)), shape=(size, size))
    return np.asarray(connected_components(graph, directed=False)[1], dtype=np.int64)
