"""Dealing items out to splits: whole groups at a time, with each class in the given proportions."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import partial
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
    """Each unit's split. The `favoured` units go to the last split, up to its share of each class on each topic.

    Of the others the largest go first, each to where its classes, and its topics within them, are furthest behind their
    share (Sainte-Laguë's rule). A class's last units go to the splits that still lack it.
    """
    # A stratum is a class (with None) or a class on one topic.
    counts = [Counter((labels[row], topic) for row in unit for topic in (None, topics[row])) for unit in units]
    totals = Counter((labels[row], topic) for unit in units for row in unit for topic in (None, topics[row]))
    waiting = Counter(stratum for own in counts for stratum in own)
    filled = {stratum: [0] * len(shares) for stratum in totals}
    chosen: dict[int, int] = {}

    def place(n: int, split: int) -> None:
        chosen[n] = split
        for stratum, count in counts[n].items():
            filled[stratum][split] += count
            waiting[stratum] -= 1

    def fullness(n: int, split: int) -> float:
        after = (count * (filled[s][split] + count / 2) / totals[s[0], None] for s, count in counts[n].items())
        return sum(after) / shares[split]

    order = chance.sample(range(len(units)), len(units))
    last, room = len(shares) - 1, shares[-1] / sum(shares)
    for n in (n for n in order if n in favoured):
        if all(filled[stratum][last] + count <= room * totals[stratum] for stratum, count in counts[n].items()):
            place(n, last)

    everywhere = [0, *range(last, 0, -1)]  # a rare class belongs first in train, then in test
    for n in sorted((n for n in order if n not in chosen), key=lambda n: -len(units[n])):
        candidates = everywhere
        for stratum in (s for s in counts[n] if s[1] is None and waiting[s] <= len(shares)):
            lacking = [split for split in everywhere if not filled[stratum][split]]
            candidates = lacking[: waiting[stratum]] if len(lacking) >= waiting[stratum] else candidates
        place(n, min(candidates, key=partial(fullness, n)))
    return [chosen[n] for n in range(len(units))]


def _links(values: Sequence[str]) -> list[tuple[int, int]]:
    """Each row that repeats a value, after the first row with that value."""
    first: dict[str, int] = {}
    return [(first[value], row) for row, value in enumerate(values) if first.setdefault(value, row) != row]


def _components(size: int, links: list[tuple[int, int]]) -> NDArray[np.int64]:
    ends = np.array(links, dtype=np.int64).reshape(-1, 2).T
    graph = coo_array((np.ones(len(links)), tuple(ends)), shape=(size, size))
    return np.asarray(connected_components(graph, directed=False)[1], dtype=np.int64)
